//! Deleted cases, which are kept for a while so that Undo outlasts the page.

use api::wire::Millis;
use serde::{Deserialize, Serialize};

use super::{Case, MOST_CASES};
use crate::{
    calendar::WEEK,
    stored::{Migration, Stored},
};

const KEPT_FOR: Millis = WEEK;

/// One agent's deletions, the latest last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Deletions(Vec<Deletion>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Deletion {
    at: Millis,
    cases: Vec<Case>,
}

impl Stored for Deletions {
    const KEY: &'static str = "retake.deleted-cases";
    /// Version 2 holds cases of version 2.
    const MIGRATIONS: &'static [Migration] = &[Some];
}

impl Deletions {
    /// The oldest deletions go once all of them hold more cases than an agent may have.
    pub fn add(&mut self, cases: Vec<Case>, now: Millis) {
        self.0.push(Deletion { at: now, cases });
        while self.0.len() > 1 && self.0.iter().map(|deletion| deletion.cases.len()).sum::<usize>() > MOST_CASES {
            self.0.remove(0);
        }
    }

    pub fn expire(&mut self, now: Millis) {
        self.0.retain(|deletion| now - deletion.at < KEPT_FOR);
    }

    pub fn latest(&self) -> Option<&[Case]> {
        self.0.last().map(|deletion| deletion.cases.as_slice())
    }

    pub fn remove(&mut self, cases: &[Case]) {
        self.0.retain(|deletion| deletion.cases != cases);
    }
}
