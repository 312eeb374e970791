//! Matches the messages in a sandbox's record with the steps that were seen, and adds those that were missed.

use api::{order::InOrder, sandbox::Recorded};

use super::{Attempt, Outcome, Step, Turn};
use crate::transcript::framing::unframe;

#[derive(Default)]
pub(super) struct Found {
    /// How many rows repeat a turn that was sent. Whether the record lists those at all is not documented.
    pub echoes: usize,
    pub lists_live_turn: bool,
    pub has_new_message: bool,
}

/// A message step that was seen, and that no row has been matched with yet.
struct Seen<'a> {
    turn: usize,
    place: usize,
    text: &'a str,
}

struct Missed {
    turn: usize,
    /// The place of the step that the record lists next. `None` puts it at the end.
    before: Option<usize>,
    text: String,
}

impl Attempt {
    pub(super) fn recover_messages(&mut self, rows: Vec<Recorded>) -> Found {
        let Some(live) = self.turns.iter().rposition(Turn::may_have_arrived) else { return Found::default() };
        let rows = rows.in_order_of(|row| row.at);
        let customer = self.state.sandbox().map(|sandbox| &sandbox.participant_id);
        let mut echoes_of_turn = vec![0; live + 1];
        let mut seen = self.seen_messages();
        let mut missed: Vec<Missed> = Vec::new();
        let mut current_turn = None;
        for row in rows {
            if let Some(turn) = self.turn_echoed_by(&row, &echoes_of_turn) {
                echoes_of_turn.get_mut(turn).into_iter().for_each(|echoes| *echoes += 1);
                current_turn = Some(turn);
            } else if row.text.is_empty() || row.from.as_ref() == customer {
                continue;
            } else if let Some(index) = seen.iter().position(|step| step.text == row.text) {
                let step = seen.remove(index);
                for earlier in missed.iter_mut().filter(|earlier| earlier.turn == step.turn) {
                    earlier.before.get_or_insert(step.place);
                }
            } else {
                missed.push(Missed { turn: current_turn.unwrap_or(live), before: None, text: row.text });
            }
        }
        let found = Found {
            echoes: echoes_of_turn.iter().sum::<u32>() as usize,
            lists_live_turn: echoes_of_turn.last().is_some_and(|echoes| *echoes > 0),
            has_new_message: missed.iter().any(|message| message.turn == live),
        };
        for (index, turn) in self.turns.iter_mut().enumerate() {
            turn.insert_missed(missed.extract_if(.., |message| message.turn == index).collect());
        }
        found
    }

    fn seen_messages(&self) -> Vec<Seen<'_>> {
        let mut seen = Vec::new();
        for (turn, steps) in self.turns.iter().map(Turn::steps).enumerate() {
            let messages = steps.iter().enumerate().filter_map(|(place, step)| Some((place, step.message()?)));
            seen.extend(messages.map(|(place, text)| Seen { turn, place, text }));
        }
        seen
    }

    /// The values of `from` are not documented, so the text decides. A turn is listed once for each of its POSTs.
    fn turn_echoed_by(&self, row: &Recorded, echoes_of_turn: &[u32]) -> Option<usize> {
        if row.from.as_ref() == Some(&self.anchor.agent) {
            return None;
        }
        let words = unframe(&row.text).words;
        let repeats = |turn: &Turn| {
            let sent = turn.text.trim();
            [row.text.trim(), words.trim()]
                .iter()
                .any(|text| *text == sent || turn.text_is_cut && text.starts_with(sent))
        };
        let turns = || self.turns.iter().zip(echoes_of_turn);
        let unlisted = turns().position(|(turn, echoes)| *echoes == 0 && repeats(turn));
        unlisted.or_else(|| turns().position(|(turn, echoes)| *echoes <= turn.failed_posts && repeats(turn)))
    }
}

impl Turn {
    fn insert_missed(&mut self, missed: Vec<Missed>) {
        if missed.is_empty() {
            return;
        }
        self.steps.rearrange(|steps| {
            let end = steps.len();
            // The last goes in first, so that the places of the others stay right.
            for message in missed.into_iter().rev() {
                steps.insert(message.before.unwrap_or(end), Step::Recovered(message.text));
            }
        });
        self.note_gap("Part of this turn did not arrive live.");
        self.sort_recovered_messages();
    }

    /// What a run that ended in silence left in the record can only be blocked sends.
    pub(super) fn sort_recovered_messages(&mut self) {
        if self.outcome() != Some(&Outcome::Silent) || self.may_overlap || !self.has_recovered_reply() {
            return;
        }
        self.steps.rearrange(|steps| {
            for step in steps {
                if let Step::Recovered(text) = step {
                    *step = Step::Blocked { text: std::mem::take(text), target: None };
                }
            }
        });
    }
}
