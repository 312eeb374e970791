//! Every agent's figures at once, which triage and sorting by a figure need. They stay fresh while the page is visible.

use std::{collections::HashSet, sync::Arc};

use api::{agents::Agent, error::ApiError, ids::Id, paging::Bounded, wire::Millis};
use engine::reader::read_each;
use leptos::prelude::*;
use model::reliability::{
    health::AgentHealth,
    triage::{ReadSoFar, Roll, refresh_period},
};
use platform::task::{Latest, Throttle, pause};
use state::{
    clock::server_now,
    queries::reliability::health,
    query::QueryResult,
    session::{Session, use_session},
};

/// Figures that arrive within this time move their rows together, since each move lays the table out again.
const SORTING_PAUSE_MS: u32 = 250;
const FRESHNESS_CHECK_MS: u32 = 2_000;

pub type Agents = Bounded<Arc<Agent>>;

#[derive(Clone, Copy)]
pub struct Figures {
    session: Session,
    listed: QueryResult<Agents>,
    pub agents: Memo<Arc<Agents>>,
    /// Whether all agents are to be read. Otherwise only the rows in view read theirs.
    wants_all: Memo<bool>,
    /// The agents whose last read failed. Their older figures count for nothing.
    failed: StoredValue<HashSet<Id>>,
    arrived: Trigger,
    sorting: Throttle,
    reading: Latest,
    /// The failure at which the reading gave up on the agents that were left.
    pub given_up: RwSignal<Option<ApiError>>,
}

impl Figures {
    pub fn new(listed: QueryResult<Agents>, wants_all: Memo<bool>) -> Self {
        // A list that has not changed keeps its rows, and with them the focus.
        let agents = Memo::new(move |last: Option<&Arc<Agents>>| {
            let latest = listed.data().unwrap_or_default();
            last.filter(|last| **last == latest).cloned().unwrap_or(latest)
        });
        let figures = Self {
            session: use_session(),
            listed,
            agents,
            wants_all,
            failed: StoredValue::default(),
            arrived: Trigger::new(),
            sorting: Throttle::default(),
            reading: Latest::default(),
            given_up: RwSignal::new(None),
        };
        Effect::new(move || {
            let agents = agents.get();
            let ids = if wants_all.get() { agents.iter().map(|agent| agent.id.clone()).collect() } else { Vec::new() };
            figures.reading.run(async move {
                let cache = figures.session.cache();
                figures.read(ids, |agent| cache.fetch(health(agent))).await;
                figures.keep_fresh().await;
            });
        });
        figures
    }

    pub fn of(self, agent: &Id) -> Option<Arc<AgentHealth>> {
        self.arrived.track();
        self.session.cache().peek(&health(agent)).filter(|_| !self.failed.read_value().contains(agent))
    }

    pub fn roll(self) -> Roll {
        let agents = self.agents.get();
        let mut roll = Roll::of_list(agents.extent);
        for agent in agents.iter() {
            match self.of(&agent.id) {
                Some(health) => roll.add(agent, ReadSoFar::Read(&health)),
                None if self.failed.read_value().contains(&agent.id) => roll.add(agent, ReadSoFar::Failed),
                None => roll.add(agent, ReadSoFar::NotYet),
            }
        }
        roll
    }

    pub fn try_again(self) {
        self.reading.run(async move {
            self.read_again(true, |health| health.gaps().next().is_some()).await;
            self.keep_fresh().await;
        });
    }

    pub fn note_arrival(self, agent: &Id, has_failed: bool) {
        self.failed.update_value(|failed| {
            if has_failed {
                failed.insert(agent.clone());
            } else {
                failed.remove(agent);
            }
        });
        self.sorting.after(SORTING_PAUSE_MS, move || self.arrived.notify());
    }

    async fn keep_fresh(self) {
        let mut last_round = server_now();
        loop {
            pause(FRESHNESS_CHECK_MS).await;
            let period = refresh_period(self.agents.read_untracked().len());
            let is_old = |read_at: Millis| server_now() - read_at >= period;
            let is_round_due = is_old(last_round);
            // After a failure, only a whole round tries again.
            if document().hidden() || (self.given_up.read_untracked().is_some() && !is_round_due) {
                continue;
            }
            if is_round_due {
                self.listed.refresh();
            }
            self.read_again(is_round_due, |health| is_old(health.window.to)).await;
            if is_round_due {
                last_round = server_now();
            }
        }
    }

    /// Reads the agents whose figures are `outdated`, and with `unread_too` those that have none.
    async fn read_again(self, unread_too: bool, outdated: impl Fn(&AgentHealth) -> bool) {
        let is_due = |agent: &Id| match untrack(|| self.of(agent)) {
            Some(health) => outdated(&health),
            None => unread_too && (self.wants_all.get_untracked() || self.failed.read_value().contains(agent)),
        };
        let due: Vec<Id> = self.agents.read_untracked().iter().map(|agent| agent.id.clone()).filter(is_due).collect();
        if !due.is_empty() {
            let cache = self.session.cache();
            self.read(due, |agent| cache.fetch_anew(health(agent))).await;
        }
    }

    async fn read<F>(self, agents: Vec<Id>, fetch: impl Fn(&Id) -> F)
    where
        F: Future<Output = Result<Arc<AgentHealth>, ApiError>>,
    {
        self.given_up.set(None);
        let ending = read_each(agents, fetch, |agent, result| self.note_arrival(&agent, result.is_err())).await;
        self.given_up.set(ending.err());
        self.arrived.notify();
    }
}
