//! One run as the queue shows it, and the facts that its labels state.

use std::sync::Arc;

use api::{
    hand_offs::{HandOff, HandOffState},
    reliability::Window,
    runs::Run,
};
use itertools::Itertools;

use super::{repeats::write_digests, words::TurnWords};
use crate::{
    actions::kinds::ToolKind,
    calendar::{MINUTE, SECOND},
    cases::Evidence,
    runs::{locate::NoPlace, turns::TurnRun},
};

#[derive(Clone, Debug, PartialEq)]
pub struct ReviewItem {
    pub run: Arc<TurnRun>,
    pub words: Result<TurnWords, NoPlace>,
    /// `None` without a hand-off, and for one that the API does not report.
    pub hand_off: Option<HandOff>,
}

/// Each states something that the data shows. That one is absent claims nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemLabel {
    WriteFailed,
    HandOffFailed,
    Repeated,
    RepeatedElsewhere,
    StillWaiting,
    NotTaken,
}

impl ItemLabel {
    pub fn text(self) -> &'static str {
        match self {
            Self::WriteFailed => "The write failed",
            Self::HandOffFailed => "The hand-off failed",
            Self::Repeated => "The write was repeated",
            Self::RepeatedElsewhere => "The write was repeated in another turn",
            Self::StillWaiting => "The hand-off is still waiting",
            Self::NotTaken => "Nobody was seen to take the hand-off",
        }
    }
}

impl ReviewItem {
    pub fn labels(&self) -> Vec<ItemLabel> {
        let run = &self.run;
        let has_failed =
            |kind: ToolKind| run.calls().any(|(_, call)| call.failed && run.kinds.kind(&call.name) == kind);
        let untaken = self.hand_off.as_ref().filter(|hand_off| hand_off.human_observed_at.is_none_or(|at| at <= 0));
        let is_waiting = untaken.is_some_and(|hand_off| hand_off.state == HandOffState::Open);
        let labels = [
            (has_failed(ToolKind::Write), ItemLabel::WriteFailed),
            (has_failed(ToolKind::HandOff), ItemLabel::HandOffFailed),
            (!write_digests(run).all_unique(), ItemLabel::Repeated),
            (is_waiting, ItemLabel::StillWaiting),
            (untaken.is_some() && !is_waiting, ItemLabel::NotTaken),
        ];
        labels.into_iter().filter(|(holds, _)| *holds).map(|(_, label)| label).collect()
    }

    /// The turn, if a customer's message started it. No other can be forked.
    pub fn turn(&self) -> Option<&TurnWords> {
        self.words.as_ref().ok().filter(|words| words.customer.is_some())
    }

    pub fn evidence(&self) -> Option<Evidence> {
        let words = self.turn()?;
        let status = self.run.record.as_ref().map(|record| record.status).unwrap_or_default();
        let sent = words.customer.as_deref()?;
        Some(Evidence::of_original(sent, words.reply.as_deref(), status, self.run.calls.as_deref(), &self.run.kinds))
    }

    /// The keys of the tools that it called and that are not known to be reads.
    pub fn tools(&self) -> Vec<String> {
        let called = self.run.calls().map(|(_, call)| &call.name);
        called.filter(|tool| self.run.kinds.kind(tool) != ToolKind::Read).unique().cloned().collect()
    }
}

/// When a hand-off that this run asked for was opened.
pub fn hand_off_window(run: &Run) -> Option<Window> {
    let start = run.start_time?;
    let end = start.saturating_add(run.duration_ms().unwrap_or(0));
    Some(Window { from: start.saturating_sub(SECOND), to: end.saturating_add(MINUTE) })
}

/// A hand-off names no run, so it is known by its time and by its customer or conversation.
pub fn hand_off_of(run: &Run, words: Option<&TurnWords>, opened: Vec<HandOff>) -> Option<HandOff> {
    let window = hand_off_window(run)?;
    let is_its_own = |hand_off: &HandOff| {
        let by_customer = run.customers().any(|customer| Some(customer) == hand_off.customer_participant_id.as_ref());
        let by_topic = words.is_some_and(|words| Some(&words.place.topic) == hand_off.topic_id.as_ref());
        (by_customer || by_topic) && hand_off.opened_at.is_some_and(|at| window.contains(at))
    };
    opened.into_iter().filter(is_its_own).min_by_key(|hand_off| hand_off.opened_at)
}
