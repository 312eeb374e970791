//! The agent that the route names. Its details and revisions are optional: a page works without them.

use api::{
    agents::{Agent, Revision},
    excerpt::excerpt,
    ids::Id,
    paging::Bounded,
};
use leptos::prelude::*;
use model::route::{AgentPage, Params};
use platform::page::set_title;

use crate::{
    queries,
    query::{QueryResult, use_query},
    session::{Session, use_session},
};

#[derive(Clone, Copy)]
pub struct CurrentAgent {
    session: Session,
    id: StoredValue<Id>,
    pub details: QueryResult<Agent>,
    pub revisions: QueryResult<Bounded<Revision>>,
    /// The list of conversations that was last shown, so that a transcript can lead to its neighbours in it.
    pub browsed: StoredValue<Browsed>,
}

#[derive(Clone, Default)]
pub struct Browsed {
    pub topics: Vec<Id>,
    /// The list's filters, where it goes on past `topics`.
    pub rest: Option<Params>,
}

pub fn use_agent() -> CurrentAgent {
    expect_context()
}

impl CurrentAgent {
    pub fn new(id: Id) -> Self {
        let id = StoredValue::new(id);
        Self {
            session: use_session(),
            id,
            details: use_query(move || Some(queries::agents::details(&id.read_value()))),
            revisions: use_query(move || Some(queries::agents::revisions(&id.read_value()))),
            browsed: StoredValue::new(Browsed { topics: Vec::new(), rest: Some(Params::default()) }),
        }
    }

    pub fn id(self) -> Id {
        self.id.get_value()
    }

    pub fn name(self) -> String {
        self.details.data().map_or_else(|| excerpt(self.id().as_str()), |agent| excerpt(agent.name()))
    }

    pub fn deployed_revision(self) -> Option<u32> {
        self.details.data()?.deployed_revision()
    }

    pub fn comment(self, revision: u32) -> Option<String> {
        self.revisions.data()?.iter().find(|known| known.agent_revision == revision)?.comment.clone()
    }

    pub fn link(self, page: AgentPage, query: &Params) -> String {
        self.session.link(&self.id(), page, query)
    }

    pub fn set_title(self, page: impl Fn() -> String + 'static) {
        set_title(move || format!("{} · {}", page(), self.name()));
    }
}
