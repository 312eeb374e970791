//! All that a check needs to know of a turn.

use super::{Answer, Gate, GateState, Outcome, Step, Tested, Turn};
use crate::compare::tools::{same_tool, tool_key};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    /// The customer message. It is empty where the customer's own words never came.
    pub sent: String,
    /// `None` unless the turn is known to have ended.
    pub outcome: Option<Outcome>,
    pub replies: Vec<String>,
    /// Some replies were read from the sandbox's record, and may be blocked sends.
    pub replies_uncertain: bool,
    /// Every tool that the agent asked for, as `integration.tool`, whether or not it ran.
    pub tools: Vec<String>,
    pub held: Vec<HeldCall>,
    pub ran_unheld: bool,
    pub rejected_writes: usize,
    pub writes_approved_elsewhere: usize,
    pub may_lack_steps: bool,
    pub failure: Option<String>,
    pub tested: Tested,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HeldCall {
    /// Its place among the turn's tools.
    pub place: usize,
    /// As JSON. `None` where its approval could not be read.
    pub arguments: Option<String>,
    pub follows_a_write: bool,
}

impl Observed {
    pub fn reply(&self) -> Option<String> {
        Some(self.replies.join("\n\n")).filter(|text| !text.is_empty())
    }
}

impl Turn {
    /// Every tool that the agent asked for.
    pub fn tool_names(&self) -> Vec<String> {
        self.calls().0
    }

    /// A held write counts even where the frame of its call was missed.
    fn calls(&self) -> (Vec<String>, Vec<HeldCall>) {
        let called = |step: &Step| if let Step::Tool { name, .. } = step { Some(tool_key(name)) } else { None };
        let mut names: Vec<String> = self.steps().iter().filter_map(called).collect();
        let mut held: Vec<HeldCall> = Vec::new();
        for gate in &self.gates {
            let Some(tool) = gate.tool() else { continue };
            let is_its_call = |(place, name): &(usize, &String)| {
                same_tool(name, tool) && held.iter().all(|other| other.place != *place)
            };
            let place = names.iter().enumerate().find(is_its_call).map_or(names.len(), |(place, _)| place);
            if place == names.len() {
                names.push(tool_key(tool));
            }
            let arguments = gate.arguments().map(str::to_owned);
            held.push(HeldCall { place, arguments, follows_a_write: gate.follows_a_write });
        }
        (names, held)
    }

    pub fn observed(&self) -> Observed {
        let is_rejected = |gate: &&Gate| gate.is_write() && gate.state == GateState::Answered(Answer::Reject);
        let (tools, held) = self.calls();
        Observed {
            sent: self.text.clone(),
            outcome: self.outcome().cloned(),
            replies: self.replies().map(str::to_owned).collect(),
            replies_uncertain: self.has_recovered_reply(),
            tools,
            held,
            ran_unheld: self.ran_unheld,
            rejected_writes: self.gates.iter().filter(is_rejected).count(),
            writes_approved_elsewhere: self.gates.iter().filter(|gate| gate.was_approved_elsewhere()).count(),
            may_lack_steps: self.may_lack_steps(),
            failure: self.failure().map(str::to_owned),
            tested: self.tested,
        }
    }
}
