//! Tells screen readers of each new gate and each end of a turn, on whatever page the reader is.

use std::collections::HashMap;

use leptos::prelude::*;
use model::fork::{Attempt, AttemptId, Changes, Machine, Origin};

use crate::announcer::{Announcer, use_announcer};

#[derive(Clone, Copy)]
pub(super) struct News {
    announcer: Announcer,
    told: StoredValue<HashMap<AttemptId, Told>>,
}

#[derive(Clone, Copy)]
struct Told {
    gates: usize,
    ended_turns: usize,
}

impl News {
    pub fn new() -> Self {
        Self { announcer: use_announcer(), told: StoredValue::default() }
    }

    pub fn tell(self, machine: &Machine, changes: &Changes) {
        let is_in_a_fork = |attempt: &&Attempt| matches!(attempt.origin, Origin::Fork(_)) && !attempt.is_discarded();
        let mut told = self.told.write_value();
        let mut sentences = Vec::new();
        for id in &changes.attempts {
            let Some(attempt) = machine.attempt(*id).filter(is_in_a_fork) else {
                told.remove(id);
                continue;
            };
            let ended_turns = attempt.turns.iter().filter(|turn| turn.outcome().is_some()).count();
            // What an attempt already has when it is first seen, as after a reload, is no news.
            if let Some(before) = told.insert(*id, Told { gates: attempt.gates().count(), ended_turns }) {
                sentences.extend(news_of(attempt, before));
            }
        }
        if !sentences.is_empty() || (changes.forks && machine.forks().is_empty()) {
            self.announcer.say(sentences.join(" "));
        }
    }
}

fn news_of(attempt: &Attempt, told: Told) -> Vec<String> {
    let name = attempt.name();
    let gates = attempt.gates().skip(told.gates).map(|gate| match gate.tool() {
        Some(tool) => format!("{name} holds a write for your approval: {tool}."),
        None => format!("{name} has a question for you."),
    });
    let ended = attempt.turns.iter().zip(1..).filter(|(turn, _)| turn.outcome().is_some()).skip(told.ended_turns);
    let ends = ended.map(|(turn, number)| format!("{name}, turn {number}: {}.", turn.state_label().to_lowercase()));
    gates.chain(ends).collect()
}
