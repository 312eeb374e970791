//! The way from a run to its conversation. A run names no topic or message, so its customer's rows are searched.

use std::fmt;

use api::{
    ids::{Id, MessageId},
    order::InOrder,
    paging::STALLED,
    reliability::Origin,
    runs::{Run, RunFilter},
    topics::{Author, Message, Topic},
    wire::Millis,
};

use crate::{
    calendar::{MINUTE, SECOND},
    route::Params,
    transcript::rows::Row,
};

pub const MOST_TOPIC_PAGES: usize = 3;
pub const MOST_MESSAGE_PAGES: usize = 30;

/// How long before a run its customer's turn may lie.
pub(super) const LONGEST_LEAD: Millis = 10 * MINUTE;
/// A turn that waited longer than this is less likely than one that was stored just after the run started.
const USUAL_LEAD: Millis = 10 * SECOND;
/// A turn may be stored a moment after the run that it started.
pub(super) const LONGEST_LAG: Millis = 2 * SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub topic: Id,
    pub message: MessageId,
    /// Set where the row is the customer's turn and not the run's reply.
    pub unanswered_run: Option<Id>,
}

impl Place {
    pub fn query(&self) -> Params {
        let query = Params::default().with("message", self.message);
        match &self.unanswered_run {
            Some(run) => query.with("run", run),
            None => query,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoPlace {
    NoTurnStartedIt,
    TestRun,
    NotFound,
    OverLimit,
    Stalled,
}

impl fmt::Display for NoPlace {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("No conversation was found for this run. ")?;
        match self {
            Self::NoTurnStartedIt => {
                out.write_str("No customer message started this run, and no reply from it was found.")
            }
            Self::TestRun => out.write_str("It is a test run, so none of the customer's real turns started it."),
            Self::NotFound => {
                out.write_str("No reply from it was found, and no unanswered customer message comes just before it.")
            }
            Self::OverLimit => write!(
                out,
                "The search reads at most {MOST_MESSAGE_PAGES} pages of this customer's messages, and \
                 {MOST_TOPIC_PAGES} of their conversations. Look for them by name under Conversations."
            ),
            Self::Stalled => write!(out, "Not all of this customer's messages could be searched. {STALLED}"),
        }
    }
}

/// A run's record does not name its origin, but the run is in one origin's list only. This lists its first millisecond.
pub fn origin_filter(run: &Run, origin: Origin) -> Option<RunFilter> {
    let from = run.start_time?;
    let to = Some(from.saturating_add(1));
    Some(RunFilter { status: None, revision: None, origin, from: Some(from), to, min_duration_ms: None })
}

/// Whether a customer's turn can have started the run. A schedule, a call or another run starts one with no turn.
pub fn may_answer_a_turn(run: &Run) -> bool {
    let by_a_message = run.trigger.as_deref().is_none_or(|kind| matches!(kind, "CONNECTOR" | "TOPIC_TURN"));
    by_a_message && !matches!(run.run_type.as_deref(), Some("SUB_TASK" | "CONSULT"))
}

pub struct Locator {
    run: Id,
    started: Millis,
    origin: Origin,
    may_answer_a_turn: bool,
    matches_by_time: bool,
    written: Option<Place>,
    /// With its rank, where lower is likelier.
    likeliest_turn: Option<(Millis, Place)>,
    /// The topic in which the search has passed a reply, or another run's turn, from before the run started.
    answered_in: Option<Id>,
}

impl Locator {
    /// `origin` is `Unknown` for a run that neither list holds.
    pub fn new(run: &Run, origin: Origin) -> Self {
        Self {
            run: run.id.clone(),
            started: run.start_time.unwrap_or(0),
            origin,
            may_answer_a_turn: may_answer_a_turn(run),
            // The attempts of one fork start together, so time cannot tell a test run's sandbox from the others.
            matches_by_time: may_answer_a_turn(run) && origin != Origin::Test,
            written: None,
            likeliest_turn: None,
            answered_in: None,
        }
    }

    /// The customer's topics of the run's origin that were open when it started, likeliest first.
    pub fn candidates(&mut self, mut topics: Vec<Topic>) -> Vec<Id> {
        let started = self.started;
        let distance = |topic: &Topic| {
            let opened_after = topic.created_at.map_or(0, |at| at.saturating_sub(started));
            let quiet_before = topic.last_activity_at.map_or(0, |at| started.saturating_sub(at));
            opened_after.max(quiet_before).max(0)
        };
        let is_near = |topic: &Topic| distance(topic) <= LONGEST_LEAD;
        match self.origin {
            Origin::Production => topics.retain(|topic| !topic.is_sandbox),
            // A test from the console has no sandbox, so its rows can be in any topic.
            Origin::Test => {}
            Origin::Unknown => {
                topics.retain(|topic| !topic.is_sandbox || is_near(topic));
                self.matches_by_time &= !topics.iter().any(|topic| topic.is_sandbox);
            }
        }
        let keep = topics.iter().filter(|topic| is_near(topic)).count().max(3);
        topics.in_order_of(distance).into_iter().take(keep).map(|topic| topic.id).collect()
    }

    /// Looks through one page, newest first, and says whether an older page of this topic could still hold a match.
    pub fn look(&mut self, topic: &Id, page: Vec<Message>) -> bool {
        let mut reached_the_past = false;
        for message in page {
            // A backdated `occurredAt` says nothing of when the run read the row.
            let lead = message.created_at.or(message.occurred_at).map(|at| self.started.saturating_sub(at));
            reached_the_past |= lead > Some(LONGEST_LEAD);
            let row = Row::from(message);
            if row.run.as_ref() == Some(&self.run) {
                if self.written.is_none() || !row.is_customer_turn() {
                    self.written = Some(Place { topic: topic.clone(), message: row.id, unanswered_run: None });
                }
            } else if let Some(lead) = lead {
                self.weigh(topic, &row, lead);
            }
        }
        !reached_the_past && !self.is_certain()
    }

    /// Keeps a row that is `lead` older than the run, if it is the likeliest yet to have started it.
    fn weigh(&mut self, topic: &Id, row: &Row, lead: Millis) {
        let is_of_another_run = row.is_customer_turn() && row.run.is_some();
        if lead > 0 && (is_of_another_run || matches!(row.author, Author::Agent | Author::HumanOperator)) {
            self.answered_in = Some(topic.clone());
        }
        let is_open_turn = row.is_customer_turn() && row.run.is_none() && self.answered_in.as_ref() != Some(topic);
        if !self.matches_by_time || !is_open_turn || !(-LONGEST_LAG..=LONGEST_LEAD).contains(&lead) {
            return;
        }
        let rank = match lead {
            ..0 => USUAL_LEAD - lead,
            0..=USUAL_LEAD => lead,
            _ => lead + LONGEST_LAG,
        };
        if self.likeliest_turn.as_ref().is_none_or(|(best, _)| rank < *best) {
            let place = Place { topic: topic.clone(), message: row.id, unanswered_run: Some(self.run.clone()) };
            self.likeliest_turn = Some((rank, place));
        }
    }

    pub fn is_certain(&self) -> bool {
        self.written.is_some()
    }

    pub fn best(self) -> Result<Place, NoPlace> {
        self.written.or(self.likeliest_turn.map(|(_, place)| place)).ok_or(match self.origin {
            Origin::Test => NoPlace::TestRun,
            _ if self.may_answer_a_turn => NoPlace::NotFound,
            _ => NoPlace::NoTurnStartedIt,
        })
    }
}
