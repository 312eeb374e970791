//! Which screen a route shows. A screen is built anew when its path changes, and follows its query by itself.

use api::excerpt::excerpt;
use api::ids::Id;
use leptos::prelude::*;
use model::route::{AgentPage, Page};
use parts::on_demand::OnDemand;
use platform::{
    focus::refocus,
    frame::is_framed,
    page::{after_render, set_title},
};
use state::{agent::CurrentAgent, navigation::use_navigation, session::use_session};
use widgets::{dialog::use_dialogs, lasting_for::LastingFor, status::Alert};

use crate::{agent_header::AgentHeader, disconnect::DisconnectButton, prefetch, screens::use_screens, scrolling};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Section {
    Agents,
    Agent(Id),
    OtherWorkspace(Id),
    NotFound,
}

#[component]
pub fn Pages() -> impl IntoView {
    let session = use_session();
    let navigation = use_navigation();
    let dialogs = use_dialogs();
    let page = Memo::new(move |_| navigation.route.read().page.clone());
    Effect::new(move || {
        if navigation.route.read().workspace.is_none() && page.get() == Page::Agents {
            navigation.replace(&session.home());
        }
    });
    Effect::new(move || {
        page.with(|_| ());
        // A question that outlived its page would act on something that is no longer shown.
        dialogs.dismiss();
        // The link that was followed may be gone, and the keyboard would start over from the top bar.
        after_render(|| refocus(document().query_selector("main").ok().flatten()));
    });
    scrolling::follow_visits();

    let section = Memo::new(move |_| match (&navigation.route.read().workspace, page.get()) {
        (Some(other), _) if !other.as_str().eq_ignore_ascii_case(session.workspace().as_str()) => {
            Section::OtherWorkspace(other.clone())
        }
        (_, Page::Agents) => Section::Agents,
        (_, Page::Agent(agent, _)) => Section::Agent(agent),
        (_, Page::NotFound) => Section::NotFound,
    });
    // A list of one, so that no element of the last section is reused for the next.
    view! {
        <LastingFor each=move || vec![section.get()] key=Section::clone let:section>
            {match section {
                Section::Agents => view! { <Screen page=Page::Agents /> }.into_any(),
                Section::Agent(id) => view! { <AgentSection id /> }.into_any(),
                Section::NotFound => {
                    view! { <DeadEnd title="Page not found" cause="This link leads to no page of Retake." /> }
                        .into_any()
                }
                Section::OtherWorkspace(other) => {
                    let cause = format!(
                        "It is for “{}”, and you are connected to “{}”.",
                        excerpt(other.as_str()),
                        session.workspace(),
                    );
                    view! { <DeadEnd title="This link is for another workspace" cause can_switch=!is_framed() /> }
                        .into_any()
                }
            }}
        </LastingFor>
    }
}

#[component]
fn AgentSection(id: Id) -> impl IntoView {
    let navigation = use_navigation();
    let agent = CurrentAgent::new(id);
    provide_context(agent);
    let tab = Memo::new(move |last: Option<&AgentPage>| match &navigation.route.read().page {
        Page::Agent(id, tab) if *id == agent.id() => tab.clone(),
        _ => last.cloned().unwrap_or(AgentPage::Reliability),
    });
    view! {
        <AgentHeader page=tab />
        <LastingFor each=move || vec![tab.get()] key=AgentPage::clone let:tab>
            <Screen page=Page::Agent(agent.id(), tab) />
        </LastingFor>
    }
}

#[component]
fn Screen(page: Page) -> impl IntoView {
    let screens = use_screens();
    prefetch::first_read(&page);
    prefetch::next_screens(&page);
    let plain = |module| view! { <OnDemand module props=() /> }.into_any();
    let of_one = |module, id: Id| view! { <OnDemand module props=id /> }.into_any();
    match page {
        Page::Agents | Page::NotFound => plain(screens.overview),
        Page::Agent(_, AgentPage::Reliability) => plain(screens.reliability),
        Page::Agent(_, AgentPage::Cases) => plain(screens.cases),
        Page::Agent(_, AgentPage::Backtest) => plain(screens.backtest),
        Page::Agent(_, AgentPage::Prompt) => plain(screens.prompt),
        Page::Agent(_, AgentPage::Failures) => plain(screens.failures),
        Page::Agent(_, AgentPage::Review) => plain(screens.review),
        Page::Agent(_, AgentPage::Runs) => plain(screens.runs),
        Page::Agent(_, AgentPage::Run(run)) => of_one(screens.run, run),
        Page::Agent(_, AgentPage::Topics) => plain(screens.conversations),
        Page::Agent(_, AgentPage::Topic(topic)) => of_one(screens.conversation, topic),
    }
}

#[component]
fn DeadEnd(title: &'static str, #[prop(into)] cause: String, #[prop(optional)] can_switch: bool) -> impl IntoView {
    set_title(move || title.into());
    let home = use_session().home();
    view! {
        <div class="page">
            <h1>"Retake"</h1>
            <Alert title cause>
                <div class="actions">
                    {can_switch.then(|| view! { <DisconnectButton label="Switch workspace" /> })}
                    <a class="button" href=home>
                        "Go to the agents"
                    </a>
                </div>
            </Alert>
        </div>
    }
}
