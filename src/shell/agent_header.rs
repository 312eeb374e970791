//! An agent's name and its tabs.

use leptos::prelude::*;
use model::{
    reliability::view,
    route::{AgentPage, Page, Params},
};
use platform::frame::is_framed;
use state::{agent::use_agent, config::use_config, navigation::use_navigation, session::use_session};
use widgets::status::{Badge, Tone};

const TABS: [(&str, AgentPage); 7] = [
    ("Reliability", AgentPage::Reliability),
    ("Failures", AgentPage::Failures),
    ("Review", AgentPage::Review),
    ("Runs", AgentPage::Runs),
    ("Conversations", AgentPage::Topics),
    ("Prompt", AgentPage::Prompt),
    ("Cases", AgentPage::Cases),
];

#[component]
pub fn AgentHeader(page: Memo<AgentPage>) -> impl IntoView {
    let agent = use_agent();
    let navigation = use_navigation();
    let current_tab = move || match page.get() {
        AgentPage::Run(_) => AgentPage::Runs,
        AgentPage::Topic(_) => AgentPage::Topics,
        AgentPage::Backtest => AgentPage::Cases,
        tab => tab,
    };
    // The link of one run or one conversation has no window, so the tabs keep that of the list before it.
    let carried = Memo::new(move |last: Option<&Params>| {
        let route = navigation.route.read();
        match route.page {
            Page::Agent(_, AgentPage::Run(_) | AgentPage::Topic(_)) => last.cloned().unwrap_or_default(),
            Page::Agent(_, AgentPage::Reliability | AgentPage::Failures | AgentPage::Review) => {
                view::carried(&route.query)
            }
            _ => route.query.only(&Params::SHARED_KEYS),
        }
    });
    let tab = move |(label, tab): (&'static str, AgentPage)| {
        let target = tab.clone();
        view! {
            <a
                href=move || agent.link(target.clone(), &carried.read())
                aria-current=move || (current_tab() == tab).then_some("page")
            >
                {label}
            </a>
        }
    };
    view! {
        <div class="agent-header">
            <div class="inline">
                <a class="crumb" href=use_session().home()>
                    "Agents"
                </a>
                <h1 dir="auto">{move || agent.name()}</h1>
                {move || agent.deployed_revision().map(|number| view! { <Badge label=format!("Revision {number}") /> })}
                <Show when=move || agent.details.data().is_some_and(|details| details.enabled == Some(false))>
                    <Badge label="Disabled" tone=Tone::Warn />
                </Show>
                {(is_framed() && use_config().demo).then(|| view! { <Badge label="Scripted demo" tone=Tone::Warn /> })}
            </div>
            <nav class="tabs" aria-label="Agent">
                {TABS.into_iter().map(tab).collect_view()}
            </nav>
        </div>
    }
}
