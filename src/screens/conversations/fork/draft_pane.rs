//! The prompt's editor, beside the replies.

use leptos::prelude::*;
use model::{authoring::view::PromptView, route::AgentPage};
use parts::prompt_editor::{DraftChanges, PromptEditor};
use state::{agent::use_agent, drafts::use_draft};
use widgets::disclosure::Disclosure;

use super::context::use_panel;

#[component]
pub fn DraftPane() -> impl IntoView {
    let panel = use_panel();
    let agent = use_agent();
    let (draft, reading) = use_draft();
    // The editor and the replies need the whole width to stand side by side.
    let wide = panel.forks.panel_wide;
    let was_wide = wide.try_update(|wide| std::mem::replace(wide, true));
    on_cleanup(move || {
        wide.try_set(was_wide == Some(true));
    });

    view! {
        <div class="draft-pane stack">
            <PromptEditor draft reading focused=true />
            <Show when=move || draft.status().is_some()>
                <Disclosure summary="Changes from the deployed revision">
                    <DraftChanges draft against=move || agent.deployed_revision() />
                </Disclosure>
                <p>
                    <a href=agent.link(AgentPage::Prompt, &PromptView::EDITOR.query())>"Go on to publish it"</a>
                </p>
            </Show>
        </div>
    }
}
