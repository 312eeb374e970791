//! Where the draft began, and the ways to another: one on another revision, or a new one.

use engine::drafts::ListedDraft;
use leptos::prelude::*;
use model::authoring::{access::Action, meant::DraftPlace};
use state::{
    agent::use_agent,
    drafts::{Draft, DraftReading, use_access},
};
use widgets::{
    button::Button,
    status::{Notice, Tone},
};

#[component]
pub fn OtherDrafts(draft: Draft, reading: DraftReading) -> impl IntoView {
    let agent = use_agent();
    let is_tied = Signal::derive(move || draft.has_unsaved_text() || draft.is_busy());
    let others = Memo::new(move |_| {
        let open = draft.version().map(|version| version.base);
        let mut listed = reading.data().as_deref().cloned().unwrap_or_default();
        listed.retain(|other| Some(other.base) != open);
        listed
    });
    let off_the_deployed = move || {
        let source = draft.source()?;
        let deployed = agent.deployed_revision().filter(|deployed| *deployed != source.base)?;
        let text = match (source.base, source.version) {
            (0, _) => format!("This draft is from before the first revision, and revision {deployed} is deployed."),
            (base, Some(_)) => format!("This draft began as revision {base}, and revision {deployed} is deployed."),
            (base, None) => format!("This text is revision {base}, and revision {deployed} is deployed."),
        };
        Some(view! {
            <Notice tone=Tone::Warn text>
                <Button class="small" unavailable=is_tied on_click=move || draft.pick(DraftPlace::Revision(deployed))>
                    {format!("Work from revision {deployed}")}
                </Button>
            </Notice>
        })
    };
    let open_button = move |other: ListedDraft| {
        view! {
            <Button class="small" unavailable=is_tied on_click=move || draft.pick(DraftPlace::Draft(other.base))>
                {name_of(other)}
            </Button>
        }
    };
    view! {
        {off_the_deployed}
        <UndeployedRevision draft reading />
        <Show when=move || !others.read().is_empty()>
            <div class="inline">
                <span class="note">"Your other drafts:"</span>
                <For each=move || others.get() key=|other| *other children=open_button />
            </div>
        </Show>
    }
}

fn name_of(draft: ListedDraft) -> String {
    match (draft.base, draft.shipped_as) {
        (0, _) => "From before the first revision".into(),
        (base, Some(revision)) => format!("On revision {base}, published as revision {revision}"),
        (base, None) => format!("On revision {base}"),
    }
}

/// A test can run only the deployed revision or a draft, so a draft is the way to test any other revision.
#[component]
fn UndeployedRevision(draft: Draft, reading: DraftReading) -> impl IntoView {
    let agent = use_agent();
    let revision = Memo::new(move |_| {
        let base = draft.source().filter(|source| source.version.is_none())?.base;
        let deployed = agent.deployed_revision()?;
        if base != deployed {
            return Some(base);
        }
        let newest = agent.revisions.data()?.iter().map(|revision| revision.agent_revision).max();
        newest.filter(|newest| *newest > deployed)
    });
    move || {
        let revision = revision.get()?;
        Some(view! {
            <Notice text=format!("Revision {revision} is not deployed. A draft is the way to test it.")>
                <StartFromRevision draft reading revision />
            </Notice>
        })
    }
}

/// Saves a copy of `revision` as the draft, or goes to the draft that is on it already.
#[component]
pub fn StartFromRevision(
    draft: Draft,
    reading: DraftReading,
    revision: u32,
    #[prop(optional, into)] on_end: Option<Callback<()>>,
) -> impl IntoView {
    let access = use_access();
    let is_on_it = move |listed: &ListedDraft| listed.base == revision && listed.shipped_as.is_none();
    let label = move || {
        if reading.data().is_some_and(|listed| listed.iter().any(is_on_it)) {
            format!("Open your draft on revision {revision}")
        } else {
            format!("Start a draft from revision {revision}")
        }
    };
    let unavailable = Signal::derive(move || {
        draft.status().is_none() || draft.has_unsaved_text() || draft.is_busy() || !access.allows(Action::Edit)
    });
    let start = move || {
        draft.start_from(access, revision, move || {
            on_end.and_then(|on_end| on_end.try_run(()));
        });
    };
    view! {
        <Button class="small" once=true unavailable on_click=start>
            {label}
        </Button>
    }
}
