//! The saved cases of each agent that has been opened. A screen that only saves cases needs no code that runs them.

use std::collections::HashMap;

use api::ids::Id;
use leptos::prelude::*;
use model::format::counted;

use super::Library;
use crate::session::{Service, Session};

#[derive(Clone, Copy)]
struct Libraries {
    by_agent: StoredValue<HashMap<Id, Library>>,
}

impl Library {
    /// Reads the agent's cases from storage on first use.
    pub fn of(session: Session, agent: &Id) -> Self {
        let libraries = session.service(|| Libraries { by_agent: StoredValue::default() });
        let open = || session.lasting(|| Self::open(&session.workspace(), agent));
        *libraries.by_agent.write_value().entry(agent.clone()).or_insert_with(open)
    }
}

impl Service for Libraries {
    fn loss_on_disconnect(&self) -> Option<String> {
        let unsaved: usize = self.by_agent.read_value().values().map(|library| library.unsaved()).sum();
        (unsaved > 0)
            .then(|| format!("You lose {} that storage could not take. Export first.", counted(unsaved, "case")))
    }
}
