//! Every agent's figures at once, which triage and sorting by a figure need.

use std::sync::Arc;

use api::{agents::Agent, error::ApiError, ids::Id, paging::Bounded};
use engine::reader::read_each;
use leptos::prelude::*;
use model::reliability::health::AgentHealth;
use platform::task::{Latest, Throttle};
use state::{
    queries::reliability::health,
    session::{Session, use_session},
};

/// Figures that arrive within this time move their rows together, since each move lays the table out again.
const SORTING_PAUSE_MS: u32 = 250;

#[derive(Clone, Copy)]
pub struct Figures {
    session: Session,
    arrived: Trigger,
    sorting: Throttle,
    /// The failure at which the reading gave up on the agents that were left.
    pub given_up: RwSignal<Option<ApiError>>,
    retried: Trigger,
}

impl Figures {
    /// Reads the figures of all `agents` for as long as they are `wanted`.
    pub fn new(agents: Signal<Arc<Bounded<Arc<Agent>>>>, wanted: Memo<bool>) -> Self {
        let figures = Self {
            session: use_session(),
            arrived: Trigger::new(),
            sorting: Throttle::default(),
            given_up: RwSignal::new(None),
            retried: Trigger::new(),
        };
        let reading = Latest::default();
        Effect::new(move || {
            figures.retried.track();
            figures.given_up.set(None);
            let ids =
                if wanted.get() { agents.read().iter().map(|agent| agent.id.clone()).collect() } else { Vec::new() };
            reading.run(figures.read_all(ids));
        });
        figures
    }

    pub fn of(self, agent: &Id) -> Option<Arc<AgentHealth>> {
        self.arrived.track();
        self.session.cache().peek(&health(agent))
    }

    pub fn try_again(self) {
        self.session.cache().retry_failed();
        self.retried.notify();
    }

    pub fn note_arrival(self) {
        self.sorting.after(SORTING_PAUSE_MS, move || self.arrived.notify());
    }

    /// A failure shows in the agent's own row.
    async fn read_all(self, agents: Vec<Id>) {
        let cache = self.session.cache();
        let ending = read_each(agents, |agent| cache.fetch(health(agent)), |_, _| self.note_arrival()).await;
        self.given_up.set(ending.err());
        self.arrived.notify();
    }
}
