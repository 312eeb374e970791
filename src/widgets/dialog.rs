//! Modal dialogs. The browser traps the focus in one, and gives the focus back when it closes.

use std::sync::Arc;

use leptos::{html, prelude::*};
use platform::keys::on_press;

use crate::{button::Button, fields::unique_id};

/// Open for as long as it is mounted. Its first control gets the focus, so put the safe choice first.
#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    /// Told of Escape. The caller then unmounts the dialog.
    #[prop(into)]
    on_close: Callback<()>,
    #[prop(optional)] class: &'static str,
    /// While this holds, Escape asks first, since closing would lose what was typed.
    #[prop(optional, into)]
    has_typed_text: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let dialogs = use_context::<Dialogs>();
    let on_key = on_press(move |press| {
        if let Some(dialogs) = dialogs.filter(|_| press.name() == "Escape" && has_typed_text.get_untracked()) {
            press.take();
            let text = "It has not been saved.".into();
            let question = Question { title: "Drop what you typed?", text, action: "Drop it" };
            dialogs.confirm(question, move || on_close.try_run(()).unwrap_or_default());
        }
    });
    let element = NodeRef::<html::Dialog>::new();
    let title_id = unique_id();
    Effect::new(move |_| element.get().map(|dialog| dialog.show_modal()));
    // The browser gives the focus back only if the dialog is closed before it is removed.
    on_cleanup(move || {
        if let Some(dialog) = element.try_get_untracked().flatten() {
            dialog.close();
        }
    });
    view! {
        <dialog
            node_ref=element
            class=class
            aria-labelledby=title_id.clone()
            on:keydown=on_key
            on:close=move |_: web_sys::Event| on_close.try_run(()).unwrap_or_default()
        >
            <h2 id=title_id.clone()>{title}</h2>
            {children()}
        </dialog>
    }
}

pub struct Question {
    pub title: &'static str,
    pub text: String,
    /// The label of the button that says yes.
    pub action: &'static str,
}

#[derive(Clone)]
enum Message {
    Confirm(Arc<Question>, Arc<dyn Fn() + Send + Sync>),
    TextToCopy(String),
}

/// Opens a short dialog from an event handler, in the manner of `window.confirm`.
#[derive(Clone, Copy, Default)]
pub struct Dialogs(RwSignal<Option<Message>>);

pub fn use_dialogs() -> Dialogs {
    expect_context()
}

impl Dialogs {
    pub fn confirm(self, question: Question, on_yes: impl Fn() + Send + Sync + 'static) {
        self.0.set(Some(Message::Confirm(Arc::new(question), Arc::new(on_yes))));
    }

    pub(crate) fn offer_text(self, text: String) {
        self.0.set(Some(Message::TextToCopy(text)));
    }

    pub fn dismiss(self) {
        self.0.set(None);
    }
}

/// Where the dialogs of [`Dialogs`] appear.
#[component]
pub fn DialogOutlet() -> impl IntoView {
    let dialogs = use_dialogs();
    let close = Callback::new(move |()| dialogs.dismiss());
    view! {
        <Show when=move || {
            dialogs.0.read().is_some()
        }>
            {match dialogs.0.get_untracked() {
                Some(Message::Confirm(question, on_yes)) => {
                    let Question { title, text, action } = &*question;
                    let title = *title;
                    let text = text.clone();
                    let action = *action;
                    let say_yes = move || {
                        dialogs.dismiss();
                        on_yes();
                    };
                    view! {
                        <Dialog title on_close=close>
                            <p dir="auto">{text}</p>
                            <div class="actions">
                                <Button on_click=close>"Cancel"</Button>
                                <Button class="danger" once=true on_click=say_yes>
                                    {action}
                                </Button>
                            </div>
                        </Dialog>
                    }
                        .into_any()
                }
                Some(Message::TextToCopy(text)) => {
                    view! {
                        <Dialog title="The clipboard is not available here" on_close=close>
                            <textarea readonly rows="6" aria-label="Text to copy">
                                {text}
                            </textarea>
                            <div class="actions">
                                <Button on_click=close>"Close"</Button>
                            </div>
                        </Dialog>
                    }
                        .into_any()
                }
                None => ().into_any(),
            }}
        </Show>
    }
}
