//! All that checks know of one turn.

use api::{outcome::Outcome, tools::HAND_OFF};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    actions::kinds::{ToolKind, ToolKinds},
    compare::tools::same_tool,
    fork::Observed,
    format::listed,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The customer message that was sent.
    pub sent: String,
    /// The replies that were seen as they came, as one text.
    pub reply: String,
    /// What was found in the record after a gap. The record does not tell a reply from a blocked send.
    pub recovered: String,
    /// Every tool that the agent asked for, whether it ran or not.
    pub tools: Vec<String>,
    /// Those calls that are not known to be reads.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deeds: Vec<Deed>,
    /// The place in `tools` after the first held writes. A run rejects those, so what follows is not production's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_writes_end: Option<usize>,
    /// Whether a call of unknown kind may be a write although it was not held.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_hide_a_write: bool,
    /// Whether `tools` says nothing, as for an original whose trace is gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_tools: bool,
    /// Whether a write was rejected, so that the rest is not what production would do.
    pub was_refused: bool,
    /// Whether someone approved a write before Retake could reject it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub made_a_write: bool,
    /// Whether frames may have been missed.
    pub has_gap: bool,
    /// `None` unless the turn is known to have ended.
    pub outcome: Option<Outcome>,
    /// Why it failed or never ran, or why its outcome is not known.
    pub reason: Option<String>,
}

/// A write, a hand-off, or a call of unknown kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    /// Its place among the turn's tools.
    pub place: usize,
    pub tool: String,
    pub kind: ToolKind,
    /// As JSON. A sandbox tells them only of a write that it holds.
    pub arguments: Option<String>,
}

impl Deed {
    /// A sandbox may hold a hand-off like a write, so only its name tells.
    pub fn is_a_hand_off(&self) -> bool {
        same_tool(&self.tool, HAND_OFF)
    }

    pub fn parsed_arguments(&self) -> Option<Value> {
        api::json::parse(self.arguments.as_ref()?.as_bytes()).ok()
    }
}

impl Evidence {
    /// A simulated connection holds nothing, so `kinds` has to tell its writes from reads.
    pub fn new(observed: Observed, kinds: &ToolKinds) -> Self {
        let text = observed.reply().unwrap_or_default();
        let (reply, recovered) = if observed.replies_uncertain { (String::new(), text) } else { (text, String::new()) };
        let reason = match &observed.outcome {
            Some(Outcome::Replied | Outcome::Silent) => None,
            Some(Outcome::Failed) => observed.failure,
            Some(Outcome::Cancelled) => Some("The run was cancelled before its end.".into()),
            Some(Outcome::NeverRan { reason }) => Some(reason.clone().unwrap_or("Fruxon rejected the run.".into())),
            None => Some("The turn's end was not seen.".into()),
        };
        let deed = |(place, tool): (usize, &String)| {
            let held = observed.held.iter().find(|held| held.place == place);
            let kind = if held.is_some() { ToolKind::Write } else { kinds.kind(tool) };
            let arguments = held.and_then(|held| held.arguments.clone());
            (kind != ToolKind::Read).then(|| Deed { place, tool: tool.clone(), kind, arguments })
        };
        let deeds = observed.tools.iter().enumerate().filter_map(deed).collect_vec();
        let first_held = observed.held.iter().filter(|held| !held.follows_a_write).map(|held| held.place + 1).max();
        let may_write = |deed: &Deed| observed.ran_unheld || kinds.lacks_the_list_of(&deed.tool);
        Self {
            sent: observed.sent,
            reply,
            recovered,
            tools: observed.tools,
            first_writes_end: if observed.ran_unheld { end_of_first_writes(&deeds) } else { first_held },
            may_hide_a_write: deeds.iter().any(|deed| deed.kind == ToolKind::NotKnown && may_write(deed)),
            deeds,
            lacks_tools: false,
            was_refused: observed.rejected_writes > 0,
            made_a_write: observed.writes_approved_elsewhere > 0,
            has_gap: observed.may_lack_steps,
            outcome: observed.outcome,
            reason,
        }
    }

    pub fn unknown(why: &str) -> Self {
        Self { reason: Some(why.to_owned()), ..Self::default() }
    }

    pub fn never_ran(why: &str) -> Self {
        Self { outcome: Some(Outcome::NeverRan { reason: None }), ..Self::unknown(why) }
    }

