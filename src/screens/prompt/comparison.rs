//! The main panel: one revision's prompt, two revisions against each other, or the editor with its diff.

use leptos::prelude::*;
use model::{
    authoring::{
        changes::are_alike,
        view::{PromptVersion, PromptView},
    },
    format::counted,
};
use parts::{
    loaded::{Loaded, Pending},
    prompt_editor::{DraftChanges, OtherPromptNotice, PromptEditor, StartFromRevision},
};
use state::{agent::use_agent, queries, query::use_query};
use widgets::{
    fields::{Choices, Select},
    prompt_diff::PayloadDiff,
    status::{Empty, Skeleton},
};

use crate::screen::use_page;

#[component]
pub fn Comparison() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let head = Memo::new(move |_| {
        let fallback = || {
            agent
                .deployed_revision()
                .or_else(|| page.revision_numbers().first().copied().filter(|_| !agent.details.is_loading()))
        };
        page.view.get().head.or_else(|| fallback().map(PromptVersion::Revision))
    });
    // The draft is always compared with something: the deployed revision, unless the link names another.
    let base = Memo::new(move |_| match page.view.get().base {
        None if page.is_editing() => {
            agent.deployed_revision().or_else(|| Some(page.draft.source()?.base).filter(|base| *base > 0))
        }
        base => base,
    });
    let content = move || match head.get() {
        Some(PromptVersion::Draft) => view! { <Editing base /> }.into_any(),
        Some(PromptVersion::Revision(new)) => match base.get().filter(|old| *old != new) {
            Some(old) => view! { <RevisionDiff old new /> }.into_any(),
            None => view! { <WholePrompt revision=new /> }.into_any(),
        },
        None if agent.details.is_loading() || agent.revisions.is_loading() => view! { <Skeleton lines=8 /> }.into_any(),
        None => {
            view! { <Empty title="No revision to show" advice="An agent's first revision is made in the console." /> }
                .into_any()
        }
    };
    let undeployed = Memo::new(move |_| {
        let PromptVersion::Revision(shown) = head.get()? else { return None };
        (shown != agent.deployed_revision()?).then_some(shown)
    });
    let start = move || undeployed.get().map(|revision| view! { <StartDraft revision /> });
    let title = move || match (head.get(), base.get()) {
        (Some(PromptVersion::Draft), _) => "Your draft".to_owned(),
        (Some(PromptVersion::Revision(new)), Some(old)) if old != new => {
            format!("From revision {old} to revision {new}")
        }
        (Some(PromptVersion::Revision(shown)), _) => format!("The prompt of revision {shown}"),
        (None, _) => "The prompt".to_owned(),
    };
    view! {
        <section class="panel" aria-labelledby="comparison-title">
            <div class="panel-head">
                <h2 id="comparison-title">{title}</h2>
                <Pickers base head />
            </div>
            <div class="panel-body stack">{content} {start}</div>
        </section>
    }
}

/// It is left out for a revision that the draft equals, as it does just after publishing.
#[component]
fn StartDraft(revision: u32) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let payload = use_query(move || Some(queries::authoring::revision(&agent.id(), revision)));
    let is_offered = move || {
        let Some(payload) = payload.data().filter(|payload| payload.can_hold_a_prompt()) else { return false };
        let draft = page.draft.source().filter(|source| source.version.is_some());
        !draft.and_then(|draft| draft.payload.publishable()).is_some_and(|draft| are_alike(&draft, &payload))
    };
    let edit = move || page.show(PromptView::EDITOR);
    view! {
        <Show when=is_offered>
            <div class="inline">
                <StartFromRevision draft=page.draft reading=page.draft_reading revision on_end=edit />
                <span class="note">"A draft is the way to test it. Nothing changes for customers."</span>
            </div>
        </Show>
    }
}

#[component]
fn Pickers(base: Memo<Option<u32>>, head: Memo<Option<PromptVersion>>) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let revisions_after = move |first: Option<(&str, &str)>| -> Choices {
        let named = |number: u32| {
            let mark = if Some(number) == agent.deployed_revision() { " (deployed)" } else { "" };
            (number.to_string(), format!("Revision {number}{mark}"))
        };
        let first = first.map(|(value, label)| (value.into(), label.into()));
        first.into_iter().chain(page.revision_numbers().into_iter().map(named)).collect()
    };
    view! {
        <div class="toolbar pickers">
            <Select
                label="Show"
                choices=Signal::derive(move || revisions_after(Some(("draft", "Your draft"))))
                value=Signal::derive(move || head.get().map(|head| head.to_string()).unwrap_or_default())
                on_change=move |head: String| {
                    page.show(PromptView {
                        head: PromptVersion::parse(&head),
                        ..page.view.get_untracked()
                    })
                }
            />
            <Select
                label="Compare with"
                choices=Signal::derive(move || revisions_after(Some(("", "Nothing")).filter(|_| !page.is_editing())))
                value=Signal::derive(move || base.get().map(|base| base.to_string()).unwrap_or_default())
                on_change=move |base: String| {
                    page.show(PromptView {
                        base: base.parse().ok(),
                        head: head.get_untracked(),
                        ..PromptView::default()
                    })
                }
            />
        </div>
    }
}

#[component]
fn Editing(base: Memo<Option<u32>>) -> impl IntoView {
    let page = use_page();
    view! {
        <PromptEditor draft=page.draft reading=page.draft_reading />
        <Show when=move || page.draft.status().is_some()>
            <h3>{move || base.get().map(|base| format!("Against revision {base}"))}</h3>
            <DraftChanges draft=page.draft against=base />
        </Show>
    }
}

#[component]
fn WholePrompt(revision: u32) -> impl IntoView {
    let agent = use_agent();
    let query = use_query(move || Some(queries::authoring::revision(&agent.id(), revision)));
    view! {
        <Loaded query what="this revision" lines=8 let:payload>
            {payload
                .has_dialogue_profile()
                .then(|| view! { <OtherPromptNotice why="This agent has a dialogue profile" /> })}
            {match payload.prompt() {
                "" => {
                    view! {
                        <Empty
                            title="This revision has no system prompt"
                            advice="The console shows its whole definition."
                        />
                    }
                        .into_any()
                }
                prompt => {
                    view! {
                        <div class="prompt-text">{prompt.to_owned()}</div>
                        <p class="note">{counted(prompt.chars().count(), "character")}</p>
                    }
                        .into_any()
                }
            }}
        </Loaded>
    }
}

#[component]
pub fn RevisionDiff(old: u32, new: u32) -> impl IntoView {
    let agent = use_agent();
    let [before, after] =
        [old, new].map(|number| use_query(move || Some(queries::authoring::revision(&agent.id(), number))));
    let both = Memo::new(move |_| Some(((*before.data()?).clone(), (*after.data()?).clone())));
    view! {
        <Pending query=before what="the revision to compare with" lines=3 />
        <Show when=move || before.data().is_some()>
            <Pending query=after what="this revision" lines=3 />
        </Show>
        {move || both.get().map(|(old, new)| view! { <PayloadDiff old new /> })}
    }
}
