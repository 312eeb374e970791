//! "What changed in the prompt": the original's system blocks against those of each revision under test.

use std::sync::Arc;

use api::agents::{self, Prompt};
use leptos::prelude::*;
use model::{
    compare::prompt::{self, BlockChange, BlockDiff},
    fork::Side,
    format::{NO_VALUE, count},
};
use parts::loaded::Loaded;
use state::{
    agent::use_agent,
    mutation::{Mutation, use_mutation},
    queries,
    query::use_query,
};
use widgets::{
    button::Button,
    diff::{Layout, TextDiff},
    disclosure::Disclosure,
    message_text::CodeBlock,
    status::{Alert, Badge, Skeleton, Tone},
};

use super::context::use_panel;

#[component]
pub fn PromptChanges() -> impl IntoView {
    let panel = use_panel();
    let agent = use_agent();
    // The draft's blocks come from a POST, so only a click asks for them.
    let preview: Mutation<Prompt> = use_mutation();
    let version =
        Memo::new(move |_| panel.fork.read().draft().map(|draft| (draft.base_revision, draft.version, draft.digest)));
    let previewed = RwSignal::new(None);
    let is_outdated = Memo::new(move |_| previewed.get() != version.get());
    let ask_for_draft = Callback::new(move |()| {
        let Some(base) = untrack(|| {
            panel.draft_base().or(agent.deployed_revision()).filter(|_| panel.fork.read().draft().is_some())
        }) else {
            return;
        };
        let call = agents::draft_prompt(&agent.id(), base);
        preview.run(Vec::new(), |writer| {
            previewed.set(version.get_untracked());
            async move { writer.send(call).await }
        });
    });
    let original = Memo::new(move |_| panel.original.read().revision);
    let tests = move |side: Side| panel.fork.read().sides.each().contains(&side);
    let comparisons = move || {
        let Some(original) = original.get() else {
            let why = "The revision that ran the original is not known, so there is nothing to compare with.";
            return view! { <p class="note">{why}</p> }.into_any();
        };
        view! {
            <Show when=move || tests(Side::Deployed)>
                <AgainstDeployed original />
            </Show>
            <Show when=move || tests(Side::Draft)>
                <AgainstDraft original preview is_outdated on_ask=ask_for_draft />
            </Show>
        }
        .into_any()
    };
    view! {
        <div class="card">
            <Disclosure summary="What changed in the prompt" on_open=ask_for_draft>
                {comparisons}
            </Disclosure>
        </div>
    }
}

#[component]
fn AgainstDeployed(original: u32) -> impl IntoView {
    let agent = use_agent();
    let deployed = Memo::new(move |_| agent.deployed_revision());
    move || match deployed.get() {
        None => view! { <p class="note">"The revision under test is not known."</p> }.into_any(),
        Some(tested) if tested == original => {
            view! { <p class="note">{format!("Revision {original} ran the original and is still deployed.")}</p> }
                .into_any()
        }
        Some(tested) => {
            let blocks = use_query(move || Some(queries::agents::system_blocks(&agent.id(), tested)));
            view! {
                <Loaded query=blocks what="the prompts" lines=3 let:new>
                    <Against original new new_name=format!("revision {tested}") />
                </Loaded>
            }
            .into_any()
        }
    }
}

#[component]
fn AgainstDraft(
    original: u32,
    preview: Mutation<Prompt>,
    is_outdated: Memo<bool>,
    on_ask: Callback<()>,
) -> impl IntoView {
    move || match (preview.answer().filter(|_| !is_outdated.get()), preview.error()) {
        (Some(new), _) => view! { <Against original new new_name="your draft" /> }.into_any(),
        (_, Some(error)) => {
            view! { <Alert title="Could not load the prompts" cause=error.to_string() on_retry=on_ask /> }.into_any()
        }
        _ if preview.is_pending() => view! { <Skeleton lines=3 /> }.into_any(),
        _ => view! {
            <Button class="small" on_click=on_ask>
                "Compare with your draft"
            </Button>
        }
        .into_any(),
    }
}

#[component]
fn Against(original: u32, new: Arc<Prompt>, #[prop(into)] new_name: String) -> impl IntoView {
    let agent = use_agent();
    let old = use_query(move || Some(queries::agents::system_blocks(&agent.id(), original)));
    let title = format!("Revision {original} against {new_name}");
    let blocks = move |old: Arc<Prompt>| match old.error.clone().or(new.error.clone()) {
        Some(cause) => view! { <Alert title="Could not load the prompts" cause /> }.into_any(),
        None => {
            let block =
                |block| view! { <Block block old_name=format!("Revision {original}") new_name=new_name.clone() /> };
            prompt::diff(&old, &new).into_iter().map(block).collect_view().into_any()
        }
    };
    view! {
        <div class="stack">
            <p class="title">{title}</p>
            <Loaded query=old what="the prompts" lines=3 children=blocks />
        </div>
    }
}

#[component]
fn Block(block: BlockDiff, old_name: String, new_name: String) -> impl IntoView {
    let whole = |text: Option<String>| match text {
        Some(text) => view! { <CodeBlock text /> }.into_any(),
        None => view! { <p class="note">"It came without text."</p> }.into_any(),
    };
    let (label, tone, detail) = match block.change {
        BlockChange::Same => ("Same", Tone::Neutral, None),
        BlockChange::Moved => ("Moved", Tone::Warn, None),
        BlockChange::Reworded { old, new } => (
            "Changed",
            Tone::Accent,
            Some(view! { <TextDiff old_name old new_name new layout=Layout::Inline as_written=true /> }.into_any()),
        ),
        BlockChange::Added(text) => ("Added", Tone::Accent, Some(whole(text))),
        BlockChange::Removed(text) => ("Removed", Tone::Warn, Some(whole(text))),
        BlockChange::LengthOnly { old, new } => {
            let [before, now] = [old, new].map(|characters| characters.map_or(NO_VALUE.into(), count));
            let text = format!(
                "It came without text, so it is compared by length only: {before} characters before, {now} now."
            );
            let detail = Some(view! { <p class="note">{text}</p> }.into_any());
            match old.zip(new) {
                Some((old, new)) if old < new => ("Longer", Tone::Accent, detail),
                Some((old, new)) if old > new => ("Shorter", Tone::Accent, detail),
                Some(_) => ("Same length", Tone::Neutral, detail),
                None => ("Cannot be compared", Tone::Neutral, detail),
            }
        }
    };
    view! {
        <div class="prompt-block">
            <div class="inline">
                <span dir="auto">{block.title}</span>
                <Badge label tone />
            </div>
            {detail}
        </div>
    }
}
