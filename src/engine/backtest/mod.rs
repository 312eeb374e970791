//! A backtest's sample. The runner of cases plays it.

mod candidates;
pub mod kept;
mod sample;

use api::{error::ApiError, reliability::Window};
use model::{
    backtest::{SampleScope, TurnTrial},
    cases::Versions,
};

pub use self::candidates::count_turns;
use self::sample::Sampler;
use crate::cases::{Preflight, RunOrder, TrialRunner};

pub type BacktestRunner = TrialRunner<BacktestOrder>;

#[derive(Clone, Debug, PartialEq)]
pub struct BacktestOrder {
    pub scope: SampleScope,
    /// The scope's window at this moment.
    pub window: Window,
    pub turns: usize,
    /// The kept sample is played again if it has this seed and this scope.
    pub seed: u64,
    /// Without this, the sample is always drawn from the window, and is not kept.
    pub keeps_sample: bool,
    pub may_read_traces: bool,
}

impl RunOrder for BacktestOrder {
    type Trial = TurnTrial;

    fn obstacle(&self, now: Versions) -> Option<Preflight> {
        now.draft.is_none().then_some(Preflight::NoDraft)
    }

    async fn trials(self, runner: &BacktestRunner, now: Versions) -> Result<Vec<TurnTrial>, ApiError> {
        let turns = Sampler::new(runner, self, now.deployed).draw().await?;
        Ok(turns.into_iter().enumerate().map(|(place, turn)| TurnTrial::new(turn, place)).collect())
    }
}
