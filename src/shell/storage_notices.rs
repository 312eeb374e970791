//! What the reader has to know about browser storage.

use leptos::prelude::*;
use state::storage::use_storage;
use widgets::{
    button::Button,
    status::{Notice, Tone},
};

#[component]
pub fn StorageNotices() -> impl IntoView {
    let storage = use_storage();
    let left_alone = move || {
        format!(
            "A later release of Retake saved data in this browser ({}). This release leaves it as it is, and cannot \
             open it or save in its place. Reload to get the latest release.",
            storage.from_later_release.read().join(", ")
        )
    };
    view! {
        <Dismissible
            when=storage.failed
            text="Browser storage is full or blocked. Retake works on, but a reload will lose the open fork."
        />
        <Dismissible when=move || !storage.from_later_release.read().is_empty() text=left_alone />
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
