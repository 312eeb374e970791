//! What the operator has to know about the draft besides its text.

use engine::drafts::NotDiscarded;
use leptos::prelude::*;
use model::authoring::editor::Saving;
use state::{agent::use_agent, config::use_config, drafts::Draft, session::use_session};
use widgets::{
    button::{Button, ExternalLink},
    status::{Alert, Notice, Tone},
};

#[component]
pub fn SaveProblem(draft: Draft) -> impl IntoView {
    let saving = Memo::new(move |_| draft.read(|editor| editor.saving().clone()).unwrap_or_default());
    move || {
        let (title, cause) = match saving.get() {
            Saving::Idle | Saving::Sending(_) => return None,
            Saving::Failed(error) => ("The draft was not saved", format!("{error} Your text is kept.")),
            Saving::Unknown(error) => (
                "It is not known whether the draft was saved",
                format!("{} Your text is kept, and it is safe to save again.", error.cause()),
            ),
        };
        Some(view! { <Alert title cause /> })
    }
}

#[component]
pub fn DiscardProblem(discarded: RwSignal<Option<NotDiscarded>>) -> impl IntoView {
    move || {
        let (title, cause) = match discarded.get()? {
            NotDiscarded::Busy => ("The draft was not discarded", "A save is under way. Try again after it.".into()),
            NotDiscarded::Unknown(error) => (
                "It is not known whether the draft was discarded",
                format!("{} Retake has not sent it again.", error.cause()),
            ),
            NotDiscarded::ChangedMeanwhile => (
                "The draft was not discarded",
                "It was saved elsewhere meanwhile. Read it before you discard it.".into(),
            ),
            NotDiscarded::Failed(error) => ("Could not discard the draft", error.to_string()),
        };
        Some(view! {
            <Alert title cause>
                <Button on_click=move || discarded.set(None)>"Dismiss"</Button>
            </Alert>
        })
    }
}

#[component]
pub fn CiDraftNotice(draft: Draft) -> impl IntoView {
    let is_of_a_job = Memo::new(move |_| draft.is_of_a_ci_job());
    let text = "This is CI's draft. A job of the retake command saved it with your token, and removes it when it ends. \
                If you save a change, it becomes yours: that job stops, and no other can start until you discard it.";
    view! {
        <Show when=move || is_of_a_job.get()>
            <Notice tone=Tone::Warn text />
        </Show>
    }
}

#[component]
pub fn OtherPrompt(draft: Draft) -> impl IntoView {
    let why = Memo::new(move |_| {
        if draft.source()?.payload.has_dialogue_profile() {
            return Some("This agent has a dialogue profile");
        }
        draft
            .is_missing_from_preview()
            .then_some("The platform's preview of a conversation lacks the text that you saved")
    });
    move || why.get().map(|why| view! { <OtherPromptNotice why /> })
}

#[component]
pub fn OtherPromptNotice(why: &'static str) -> impl IntoView {
    let href = use_config().editor_link(&use_session().workspace(), &use_agent().id());
    view! {
        <Notice tone=Tone::Warn text=format!("{why}, so conversations may use another prompt than this one.")>
            <ExternalLink href>"Open the console's editor"</ExternalLink>
        </Notice>
    }
}