    pub fn label(&self) -> &'static str {
        match self.outcome {
            Some(Outcome::Replied) => "Replied",
            Some(Outcome::Silent) => "No reply",
            Some(Outcome::Failed) => "Failed",
            Some(Outcome::Cancelled) | None => "Outcome unknown",
            Some(Outcome::NeverRan { .. }) => "Did not run",
        }
    }

    pub fn writes(&self) -> impl Iterator<Item = &Deed> {
        self.deeds.iter().filter(|deed| deed.kind == ToolKind::Write)
    }

    /// The tools up to and including the first held writes.
    pub fn leading_tools(&self) -> &[String] {
        self.first_writes_end.and_then(|end| self.tools.get(..end)).unwrap_or(&self.tools)
    }

    pub fn leading_deeds(&self) -> impl Iterator<Item = &Deed> {
        self.deeds.iter().filter(|deed| deed.place < self.leading_tools().len())
    }

    /// Its writes and hand-offs, without those that follow a rejected write.
    pub fn compared_actions(&self) -> Vec<&Deed> {
        let end = if self.was_refused { self.leading_tools().len() } else { usize::MAX };
        self.deeds.iter().filter(|deed| deed.kind.is_action() && deed.place < end).collect()
    }

    /// For a turn in which no action was seen: `Replied, with no action`, unless one may be hidden.
    pub fn without_actions(&self) -> String {
        let is_certain = self.doubt_about_tools().is_none() && !self.may_hide_a_write;
        format!("{}, {}", self.label(), if is_certain { "with no action" } else { "and its actions are not known" })
    }

    /// What the agent did, in a few words: `Asked for crm.issue_refund`, or else how the turn ended.
    pub fn in_brief(&self) -> String {
        let actions = self.deeds.iter().filter(|deed| deed.kind.is_action()).map(|deed| deed.tool.as_str());
        listed(&actions.unique().collect_vec()).map_or(self.label().into(), |tools| format!("Asked for {tools}"))
    }

    /// What has to be said wherever its texts are shown.
    pub fn caveats(&self) -> Vec<&'static str> {
        let caveats = [
            (self.made_a_write, "A write ran: it was approved elsewhere before it could be rejected."),
            (self.was_refused, "A write was rejected, so what follows is not what production would do."),
            (self.has_gap, "The live connection had a gap, so steps may be missing."),
            (!self.recovered.is_empty(), "Some text was found after the gap. It may be a blocked send and no reply."),
        ];
        caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
    }

    /// Why the turn shows nothing of how the agent would end it.
    pub fn why_undecided(&self) -> Option<&str> {
        let is_decided = matches!(self.outcome, Some(Outcome::Replied | Outcome::Silent | Outcome::Failed));
        (!is_decided).then(|| self.reason.as_deref().unwrap_or("The turn's end was not seen."))
    }

    pub fn why_it_never_ran(&self) -> Option<&str> {
        self.why_undecided().filter(|_| matches!(self.outcome, Some(Outcome::NeverRan { .. })))
    }

    /// Why no run is known to have started. `None` if anything of one was seen.
    pub fn why_nothing_was_seen(&self) -> Option<&str> {
        let is_blank = self.reply.is_empty() && self.recovered.is_empty() && self.tools.is_empty();
        self.why_undecided().filter(|_| is_blank)
    }

    /// Why something that was not seen may have happened all the same.
    pub fn doubt(&self) -> Option<&str> {
        let has_gap = self.has_gap || !self.recovered.is_empty();
        self.why_undecided().or(has_gap.then_some("A gap in the live connection may have hidden a step."))
    }

    pub(super) fn doubt_about_tools(&self) -> Option<&str> {
        if self.lacks_tools { Some("The run's tool calls are not known.") } else { self.doubt() }
    }
}

/// Where nothing was held, it cannot be told which writes were asked for together. Only calls of one tool that follow
/// each other are taken to be.
pub(super) fn end_of_first_writes(deeds: &[Deed]) -> Option<usize> {
    let from_first = deeds.iter().skip_while(|deed| deed.kind != ToolKind::Write);
    let first = from_first.clone().next()?;
    let together =
        from_first.zip(first.place..).take_while(|(deed, place)| deed.place == *place && deed.tool == first.tool);
    Some(first.place + together.count())
}
