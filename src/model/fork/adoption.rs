//! Sandboxes whose tab was closed. Each open sandbox has a note that outlasts its tab, and the next tab takes it over
//! as a discarded attempt.

use api::{ids::Id, sandbox::Sandbox, wire::Millis};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Anchor, Answer, Attempt, Doubt, Gate, GateState, Machine, Origin, Outcome, Turn, TurnState, lifecycle::AttemptState,
};
use crate::{
    format::counted,
    stored::{Store, Stored},
};

/// What it takes to clean up one sandbox. It holds ids and tools' names, and no customer's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SandboxNote {
    /// The tab that looks after the sandbox.
    pub owner: String,
    pub noted_at: Millis,
    pub anchor: Anchor,
    pub sandbox: Sandbox,
    /// For each turn that was sent, how many of its POSTs failed and may have started a run all the same. It is empty
    /// once no write can be held any more.
    failed_posts: Vec<u32>,
    /// The last turn runs with holding off, so nothing can stop its writes.
    ran_unheld: bool,
    /// Each write that is held, with its tool.
    writes: Vec<(Id, String)>,
    /// A consult cannot be listed, so only these can be declined.
    consults: Vec<Id>,
}

impl Stored for SandboxNote {
    const KEY: &'static str = "retake.sandbox";
}

/// Makes a tab's notes count as old, so that the next tab takes them over even where there are no locks.
///
/// The connect screen calls it, so it goes by two fields' names and spares the first download the code of a whole note.
pub fn release_sandboxes(device: &dyn Store, owner: &str) {
    let released = |key: &str| {
        let mut stored = api::json::parse(device.get(key)?.as_bytes()).ok()?;
        let note = stored.get_mut("data").filter(|note| note.get("owner").is_some_and(|own| own == owner))?;
        *note.get_mut("noted_at")? = 0.into();
        serde_json::to_string(&stored).ok()
    };
    for key in device.keys(SandboxNote::KEY) {
        if let Some(text) = released(&key) {
            device.set(&key, &text);
        }
    }
}

impl Attempt {
    /// `None` while it has no sandbox.
    pub fn note(&self, owner: &str, noted_at: Millis) -> Option<SandboxNote> {
        let open_gates = || self.gates().filter(|gate| !gate.is_settled());
        let sent_turns = self.turns.iter().filter(|turn| turn.may_have_arrived() && self.may_hold_a_write());
        Some(SandboxNote {
            owner: owner.to_owned(),
            noted_at,
            anchor: self.anchor.clone(),
            sandbox: Sandbox { prefill_text: String::new(), ..self.state.sandbox()?.clone() },
            failed_posts: sent_turns.map(|turn| turn.failed_posts).collect(),
            ran_unheld: self.live_turn().is_some_and(|turn| turn.ran_unheld),
            writes: open_gates().filter_map(|gate| Some((gate.id.clone(), gate.tool()?.to_owned()))).collect(),
            consults: open_gates().filter(|gate| !gate.is_write()).map(|gate| gate.id.clone()).collect(),
        })
    }

    fn rejected_tools(&self) -> impl Iterator<Item = &str> {
        self.gates().filter(|gate| gate.state == GateState::Answered(Answer::Reject)).filter_map(Gate::tool)
    }
}

impl Machine {
    pub fn has_sandbox(&self, session: &Id) -> bool {
        self.attempts().filter_map(|attempt| attempt.state.sandbox()).any(|sandbox| sandbox.session_id == *session)
    }

    /// Tells of the writes that an earlier tab or session had left, once they are rejected. `who` names it.
    pub fn news_of_adopted_writes(&self, who: &str) -> Option<String> {
        let writes = counted(self.adopted_writes.len(), "write");
        let tools = self.adopted_writes.iter().unique().join(", ");
        let they_are = if self.adopted_writes.len() == 1 { "It is" } else { "They are" };
        (!tools.is_empty())
            .then(|| format!("{who} had left {writes} in the approval queue ({tools}). {they_are} now rejected."))
    }

    pub(super) fn adopt(&mut self, note: SandboxNote, now: Millis) {
        if self.has_sandbox(&note.sandbox.session_id) {
            return;
        }
        let turns = turns_of(&note);
        let id = self.add_attempt(Origin::Adopted, note.anchor);
        self.change_attempt(id, |attempt| {
            attempt.state = AttemptState::Open(note.sandbox);
            attempt.turns = turns;
            attempt.restore(now);
            attempt.discard(now);
        });
    }

    pub(super) fn note_end_of_adopted(&mut self, attempt: &Attempt) {
        if attempt.origin == Origin::Adopted {
            self.adopted_writes.extend(attempt.rejected_tools().map(str::to_owned));
        }
    }

    pub(super) fn dismiss_adopted(&mut self) {
        self.adopted_writes.clear();
        self.note_forks_changed();
    }
}

/// The list of a sandbox's runs is believed only if it fits the number of its turns, so each turn gets a blank one.
fn turns_of(note: &SandboxNote) -> Vec<Turn> {
    let blank = |failed_posts: &u32| Turn {
        state: TurnState::Ended(Outcome::Silent),
        failed_posts: *failed_posts,
        ..Turn::queued(String::new(), true)
    };
    let mut turns: Vec<Turn> = note.failed_posts.iter().map(blank).collect();
    if let Some(last) = turns.last_mut() {
        last.state = TurnState::Unknown(Doubt::EndUnseen);
        last.ran_unheld = note.ran_unheld;
        note.writes.iter().for_each(|(id, tool)| last.add_gate(Gate::write(id.clone(), tool.clone())));
        note.consults.iter().for_each(|id| last.add_gate(Gate::consult(id.clone(), String::new(), String::new())));
    } else {
        // A full storage may have kept an older note. With a turn, the approvals are read before the sandbox closes.
        turns.push(blank(&0));
    }
    turns
}
