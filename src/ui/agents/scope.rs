//! What all of one agent's pages need. Its details and revisions are optional: a page works without them.

use leptos::prelude::*;

use crate::{
    api::{
        agents::{self, Agent, Revision},
        ids::Id,
    },
    model::route::{AgentPage, Query},
    ui::{app::App, browser::page::set_title, load::Load, session::Session},
};

#[derive(Clone, Copy)]
pub struct AgentScope {
    pub app: App,
    pub session: Session,
    id: StoredValue<Id>,
    pub details: Load<Agent>,
    pub revisions: Load<Vec<Revision>>,
}

impl AgentScope {
    pub fn new(session: Session, id: Id) -> Self {
        let id = StoredValue::new(id);
        let details = Load::new(session, move |client| async move { client.get(agents::get(&id.get_value())).await });
        let revisions = Load::new(session, move |client| async move {
            match client.all(agents::revisions(&id.get_value())).await {
                Err(error) if error.status() == Some(405) => client.all(agents::history(&id.get_value())).await,
                listed => listed,
            }
        });
        Self { app: session.app, session, id, details, revisions }
    }

    pub fn id(self) -> Id {
        self.id.get_value()
    }

    pub fn name(self) -> String {
        self.details.get().map_or_else(|| self.id().to_string(), |agent| agent.name().to_owned())
    }

    pub fn comment(self, revision: u32) -> Option<String> {
        self.revisions.get()?.iter().find(|known| known.agent_revision == revision)?.comment.clone()
    }

    pub fn link(self, page: AgentPage, query: &Query) -> String {
        self.session.link(&self.id(), page, query)
    }

    pub fn set_title(self, page: impl Fn() -> String + 'static) {
        set_title(move || format!("{} · {}", page(), self.name()));
    }
}
