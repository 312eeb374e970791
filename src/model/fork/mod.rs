//! Forks as a state machine: an event goes in, and commands come out for a driver to perform.
//!
//! A *fork* is one forked row with its message box. Each Send starts a *round* of *attempts*. An attempt is one sandbox
//! and the *turns* that it was sent. A *gate* is a held write or a consult, at which a turn waits for an answer.
//! `lifecycle` has the states of an attempt, a turn and a gate, and every transition between them.
//!
//! A command leaves only together with the transition that marks it as under way, which is why no order of events can
//! send a turn or an answer twice.
//!
//! Every `now` comes from a monotonic clock, so no deadline moves with the date, and none outlives the page.

mod adoption;
mod answers;
mod attempt;
mod caveats;
mod cleanup;
mod clicks;
mod frames;
mod gate;
mod lifecycle;
mod machine;
mod messages;
mod migration;
mod observed;
mod open_fork;
mod record;
mod recorded_messages;
mod reload;
mod responses;
mod retry;
mod schedule;
mod steps;
mod stopwatch;
mod storage;
mod streams;
mod traffic;
mod turn;
mod unattended;

pub use adoption::{SandboxNote, release_sandboxes};
pub use api::outcome::Outcome;
use api::wire::Millis;
pub use attempt::{Attempt, AttemptId, Mark, Origin, Side};
pub use caveats::Caveat;
pub use cleanup::{DISCARD_WATCH, Leftover};
pub use gate::{Gate, Subject};
pub use lifecycle::{Answer, Doubt, GateState, Lapse, Setback, TurnState};
pub use machine::{Changes, ForkStatus, MOST_FORKS, Machine};
pub use messages::{Click, Command, Event, History, Record, Response, Version};
pub use observed::{HeldCall, Observed};
pub use open_fork::{Anchor, DiffLayout, Fork, ForkId, MOST_ATTEMPTS, Opening, Sides};
pub use schedule::{BLIND_WAIT, QUIET_WAIT};
pub use steps::{Step, ToolOutcome};
pub use storage::{STORAGE_KEY, forget_stored, stored_owner};
pub use streams::MOST_STREAMS;
pub use traffic::ReadState;
pub use turn::{Tested, Turn};
pub use unattended::{Problem, Unattended, UnattendedResult};

impl Machine {
    pub fn update(&mut self, event: Event, now: Millis) -> Vec<Command> {
        let mut commands = Vec::new();
        match event {
            Event::Click(click) => self.on_click(click, now),
            Event::Abandoned(notes) => notes.into_iter().for_each(|note| self.adopt(note, now)),
            Event::PageIsLeaving(is_leaving) => self.is_page_leaving = is_leaving,
            Event::CloseAllBy(deadline) => self.close_all_by(deadline),
            Event::Response(attempt, response) => commands.extend(self.on_response(attempt, response, now)),
            Event::Draft(fork, draft) => self.on_draft(fork, draft),
            Event::StreamsWanted => self.give_up_standby_streams(now, &mut commands),
            Event::Tick => {}
        }
        self.schedule(now, &mut commands);
        commands
    }
}
