//! The draft, with its unsaved text, against a revision.

use leptos::prelude::*;
use model::authoring::{changes::can_be_compared, editor::Editor};
use platform::task::{Latest, pause};
use state::{agent::use_agent, drafts::Draft, queries, query::use_query};
use widgets::prompt_diff::{CannotCompare, PromptDiff, SettingChanges};

use crate::loaded::Pending;

const TYPING_PAUSE_MS: u32 = 150;

/// Follows `text` once the typing pauses, so that no key waits for a diff.
pub fn use_settled(text: impl Fn() -> String + 'static) -> Memo<String> {
    let settled = RwSignal::new(untrack(&text));
    let waiting = Latest::default();
    Effect::new(move || {
        let latest = text();
        waiting.run(async move {
            pause(TYPING_PAUSE_MS).await;
            settled.set(latest);
        });
    });
    Memo::new(move |_| settled.get())
}

/// Show it only once the draft has been read.
#[component]
pub fn DraftChanges(draft: Draft, #[prop(into)] against: Signal<Option<u32>>) -> impl IntoView {
    let agent = use_agent();
    let revision = use_query(move || Some(queries::authoring::revision(&agent.id(), against.get()?)));
    let old = Memo::new(move |_| revision.data().as_deref().cloned());
    let prompt = use_settled(move || draft.read(Editor::prompt).unwrap_or_default());
    let both = move || Some((old.get()?, draft.source()?.payload));
    let is_comparable = move || both().is_none_or(|(old, new)| can_be_compared(&old, &new));
    view! {
        <div class="stack">
            <Pending query=revision what="the revision to compare with" lines=3 />
            <Show when=is_comparable fallback=|| view! { <CannotCompare /> }>
                {move || old.get().map(|old| view! { <PromptDiff old=old.prompt().to_owned() new=prompt.get() /> })}
                {move || both().map(|(old, new)| view! { <SettingChanges old new /> })}
            </Show>
        </div>
    }
}
