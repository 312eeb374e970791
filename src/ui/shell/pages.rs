//! Which page a route shows. A page is built anew when its path changes, and follows its query by itself.

use leptos::prelude::*;

use crate::{
    api::ids::Id,
    model::route::{AgentPage, Page},
    ui::{
        agents::{self, scope::AgentScope},
        browser::page::{after_render, refocus, set_title},
        reactive::{effect, nothing, remount},
        reliability, runs,
        session::{Session, Sessions},
        topics,
        widgets::{
            controls::{button, link},
            status::{alert, group},
        },
    },
};

#[derive(Clone, PartialEq)]
enum Section {
    Agents,
    Agent(Id),
    OtherWorkspace(Id),
    NotFound,
}

pub fn view(sessions: Sessions, session: Session) -> AnyView {
    let app = session.app;
    let page = Memo::new(move |_| app.route.read().page.clone());
    effect(move || {
        if app.route.read().workspace.is_none() && page.get() == Page::Agents {
            app.replace(&session.home());
        }
    });
    effect(move || {
        page.with(|_| ());
        app.dialogs.dismiss();
        window().scroll_to_with_x_and_y(0.0, 0.0);
        // The link that was followed may be gone, and the keyboard would start over from the top bar.
        after_render(|| refocus(document().query_selector("main").ok().flatten()));
    });
    let section = move || match (&app.route.read().workspace, page.get()) {
        (Some(other), _) if *other != session.workspace() => Section::OtherWorkspace(other.clone()),
        (_, Page::Agents) => Section::Agents,
        (_, Page::Agent(agent, _)) => Section::Agent(agent),
        (_, Page::NotFound) => Section::NotFound,
    };
    remount(section, move |section| match section {
        Section::Agents => agents::overview::page(session),
        Section::Agent(agent) => agent_section(AgentScope::new(session, agent), page),
        Section::NotFound => {
            dead_end(session, "Page not found", "This link leads to no page of Retake.".into(), nothing())
        }
        Section::OtherWorkspace(other) => {
            let cause = format!("It is for “{other}”, and you are connected to “{}”.", session.workspace());
            let switch = (!app.embedded).then(|| button("Switch workspace", "", move || sessions.disconnect()));
            dead_end(session, "This link is for another workspace", cause, switch.into_any())
        }
    })
}

fn agent_section(agent: AgentScope, page: Memo<Page>) -> AnyView {
    let tab = Memo::new(move |last: Option<&AgentPage>| match page.get() {
        Page::Agent(id, tab) if id == agent.id() => tab,
        _ => last.cloned().unwrap_or(AgentPage::Reliability),
    });
    let body = remount(
        move || tab.get(),
        move |tab| match tab {
            AgentPage::Reliability => reliability::page(agent),
            AgentPage::Runs => runs::list::page(agent),
            AgentPage::Run(run) => runs::detail::page(agent, run),
            AgentPage::Topics => topics::list::page(agent),
            AgentPage::Topic(topic) => topics::conversation::page(agent, topic),
        },
    );
    vec![agents::header::view(agent, tab), body].into_any()
}

fn dead_end(session: Session, title: &'static str, cause: String, way_on: AnyView) -> AnyView {
    set_title(move || title.into());
    let actions = group("actions", vec![way_on, link("Go to the agents".into(), "button", session.home())]);
    view! { <div class="page"><h1>"Retake"</h1>{alert(title, cause, actions)}</div> }.into_any()
}
