//! The page's one modal dialog. The browser traps the focus in it and gives the focus back.

use std::sync::Arc;

use leptos::{html::Dialog, prelude::*};

use super::{
    controls::{Button, button},
    status::{group, paragraph},
};
use crate::ui::reactive::{effect, indices, keyed};

type Action = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
struct Content {
    title: &'static str,
    body: Arc<dyn Fn() -> AnyView + Send + Sync>,
    action: Option<(&'static str, Action)>,
}

#[derive(Clone, Copy, Default)]
pub struct Dialogs(RwSignal<Option<Content>>);

impl Dialogs {
    pub fn confirm(
        self,
        title: &'static str,
        text: String,
        action: &'static str,
        run: impl Fn() + Send + Sync + 'static,
    ) {
        let body = Arc::new(move || paragraph("", text.clone()));
        self.0.set(Some(Content { title, body, action: Some((action, Arc::new(run))) }));
    }

    pub fn inform(self, title: &'static str, body: impl Fn() -> AnyView + Send + Sync + 'static) {
        self.0.set(Some(Content { title, body: Arc::new(body), action: None }));
    }

    pub fn offer_text(self, text: String) {
        self.inform("The clipboard is not available here", move || {
            view! { <textarea readonly rows="6" aria-label="Text to copy">{text.clone()}</textarea> }.into_any()
        });
    }

    /// A question that outlives its page would act on something that is no longer shown.
    pub fn dismiss(self) {
        self.0.set(None);
    }

    pub fn view(self) -> AnyView {
        keyed(
            move || indices(self.0.read().iter().count()),
            move |_| self.0.get_untracked().map(|content| self.dialog(content)).into_any(),
        )
    }

    fn dialog(self, content: Content) -> AnyView {
        let element = NodeRef::<Dialog>::new();
        effect(move || element.get().map(|dialog| dialog.show_modal()));
        let close = move || {
            element.get_untracked().inspect(|dialog| dialog.close());
            self.dismiss();
        };
        // The safe choice comes first, so it has the focus.
        let mut buttons = vec![button(if content.action.is_some() { "Cancel" } else { "Close" }, "", close)];
        buttons.extend(content.action.map(|(label, run)| {
            Button::new(label, "danger").once().on(move || {
                close();
                run();
            })
        }));
        view! {
            <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_: web_sys::Event| self.dismiss()>
                <h2 id="dialog-title">{content.title}</h2>
                {(content.body)()}
                {group("actions", buttons)}
            </dialog>
        }
        .into_any()
    }
}
