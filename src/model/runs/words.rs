//! What was said in one run. Its record holds neither the customer's message nor the reply.

use super::locate::Place;
use crate::transcript::{exchange::Exchange, rows::Rows};

#[derive(Clone, Debug, PartialEq)]
pub struct RunWords {
    pub place: Place,
    /// `None` where the agent spoke first.
    pub customer: Option<String>,
    pub reply: Option<String>,
}

impl RunWords {
    /// `None` until the run's row is among `rows`.
    pub fn at(rows: &Rows, place: &Place) -> Option<Self> {
        let own = rows.get(rows.index_of(place.message)?)?;
        let mut upwards = rows.iter().rev().skip_while(|row| row.id > own.id);
        let before = upwards.find(|row| row.is_customer_turn() || (row.is_agent_reply() && row.run != own.run));
        Some(Self {
            place: place.clone(),
            customer: before.filter(|row| row.is_customer_turn()).map(|row| row.text.clone()),
            reply: Exchange::at(rows, own.id, place.unanswered_run.clone()).reply,
        })
    }
}
