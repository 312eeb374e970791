//! What the operator has to know about the draft besides its text.

use leptos::prelude::*;
use model::authoring::editor::Saving;
use state::{
    agent::use_agent,
    config::use_config,
    drafts::{Discarded, Draft},
    query::QueryResult,
    session::use_session,
};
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
pub fn DiscardProblem(discarded: RwSignal<Option<Discarded>>) -> impl IntoView {
    move || {
        let (title, cause) = match discarded.get()? {
            Discarded::Done => return None,
            Discarded::ChangedMeanwhile => (
                "The draft was not discarded",
                "It was saved elsewhere meanwhile. Read it before you discard it.".into(),
            ),
            Discarded::Failed(error) => ("Could not discard the draft", error.to_string()),
        };
        Some(view! {
            <Alert title cause>
                <Button on_click=move || discarded.set(None)>"Dismiss"</Button>
            </Alert>
        })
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

/// Says where the draft began, if not at the deployed revision, and leads to the others.
#[component]
pub fn OtherDrafts(draft: Draft, reading: QueryResult<Vec<u32>>) -> impl IntoView {
    let agent = use_agent();
    let base = Memo::new(move |_| draft.source().map(|source| source.base));
    let unavailable = Signal::derive(move || draft.has_unsaved_text());
    let elsewhere = Memo::new(move |_| {
        let mut bases = reading.data().as_deref().cloned().unwrap_or_default();
        bases.retain(|other| Some(*other) != base.get() && Some(*other) != agent.deployed_revision());
        bases
    });
    let off_the_deployed = move || {
        let (base, deployed) = base.get().zip(agent.deployed_revision()).filter(|(base, deployed)| base != deployed)?;
        let text = format!("This draft began as revision {base}, and revision {deployed} is deployed.");
        Some(view! {
            <Notice tone=Tone::Warn text>
                <Button class="small" unavailable on_click=move || draft.choose_base(deployed)>
                    {format!("Work from revision {deployed}")}
                </Button>
            </Notice>
        })
    };
    let open_button = move |other: u32| {
        view! {
            <Button class="small" unavailable on_click=move || draft.choose_base(other)>
                {format!("On revision {other}")}
            </Button>
        }
    };
    view! {
        {off_the_deployed}
        <Show when=move || !elsewhere.read().is_empty()>
            <div class="inline">
                <span class="note">"Your other drafts:"</span>
                <For each=move || elsewhere.get() key=|other| *other children=open_button />
            </div>
        </Show>
    }
}
