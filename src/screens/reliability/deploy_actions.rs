//! The ways from a deploy to the Prompt screen, which holds the diff and the Deploy dialog.

use leptos::prelude::*;
use model::{
    authoring::{access::Action, history::stays_rolled_back, view::PromptView},
    route::AgentPage,
};
use state::{agent::use_agent, drafts::use_access, navigation::use_navigation};
use widgets::button::Button;

use crate::data::use_reliability;

#[component]
pub fn DiffLink(previous: Option<u32>, revision: u32) -> impl IntoView {
    let view = PromptView::comparing(previous.filter(|previous| *previous > 0), revision);
    let href = use_agent().link(AgentPage::Prompt, &view.query());
    let what = if previous > Some(revision) { "the rollback".to_owned() } else { format!("revision {revision}") };
    view! {
        <a class="note" href=href>
            {format!("What {what} changed")}
        </a>
    }
}

/// It opens the dialog that would take customers back to `previous`, and sends nothing.
#[component]
pub fn RollBack(previous: u32, revision: u32) -> impl IntoView {
    let agent = use_agent();
    let access = use_access();
    let navigation = use_navigation();
    let deploys = use_reliability().deploys;
    let is_undone = move || {
        agent.deployed_revision() == Some(previous)
            || deploys.data().is_some_and(|all| stays_rolled_back(&all, revision))
    };
    let why_off = Memo::new(move |_| access.why_off(Action::Deploy));
    let note = move || {
        let since = agent.deployed_revision().filter(|deployed| *deployed != revision);
        why_off.get().or(since.map(|deployed| format!("Customers now get revision {deployed}.")))
    };
    let dialog = PromptView { deploy: Some(previous), is_rollback: true, ..PromptView::default() };
    let open = move || navigation.go(&agent.link(AgentPage::Prompt, &dialog.query()));
    view! {
        <div class="inline end roll-back">
            <Show
                when=move || !is_undone()
                fallback=|| view! { <span class="note">"This deploy was rolled back."</span> }
            >
                <span class="note">{note}</span>
                <Button class="small" unavailable=Signal::derive(move || why_off.read().is_some()) on_click=open>
                    "Roll back"
                </Button>
            </Show>
        </div>
    }
}
