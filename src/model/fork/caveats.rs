//! What must be said beside a turn's result. The panel and the report both take it from here.

use std::fmt;

use super::{Doubt, Outcome, Turn, TurnState};

#[derive(Clone, Debug, PartialEq)]
pub enum Caveat {
    Gap(String),
    MayBeBlockedSend,
    MayOverlap,
    Unheld,
    TextIsCut,
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Gap(why) => return write!(out, "{why} Tool steps may be missing."),
            Self::MayBeBlockedSend => {
                "Some of this text was read from the sandbox's record, which lists blocked sends the same way. \
                 It may be a blocked send, and no reply."
            }
            Self::MayOverlap => {
                "An earlier run in this sandbox may still have been going, so some steps, and the end, may be its own."
            }
            Self::Unheld => "Writes were not held in this turn.",
            Self::TextIsCut => "Browser storage was full, so only the start of the customer's message was kept.",
        })
    }
}

impl Turn {
    pub fn caveats(&self) -> Vec<Caveat> {
        let flagged = [
            (self.has_recovered_reply(), Caveat::MayBeBlockedSend),
            (self.may_overlap && !self.is_unsent(), Caveat::MayOverlap),
            (self.ran_unheld, Caveat::Unheld),
            (self.text_is_cut, Caveat::TextIsCut),
        ];
        let flagged = flagged.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat);
        self.gap.clone().map(Caveat::Gap).into_iter().chain(flagged).collect()
    }

    /// What its state means, where its label and its steps do not say it all.
    pub fn explanation(&self) -> Option<String> {
        Some(match self.state() {
            TurnState::NotSent(Some(error)) if error.status() == Some(404) => {
                "The sandbox has expired, or the message is gone (HTTP 404). Send makes a fresh fork.".into()
            }
            TurnState::NotSent(Some(error)) if self.failed_posts == 0 => error.to_string(),
            TurnState::NotSent(Some(error)) | TurnState::SendFailed(error) => {
                format!("{error} If the run started all the same, it will show here.")
            }
            TurnState::NotSent(None) if self.failed_posts == 0 => "A stop or a reload came before it started.".into(),
            TurnState::NotSent(None) => "A stop or a reload came before it was sent again.".into(),
            TurnState::Unknown(doubt) => doubt.explanation(),
            TurnState::Ended(Outcome::Silent) if !self.has_reply() => "The agent chose to stay silent.".into(),
            TurnState::Ended(Outcome::Replied) if !self.has_reply() => {
                "The agent replied, but the text has not arrived.".into()
            }
            TurnState::Ended(Outcome::Failed) if self.failure().is_none() && self.gap.is_some() => {
                "The run failed, and its reason was not seen.".into()
            }
            TurnState::Ended(Outcome::Failed) if self.failure().is_none() => {
                "The run failed and gave no reason.".into()
            }
            TurnState::Ended(Outcome::Cancelled) => "The run was cancelled.".into(),
            TurnState::Ended(Outcome::NeverRan { reason }) => {
                let reason = reason.as_deref().unwrap_or("it lacks budget, credits or a licence");
                format!("The platform rejected the run: {}.", reason.trim_end_matches('.'))
            }
            _ => return None,
        })
    }
}

impl Doubt {
    fn explanation(&self) -> String {
        match self {
            Self::Unconfirmed(error) => format!(
                "The turn may or may not have arrived. {} It is not sent again: check again, or press Send for a \
                 fresh fork.",
                error.cause()
            ),
            Self::EndUnseen => "The turn may still be running, or may have ended in silence. It may also be waiting \
                                for an answer to a question that was missed and cannot be recovered."
                .into(),
            Self::HiddenGate => "The run may be waiting for an answer that cannot be recovered: a question asked \
                                 while Retake was not connected is not listed anywhere. Send makes a fresh fork."
                .into(),
            Self::SandboxExpired => {
                "The sandbox has expired, so the end of this turn cannot be seen. Send makes a fresh fork.".into()
            }
        }
    }
}
