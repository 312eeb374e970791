//! What a run plays: a saved case, or one turn of a backtest.

use std::cmp::Ordering;

use api::ids::Id;

use super::{Case, Evidence, JudgeQuestion, Scores};
use crate::{fork::Side, stored::Stored};

/// A turn to replay, with the attempts that it has had. It says which further attempts it needs.
pub trait Trial: Stored + Clone + 'static {
    /// The storage key of its run's state.
    const RUN_KEY: &'static str;
    /// Whether a new run on the same versions keeps the results of the trials that it leaves out.
    const OUTLASTS_ITS_RUN: bool;

    fn id(&self) -> &Id;
    /// What each attempt plays.
    fn case(&self) -> Case;
    /// The real runs that one attempt makes.
    fn runs_each(&self) -> usize;
    fn play_order(&self, other: &Self) -> Ordering;

    /// Which of the agent's runs in this tab it is from.
    fn run_number(&self) -> u32;
    fn join_run(&mut self, number: u32);

    /// The attempts that it is known to lack, in the order in which to play them.
    fn wanted(&self) -> Vec<Side>;
    fn attempts_done(&self) -> usize;

    /// What the judge has to answer before these turns can be recorded.
    fn questions(&self, _turns: &[Evidence]) -> Vec<JudgeQuestion> {
        Vec::new()
    }
    /// Gives the further attempt that this one calls for, if any.
    fn record(&mut self, side: Side, turns: Vec<Evidence>, scores: &Scores) -> Option<Side>;
    /// Its row cannot be forked.
    fn give_up(&mut self, why: String);

    /// Whether it ended with no result, and is tried again when the run goes on.
    fn can_reopen(&self) -> bool {
        false
    }
    fn reopen(&mut self) {}

    /// The same verdicts in far less room.
    fn shrunk(&self) -> Self;
}
