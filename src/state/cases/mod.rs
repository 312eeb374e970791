//! Each agent's saved cases, the judge's scores, and the run of cases that goes on between pages.

mod bin;
mod kept;
mod libraries;
mod library;
mod runner;

use api::ids::Id;
pub use bin::Bin;
pub use engine::cases::CaseOrder;
pub use kept::{count_saved, delete_saved, forget_runs};
use leptos::prelude::*;
pub use library::Library;
use platform::lasting::{Lasting, LastingSignal};
pub use runner::Runner;

use crate::session::{Service, Session, use_session};

#[derive(Clone, Copy)]
pub struct AgentCases {
    pub library: Library,
    pub runner: Runner,
}

#[derive(Clone, Copy)]
pub struct Cases {
    session: Session,
    agents: LastingSignal<Vec<(Id, AgentCases)>>,
}

pub fn use_cases() -> Cases {
    let session = use_session();
    session.service(|| Cases { session, agents: Lasting::default() })
}

impl Cases {
    pub fn of(self, agent: &Id) -> AgentCases {
        if let Some((_, known)) = self.agents.read_untracked().iter().find(|(id, _)| id == agent) {
            return *known;
        }
        let open = || {
            let library = Library::of(self.session, agent);
            let runner = Runner::open(self.session, agent, library);
            AgentCases { library, runner }
        };
        let opened = self.session.lasting(open);
        self.agents.write().push((agent.clone(), opened));
        opened
    }
}

impl Service for Cases {}
