//! Ending the session, after a question where that would lose something.

use leptos::prelude::*;
use platform::{page::next_frame, task::Latest};
use state::{session::use_session, sessions::use_sessions};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
};

use crate::screens::use_screens;

#[component]
pub fn DisconnectButton(label: &'static str, #[prop(optional)] class: &'static str) -> impl IntoView {
    let sessions = use_sessions();
    let session = use_session();
    let dialogs = use_dialogs();
    let screens = use_screens();
    let ask = move || {
        let losses = session.losses_on_disconnect();
        if losses.is_empty() {
            return sessions.disconnect();
        }
        let question = Question {
            title: "Disconnect and discard your open work?",
            text: losses.join(" "),
            action: "Discard and disconnect",
        };
        dialogs.confirm(question, move || sessions.disconnect());
    };
    // A stored fork can reject its writes only once its code is there, so a click just after a reload waits for that.
    let waiting = Latest::default();
    let on_click = move || {
        waiting.run(async move {
            if session.has_forks.get_untracked() && screens.fork_banner.load().await {
                next_frame().await;
            }
            ask();
        });
    };
    view! {
        <Button class once=true on_click>
            {label}
        </Button>
    }
}
