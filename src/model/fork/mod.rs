//! Forks as a state machine: an event goes in, and commands come out for a driver to perform.
//!
//! An event only changes state. `schedule` then derives every command from the state and marks it as under way, which
//! is why no order of events can send a turn or an answer twice.

mod attempt;
mod clicks;
mod frames;
mod hold;
mod machine;
mod messages;
mod recovery;
mod responses;
mod schedule;
mod turn;

use api::wire::Millis;
pub use attempt::{Attempt, AttemptId, Mark, Side};
pub use hold::{Answer, Gate, Hold, Reading, Subject};
pub use machine::{Anchor, Fork, MOST_ATTEMPTS, Machine, Opening, Sides};
pub use messages::{Click, Command, Event, Record, Response};
pub use schedule::{BLIND_WAIT, DISCARD_WATCH, MOST_STREAMS};
pub use turn::{Outcome, Phase, Step, ToolOutcome, Turn};

impl Machine {
    pub fn update(&mut self, event: Event, now: Millis) -> Vec<Command> {
        match event {
            Event::Click(click) => self.on_click(click, now),
            Event::Response(attempt, response) => self.on_response(attempt, response, now),
            Event::Tick => {}
        }
        self.schedule(now)
    }
}
