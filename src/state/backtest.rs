//! Each agent's backtest, which goes on between pages, and its kept sample.

use std::ops::Deref;

use api::ids::Id;
pub use engine::backtest::BacktestOrder;
use engine::backtest::{BacktestRunner, kept};
use leptos::prelude::*;
use model::{
    authoring::test_records::BacktestRecord,
    backtest::{BacktestSummary, KeptSample},
    format::counted,
};

use crate::{
    followed::Followed,
    running::{RunKind, RunView},
    session::Session,
};

#[derive(Clone, Copy)]
pub struct Backtest {
    view: RunView<BacktestOrder>,
    session: Session,
    turns_found: Followed<Option<usize>>,
}

impl Deref for Backtest {
    type Target = RunView<BacktestOrder>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl Backtest {
    /// A backtest that the tab has stored comes back on first use.
    pub fn of(session: Session, agent: &Id) -> Self {
        session.of_agent(agent, || Self::open(session, agent))
    }

    fn open(session: Session, agent: &Id) -> Self {
        let engine = BacktestRunner::open(session.engine(), agent.clone());
        let turns_found = Followed::new(&engine.trials_found);
        let backtest = Self { view: RunView::open(session, engine, RunKind::Backtest), session, turns_found };
        backtest.follow(
            Signal::derive(move || backtest.progress()),
            Signal::derive(move || backtest.summary().to_string()),
        );
        backtest.keep_records(move |records, draft, state| {
            let summary = backtest.summary();
            if summary.compared() > 0 {
                let record =
                    BacktestRecord { summary, started_at: state.started_at, deployed: state.versions.deployed };
                records.note_backtest(draft, record);
            }
        });
        backtest
    }

    pub fn summary(self) -> BacktestSummary {
        BacktestSummary::of(&self.run.get())
    }

    /// `12 of 30 turns done`
    pub fn progress(self) -> String {
        match (self.is_preparing(), self.turns_found.get()) {
            (false, _) => self.summary().progress(),
            (true, Some(found)) => format!("{} read for the sample", counted(found, "turn")),
            (true, None) => "starting".into(),
        }
    }

    /// It is read again whenever a start has ended its reads.
    pub fn kept_sample(self) -> Option<KeptSample> {
        self.preflight.with(|_| kept::read(&self.session.engine(), &self.agent()))
    }
}
