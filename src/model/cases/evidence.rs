//! All that checks know of one attempt.

use api::outcome::Outcome;
use serde::{Deserialize, Serialize};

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

impl Evidence {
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
    pub(super) fn why_undecided(&self) -> Option<&str> {
        let is_decided = matches!(self.outcome, Some(Outcome::Replied | Outcome::Silent | Outcome::Failed));
        (!is_decided).then(|| self.reason.as_deref().unwrap_or("The turn's end was not seen."))
    }

    pub(super) fn why_it_never_ran(&self) -> Option<&str> {
        self.why_undecided().filter(|_| matches!(self.outcome, Some(Outcome::NeverRan { .. })))
    }

    /// Why no run is known to have started. `None` if anything of one was seen.
    pub(super) fn why_nothing_was_seen(&self) -> Option<&str> {
        let is_blank = self.reply.is_empty() && self.recovered.is_empty() && self.tools.is_empty();
        self.why_undecided().filter(|_| is_blank)
    }

    /// Why something that was not seen may have happened all the same.
    pub(super) fn doubt(&self) -> Option<&str> {
        let has_gap = self.has_gap || !self.recovered.is_empty();
        self.why_undecided().or(has_gap.then_some("A gap in the live connection may have hidden a step."))
    }
}
