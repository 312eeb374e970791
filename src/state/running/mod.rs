//! Runs of cases and backtests, as far as they are alike. They outlive every page, and one goes at a time.

mod view;

use api::ids::Id;
pub use engine::cases::{Preflight, RunOrder, RunRequest};
use leptos::prelude::*;
use model::route::AgentPage;
use platform::lasting::{Lasting, LastingSignal};
pub use view::RunView;

use crate::session::{Service, Session, use_session};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RunKind {
    Cases,
    Backtest,
}

impl RunKind {
    pub fn page(self) -> AgentPage {
        match self {
            Self::Cases => AgentPage::Cases,
            Self::Backtest => AgentPage::Backtest,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Cases => "cases",
            Self::Backtest => "backtest",
        }
    }
}

/// What other pages know of a run. It needs none of the code that plays or reads one.
#[derive(Clone)]
pub struct RunHandle {
    pub agent: Id,
    pub kind: RunKind,
    /// Also while a run is being prepared, or cleans up.
    pub is_busy: Signal<bool>,
    pub is_going: Signal<bool>,
    /// How it stands, in a sentence or two.
    pub news: Signal<String>,
    pub stop: Callback<()>,
    end: Callback<()>,
}

#[derive(Clone, Copy)]
pub struct OpenedRuns(LastingSignal<Vec<RunHandle>>);

pub fn use_opened_runs() -> OpenedRuns {
    OpenedRuns::of(use_session())
}

impl OpenedRuns {
    fn of(session: Session) -> Self {
        session.service(|| Self(Lasting::default()))
    }

    pub fn all(self) -> Vec<RunHandle> {
        self.0.get()
    }

    /// The run that is under way, whatever its agent.
    pub fn busy(self) -> Option<RunHandle> {
        self.all().into_iter().find(|run| run.is_busy.get())
    }
}

impl Service for OpenedRuns {
    fn loss_on_disconnect(&self) -> Option<String> {
        let what = if self.busy()?.kind == RunKind::Cases { "run of cases" } else { "backtest" };
        Some(format!("This stops the {what}, and discards its results."))
    }

    fn end(&self) {
        self.0.get_untracked().iter().for_each(|run| run.end.run(()));
    }
}
