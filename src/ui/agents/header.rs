//! An agent's name and its tabs.

use leptos::prelude::*;

use super::scope::AgentScope;
use crate::{
    model::route::{AgentPage, Query},
    ui::{
        reactive::{live, text},
        widgets::{
            controls::link,
            status::{Tone, badge},
        },
    },
};

pub fn view(agent: AgentScope, page: Memo<AgentPage>) -> AnyView {
    let section = move || match page.get() {
        AgentPage::Run(_) => AgentPage::Runs,
        AgentPage::Topic(_) => AgentPage::Topics,
        list => list,
    };
    let tab = |(label, tab): (&'static str, AgentPage)| {
        let href = agent.link(tab.clone(), &Query::default());
        view! { <a href=href aria-current=move || (section() == tab).then_some("page")>{label}</a> }.into_any()
    };
    let tabs =
        [("Reliability", AgentPage::Reliability), ("Runs", AgentPage::Runs), ("Conversations", AgentPage::Topics)];
    let badges = live(move || {
        let details = agent.details.get();
        let revision = details.as_ref().and_then(|details| details.current_revision).filter(|number| *number > 0);
        let disabled = details.is_some_and(|details| details.enabled == Some(false));
        let badges = [
            revision.map(|number| badge(&format!("Revision {number}"), Tone::Neutral)),
            disabled.then(|| badge("Disabled", Tone::Warn)),
            (agent.app.embedded && agent.session.is_demo()).then(|| badge("Scripted demo", Tone::Warn)),
        ];
        badges.into_iter().flatten().collect::<Vec<_>>().into_any()
    });
    view! {
        <div class="agent-header">
            <div class="inline">
                {link("Agents".into(), "crumb", agent.session.home())}
                <h1 dir="auto">{text(move || agent.name())}</h1>
                {badges}
            </div>
            <nav class="tabs" aria-label="Agent">{Vec::from(tabs.map(tab))}</nav>
        </div>
    }
    .into_any()
}
