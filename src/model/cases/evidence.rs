//! All that checks know of one attempt.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Replied,
    Silent,
    /// With the reason that the server gave.
    Failed(Option<String>),
    /// The text says why nobody knows.
    Unknown(String),
    /// The text says why.
    NeverRan(String),
}

impl Evidence {
    pub fn without_a_turn(ending: Ending) -> Self {
        Self {
            sent: String::new(),
            reply: String::new(),
            recovered: String::new(),
            tools: Vec::new(),
            was_refused: false,
            made_a_write: false,
            has_gap: false,
            ending,
        }
    }

    /// What has to be said wherever its texts are shown.
    pub fn caveats(&self) -> Vec<&'static str> {
        let caveats = [
            (self.made_a_write, "A write ran: it was approved elsewhere before it could be rejected."),
            (self.was_refused, "A write was rejected, so what follows is not what production would do."),
            (self.has_gap, "The stream had a gap, so steps may be missing."),
            (!self.recovered.is_empty(), "Some text was found after the gap. It may be a blocked send and no reply."),
        ];
        caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat).collect()
    }

    /// Why something that was not seen may have happened all the same.
    pub(super) fn doubt(&self) -> Option<&str> {
        match &self.ending {
            Ending::Unknown(why) | Ending::NeverRan(why) => Some(why),
            _ if self.has_gap || !self.recovered.is_empty() => Some("A gap in the stream may have hidden a step."),
            _ => None,
        }
    }
}

impl Ending {
    pub fn label(&self) -> &'static str {
        match self {
            Self::Replied => "Replied",
            Self::Silent => "No reply",
            Self::Failed(_) => "Failed",
            Self::Unknown(_) => "Outcome unknown",
            Self::NeverRan(_) => "Did not run",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Replied | Self::Silent => None,
            Self::Failed(why) => why.as_deref(),
            Self::Unknown(why) | Self::NeverRan(why) => Some(why),
        }
    }
}
