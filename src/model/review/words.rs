//! What was said around a run: enough to see whether its action is the one that the customer agreed to.

use api::topics::Author;
use itertools::Itertools;

use crate::{
    runs::locate::Place,
    transcript::{
        exchange::Exchange,
        rows::{Row, Rows},
    },
};

/// Of a longer burst of messages, only the last are kept.
const MOST_ROWS: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct TurnWords {
    pub place: Place,
    /// What the customer was answering, and whether a colleague wrote it.
    pub before: Option<(Author, String)>,
    /// `None` where the agent spoke first.
    pub customer: Option<String>,
    pub customer_name: Option<String>,
    pub reply: Option<String>,
}

fn is_an_answer(row: &Row) -> bool {
    row.is_agent_reply() || row.author == Author::HumanOperator
}

impl TurnWords {
    /// `None` unless the run's row is among `rows`.
    pub fn at(rows: &Rows, place: &Place) -> Option<Self> {
        let own = rows.get(rows.index_of(place.message)?)?;
        // The agent saw nothing of an earlier episode.
        let is_in_view = |row: &&Row| row.episode.as_ref().zip(own.episode.as_ref()).is_none_or(|(a, b)| a == b);
        let upwards = rows.iter().rev().skip_while(|row| row.id > own.id).take_while(is_in_view);
        let mut upwards = upwards
            .filter(|row| row.is_customer_turn() || is_an_answer(row))
            .skip_while(|row| row.is_agent_reply() && row.run == own.run)
            .peekable();
        let asked = upwards.peeking_take_while(|row| row.is_customer_turn()).collect_vec();
        let last_answer = upwards.peek().copied().filter(|_| !asked.is_empty());
        let before = last_answer.and_then(|last| {
            let same_turn = upwards.take_while(|row| row.author == last.author && row.run == last.run);
            Some((last.author, joined(&same_turn.collect_vec())?))
        });
        Some(Self {
            place: place.clone(),
            before,
            customer: joined(&asked),
            customer_name: asked.iter().find_map(|row| row.sender.clone()),
            reply: Exchange::at(rows, own.id, place.unanswered_run.clone()).reply,
        })
    }

    /// Whether `rows` reach back past the customer's message, so that no older page is needed.
    pub fn are_whole_in(rows: &Rows, place: &Place) -> bool {
        let upwards = rows.iter().rev().skip_while(|row| row.id > place.message);
        upwards.skip_while(|row| !row.is_customer_turn()).any(is_an_answer)
    }
}

fn joined(newest_first: &[&Row]) -> Option<String> {
    let texts = newest_first.iter().take(MOST_ROWS).rev().map(|row| row.text.as_str());
    (!newest_first.is_empty()).then(|| texts.collect_vec().join("\n\n"))
}
