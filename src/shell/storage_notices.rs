//! What the reader has to know about browser storage.

use leptos::prelude::*;
use state::{followed::Followed, storage};
use widgets::{
    button::Button,
    status::{Notice, Tone},
};

#[component]
pub fn StorageNotices() -> impl IntoView {
    let troubles = [storage::tab(), storage::device()].map(|storage| Followed::new(&storage.trouble));
    let has_failed = move || troubles.iter().any(|trouble| trouble.get().has_failed);
    let later_keys = move || troubles.map(|trouble| trouble.get().from_later_release).concat();
    let left_alone = move || {
        format!(
            "A later release of Retake saved data in this browser ({}). This release leaves it as it is, and cannot \
             open it or save in its place. Reload to get the latest release.",
            later_keys().join(", ")
        )
    };
    view! {
        <Dismissible
            when=has_failed
            text="Browser storage is full or blocked. Retake works on, but reloading or closing this tab may lose your forks."
        />
        <Dismissible when=move || !later_keys().is_empty() text=left_alone />
    }
}

#[component]
fn Dismissible(#[prop(into)] when: Signal<bool>, #[prop(into)] text: Signal<String>) -> impl IntoView {
    let dismissed = RwSignal::new(false);
    view! {
        <Show when=move || when.get() && !dismissed.get()>
            <Notice tone=Tone::Warn text>
                <Button class="small" on_click=move || dismissed.set(true)>
                    "Dismiss"
                </Button>
            </Notice>
        </Show>
    }
}
