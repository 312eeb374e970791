//! One turn of a backtest: what really happened, the attempts on each side, and how it stands.

use std::cmp::Ordering;

use api::{
    excerpt::excerpt_of,
    ids::{Id, MessageId},
    order::InOrder,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{
    ArgumentShift, TurnVerdict, Way,
    rule::{NextStep, Weighing},
};
use crate::{
    cases::{Case, Evidence, Scores, Trial, TrialRun},
    compare::particulars,
    fork::Side,
    review::item::ReviewItem,
    stored::Stored,
};

/// What is kept of each text where storage is short.
const SHRUNK_TEXT: usize = 200;

pub type BacktestRun = TrialRun<TurnTrial>;

/// A turn that a customer really had.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RealTurnSample {
    pub run: Id,
    pub topic: Id,
    pub message: MessageId,
    pub at: Option<Millis>,
    pub revision: Option<u32>,
    /// Only then can the original stand in for an attempt on the deployed revision.
    pub is_by_deployed: bool,
    pub original: Evidence,
}

impl RealTurnSample {
    /// `None` unless a customer's message started the run.
    pub fn of(item: &ReviewItem, deployed: Option<u32>) -> Option<Self> {
        let place = &item.turn()?.place;
        let record = item.run.record.as_ref()?;
        Some(Self {
            run: record.id.clone(),
            topic: place.topic.clone(),
            message: place.message,
            at: record.start_time,
            revision: record.agent_revision,
            is_by_deployed: deployed.is_some() && record.agent_revision == deployed,
            original: item.evidence()?,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurnTrial {
    pub real: RealTurnSample,
    /// Its place in the sample.
    place: usize,
    run_number: u32,
    pub(super) deployed: Vec<Evidence>,
    pub(super) draft: Vec<Evidence>,
    step: NextStep,
    /// Whether its texts were cut to fit it into storage.
    pub is_shrunk: bool,
}

impl Stored for TurnTrial {
    const KEY: &'static str = "retake.backtest-turn";
}

impl TurnTrial {
    pub fn new(real: RealTurnSample, place: usize) -> Self {
        let step = NextStep::Play(Side::Draft);
        Self { real, place, run_number: 0, deployed: Vec::new(), draft: Vec::new(), step, is_shrunk: false }
    }

    /// `None` while it needs more attempts.
    pub fn verdict(&self) -> Option<&TurnVerdict> {
        if let NextStep::Decided(verdict) = &self.step { Some(verdict) } else { None }
    }

    pub fn attempts_on(&self, side: Side) -> &[Evidence] {
        if side == Side::Draft { &self.draft } else { &self.deployed }
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Evidence> {
        self.deployed.iter().chain(&self.draft)
    }

    /// The most frequent first.
    pub fn ways(&self, side: Side) -> Vec<Way> {
        Weighing::of(self).ways(side)
    }

    /// Where the two sides usually ask for the same write with other arguments.
    pub fn argument_shifts(&self) -> Vec<ArgumentShift> {
        Weighing::of(self).shifts()
    }

    pub fn made_a_write(&self) -> bool {
        self.attempts().any(|attempt| attempt.made_a_write)
    }

    pub(super) fn has_an_unheld_write(&self) -> bool {
        self.attempts()
            .any(|attempt| attempt.writes().next().is_some() && !attempt.was_refused && attempt.doubt().is_none())
    }

    /// The reply that the draft's is compared with, and the draft's. A reply after a rejected write is compared with none.
    pub fn replies(&self) -> Option<(&str, &str)> {
        let control = self.deployed.first().unwrap_or(&self.real.original);
        let draft = self.draft.first()?;
        let is_comparable = |turn: &Evidence| !turn.reply.is_empty() && !turn.was_refused;
        (is_comparable(control) && is_comparable(draft) && !self.is_shrunk).then_some((&control.reply, &draft.reply))
    }

    /// Whether those two replies name other amounts, dates or ids.
    pub fn has_other_particulars(&self) -> bool {
        self.replies().is_some_and(|(control, draft)| particulars::differ(control, draft))
    }
}

impl Trial for TurnTrial {
    const RUN_KEY: &'static str = "retake.backtest-run";
    /// A backtest's result is about one sample.
    const OUTLASTS_ITS_RUN: bool = false;

    fn id(&self) -> &Id {
        &self.real.run
    }

    fn case(&self) -> Case {
        let RealTurnSample { run, topic, message, .. } = &self.real;
        Case::at(run.clone(), String::new(), topic.clone(), *message, Vec::new())
    }

    fn runs_each(&self) -> usize {
        1
    }

    fn play_order(&self, other: &Self) -> Ordering {
        self.place.cmp(&other.place)
    }

    fn run_number(&self) -> u32 {
        self.run_number
    }

    fn join_run(&mut self, number: u32) {
        self.run_number = number;
    }

    fn wanted(&self) -> Vec<Side> {
        if let NextStep::Play(side) = self.step { vec![side] } else { Vec::new() }
    }

    fn attempts_done(&self) -> usize {
        self.deployed.len() + self.draft.len()
    }

    fn record(&mut self, side: Side, turns: Vec<Evidence>, _: &Scores) -> Option<Side> {
        let attempt = turns.into_iter().next().unwrap_or_default();
        if side == Side::Draft { &mut self.draft } else { &mut self.deployed }.push(attempt);
        self.step = Weighing::of(self).next_step();
        self.wanted().pop()
    }

    fn give_up(&mut self, why: String) {
        self.step = NextStep::Decided(TurnVerdict::NotKnown(format!("The turn cannot be forked. {why}")));
    }

    /// An attempt in which a write ran has to stay on record, and a write that is not held would not be next time.
    fn can_reopen(&self) -> bool {
        matches!(self.verdict(), Some(TurnVerdict::NotKnown(_))) && !self.made_a_write() && !self.has_an_unheld_write()
    }

    /// It starts afresh, so that no verdict rests on an attempt that was picked for telling something.
    fn reopen(&mut self) {
        *self =
            Self { run_number: self.run_number, is_shrunk: self.is_shrunk, ..Self::new(self.real.clone(), self.place) };
    }

    /// Arguments stay, since later attempts are compared with them.
    fn shrunk(&self) -> Self {
        let mut small = Self { is_shrunk: true, ..self.clone() };
        for turn in small.deployed.iter_mut().chain(&mut small.draft) {
            turn.sent.clear();
        }
        for turn in small.deployed.iter_mut().chain(&mut small.draft).chain([&mut small.real.original]) {
            for text in [&mut turn.sent, &mut turn.reply, &mut turn.recovered] {
                *text = excerpt_of(text, SHRUNK_TEXT);
            }
        }
        small
    }
}

impl BacktestRun {
    /// In the order of the sample.
    pub fn turns(&self) -> Vec<&TurnTrial> {
        self.results().values().in_order_of(|turn| turn.place)
    }
}
