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
pub use library::Library;
pub use runner::Runner;

use crate::session::use_session;

#[derive(Clone, Copy)]
pub struct AgentCases {
    pub library: Library,
    pub runner: Runner,
}

pub fn use_cases(agent: &Id) -> AgentCases {
    let session = use_session();
    session.of_agent(agent, || {
        let library = Library::of(session, agent);
        AgentCases { library, runner: Runner::open(session, agent, library) }
    })
}
