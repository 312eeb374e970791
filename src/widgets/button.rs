//! Buttons, and the link that leaves Retake.

use gloo_timers::future::TimeoutFuture;
use leptos::{html, prelude::*};
use platform::{keys::on_press, page::is_repeat, tab_order::hand_focus_up, task::Latest, transfer::copy};

use crate::{
    dialog::use_dialogs,
    icon::{Icon, Shape},
};

const COPIED_MS: u32 = 1_500;

/// A key that is held down on it counts as one press. If it goes while it has the focus, the focus stays nearby.
#[component]
pub fn Button(
    #[prop(into)] on_click: Callback<()>,
    /// Any of `primary`, `danger`, `quiet`, `small` and `square`.
    #[prop(optional)]
    class: &'static str,
    /// The name of a button that shows only an icon.
    #[prop(optional)]
    label: Option<&'static str>,
    /// It then does nothing, but keeps the focus and its place in the tab order, which `disabled` would take away.
    #[prop(optional, into)]
    unavailable: Option<Signal<bool>>,
    #[prop(optional, into)] pressed: Option<Signal<bool>>,
    /// A double click counts as one. Set it on every button that starts a write.
    #[prop(optional)]
    once: bool,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Button>::new();
    on_cleanup(move || {
        if let Some(button) = element.try_get_untracked().flatten() {
            hand_focus_up(&button);
        }
    });
    view! {
        <button
            node_ref=element
            type="button"
            class=format!("button {class}")
            aria-label=label
            title=label
            aria-disabled=unavailable.map(|unavailable| move || unavailable.get().then_some("true"))
            aria-pressed=pressed.map(|pressed| move || if pressed.get() { "true" } else { "false" })
            on:keydown=on_press(|press| {
                if press.is_repeat() && press.name() == "Enter" {
                    press.take();
                }
            })
            on:click=move |event| {
                if !(unavailable.get_untracked() == Some(true) || once && is_repeat(&event)) {
                    on_click.run(());
                }
            }
        >
            {children()}
        </button>
    }
}

/// Where the clipboard is out of reach, the text is shown to be copied by hand.
#[component]
pub fn CopyButton(
    label: &'static str,
    #[prop(into)] text: Callback<(), String>,
    #[prop(optional)] class: &'static str,
) -> impl IntoView {
    let dialogs = use_dialogs();
    let copied = RwSignal::new(false);
    let copying = Latest::default();
    let start = move || {
        let text = text.run(());
        copying.run(async move {
            if copy(&text).await.is_err() {
                return dialogs.offer_text(text);
            }
            copied.set(true);
            TimeoutFuture::new(COPIED_MS).await;
            copied.set(false);
        });
    };
    view! {
        <Button class on_click=start>
            {move || {
                let (shape, label) = if copied.get() { (Shape::Check, "Copied") } else { (Shape::Link, label) };
                view! {
                    <Icon shape />
                    {label}
                }
            }}
        </Button>
    }
}

#[component]
pub fn ExternalLink(href: String, #[prop(optional)] class: &'static str, children: Children) -> impl IntoView {
    view! {
        <a class=class href=href target="_blank" rel="noopener noreferrer">
            {children()}
            <Icon shape=Shape::External />
        </a>
    }
}
