//! The way from a run to its conversation. A run names no topic or message, so its customer's rows are searched.

use api::{
    ids::{Id, MessageId},
    runs::Run,
    topics::{Message, Topic},
    wire::Millis,
};
use itertools::Itertools;

use crate::{
    calendar::{MINUTE, SECOND},
    route::Query,
    transcript::rows::Row,
};

pub const MOST_TOPIC_PAGES: usize = 3;
pub const MOST_MESSAGE_PAGES: usize = 30;

/// How long before a run its customer's turn may lie.
const LONGEST_LEAD: Millis = 10 * MINUTE;
/// A turn may be stored a moment after the run that it started.
const LONGEST_LAG: Millis = 2 * SECOND;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub topic: Id,
    pub message: MessageId,
    /// Set where the row is the customer's turn and not the run's reply.
    pub unanswered_run: Option<Id>,
}

impl Place {
    pub fn query(&self) -> Query {
        let query = Query::default().with("message", self.message);
        match &self.unanswered_run {
            Some(run) => query.with("run", run),
            None => query,
        }
    }
}

pub struct Locator {
    run: Id,
    started: Millis,
    written: Option<Place>,
    /// With its distance from the run's start.
    nearest_turn: Option<(Millis, Place)>,
}

impl Locator {
    pub fn new(run: &Run) -> Self {
        Self { run: run.id.clone(), started: run.start_time.unwrap_or(0), written: None, nearest_turn: None }
    }

    /// The customer's real topics that were open when the run started, likeliest first.
    pub fn candidates(&self, topics: Vec<Topic>) -> Vec<Id> {
        let distance = |topic: &Topic| {
            let opened_after = topic.created_at.map_or(0, |at| at.saturating_sub(self.started));
            let quiet_before = topic.last_activity_at.map_or(0, |at| self.started.saturating_sub(at));
            opened_after.max(quiet_before).max(0)
        };
        let topics = topics.into_iter().filter(|topic| !topic.is_sandbox).sorted_by_key(distance).collect_vec();
        let keep = topics.iter().filter(|topic| distance(topic) <= LONGEST_LEAD).count().max(3);
        topics.into_iter().take(keep).map(|topic| topic.id).collect()
    }

    /// Looks through one page, and says whether an older page of this topic could still hold a match.
    pub fn look(&mut self, topic: &Id, page: Vec<Message>) -> bool {
        let mut reached_the_past = false;
        for message in page {
            // A backdated `occurredAt` says nothing of when the run read the row.
            let lead = message.created_at.or(message.occurred_at).map(|at| self.started.saturating_sub(at));
            reached_the_past |= lead > Some(LONGEST_LEAD);
            let row = Row::from(message);
            let place = |unanswered_run| Place { topic: topic.clone(), message: row.id, unanswered_run };
            if row.run.as_ref() == Some(&self.run) {
                if self.written.is_none() || !row.is_customer_turn() {
                    self.written = Some(place(None));
                }
            } else if let Some(lead @ ..=LONGEST_LEAD) =
                lead.filter(|lead| *lead >= -LONGEST_LAG && row.is_customer_turn())
            {
                let distance = if lead < 0 { LONGEST_LAG - lead } else { lead };
                if self.nearest_turn.as_ref().is_none_or(|(nearest, _)| distance < *nearest) {
                    self.nearest_turn = Some((distance, place(Some(self.run.clone()))));
                }
            }
        }
        !reached_the_past && !self.is_certain()
    }

    pub fn is_certain(&self) -> bool {
        self.written.is_some()
    }

    pub fn best(self) -> Option<Place> {
        self.written.or(self.nearest_turn.map(|(_, place)| place))
    }
}
