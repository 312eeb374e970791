//! What an attempt tells a run: its evidence, what it ran on, or why the run cannot go on.

use std::fmt;

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion},
    error::ApiError,
};
use serde::{Deserialize, Serialize};

use super::Evidence;
use crate::{fork::Side, format::dollars};

/// What a run tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Versions {
    pub deployed: Option<u32>,
    /// Without one, only the deployed revision is played.
    pub draft: Option<DraftVersion>,
    /// The draft's content. One that is discarded and begun anew counts its versions from the start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub draft_digest: Option<Digest>,
}

impl Versions {
    pub fn new(deployed: Option<u32>, draft: Option<DraftIdentity>) -> Self {
        Self { deployed, draft: draft.map(|draft| draft.version), draft_digest: draft.map(|draft| draft.digest) }
    }

    /// How many sides each case is played on.
    pub fn sides(self) -> usize {
        if self.draft.is_some() { 2 } else { 1 }
    }

    pub fn are_of(self, draft: DraftIdentity) -> bool {
        self.draft == Some(draft.version) && self.draft_digest.is_none_or(|digest| digest == draft.digest)
    }

    pub fn is_another_draft_than(self, other: Self) -> bool {
        self.draft != other.draft || self.draft_digest.zip(other.draft_digest).is_some_and(|(own, its)| own != its)
    }

    /// A draft that appears later changes nothing for a run that tests none.
    pub fn change_to(self, now: Self) -> Option<Halt> {
        if self.draft.is_some() && self.is_another_draft_than(now) {
            return Some(Halt::DraftChanged);
        }
        match (self.deployed, now.deployed) {
            (Some(tested), Some(now)) if tested != now => Some(Halt::DeployChanged),
            _ => None,
        }
    }

    /// Lets an attempt count only if it ran on these versions.
    pub(super) fn vouch_for(self, turns: Vec<Evidence>, side: Side, ran_on: Self) -> Result<Vec<Evidence>, Halt> {
        if let Some(halt) = self.change_to(Self { draft: ran_on.draft.or(self.draft), ..ran_on }) {
            return Err(halt);
        }
        if side == Side::Draft && ran_on.draft.is_none() && turns.iter().any(|turn| turn.why_it_never_ran().is_none()) {
            let why = "The draft's version could not be read, so the attempt may have tested another.";
            return Ok(vec![Evidence::unknown(why)]);
        }
        Ok(turns)
    }
}

impl fmt::Display for Versions {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(draft) = self.draft {
            write!(out, "draft version {} and ", draft.version)?;
        }
        match self.deployed {
            Some(revision) => write!(out, "deployed revision {revision}"),
            None => out.write_str("the deployed revision"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Played {
    /// `ran_on` holds what the server named just before the last turn, as far as it could be read.
    Done {
        /// Those that were sent or tried.
        turns: Vec<Evidence>,
        ran_on: Versions,
    },
    /// The case's row cannot be forked, so its other attempts are not tried. The text says why.
    Unplayable(String),
    Halted(Halt),
}

/// Why a run ended before its last attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Halt {
    Stop,
    Reload,
    DraftChanged,
    DeployChanged,
    /// The server would run another of the operator's drafts than the one that is meant.
    OtherDraft,
    /// With the server's reason.
    OverBudget(Option<String>),
    /// The next attempt would pass the operator's cap, in dollars. `spent` is `None` where no cost is known.
    AtCap {
        cap: f64,
        spent: Option<f64>,
    },
    NotRejected(Vec<PendingWrite>),
    /// Every further attempt would be refused in the same way.
    Refused(ApiError),
    /// Several attempts in a row never ran. The text is the last one's reason.
    KeepsFailing(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PendingWrite {
    pub tool: String,
    pub request: String,
    /// `None` where the server took the rejection, and lists the write all the same.
    pub error: Option<ApiError>,
}

impl Halt {
    /// Results for two versions must not be mixed.
    pub fn allows_going_on(&self) -> bool {
        !matches!(self, Self::DraftChanged | Self::DeployChanged)
    }

    pub fn is_a_failure(&self) -> bool {
        !matches!(self, Self::Stop | Self::Reload | Self::AtCap { .. })
    }

    pub fn title(&self) -> &'static str {
        match self {
            Self::Stop => "The run was stopped",
            Self::Reload => "The run was paused by a reload",
            Self::DraftChanged => "The run stopped: the draft changed",
            Self::DeployChanged => "The run stopped: another revision was deployed",
            Self::OtherDraft => "The run stopped: Fruxon would run another of your drafts",
            Self::OverBudget(_) => "The run stopped: the test budget does not allow more runs",
            Self::AtCap { .. } => "The run stopped at your cap",
            Self::NotRejected(_) => "The run stopped: a write could not be rejected",
            Self::Refused(_) => "The run stopped: the API cannot be used",
            Self::KeepsFailing(_) => "The run stopped: attempts keep failing to start",
        }
    }

    pub fn detail(&self, versions: Versions) -> String {
        match self {
            Self::Stop | Self::Reload => {
                "Attempts that were under way do not count, and their writes are rejected.".into()
            }
            Self::DraftChanged | Self::DeployChanged => format!("Its results are for {versions}."),
            Self::OtherDraft => "You have several drafts, and Fruxon chooses the one that a test runs. Nothing was \
                 played on it. Discard the others on the Prompt tab, then continue."
                .into(),
            Self::OverBudget(reason) => {
                let reason = reason.as_ref().map(|text| format!(": {}", text.trim_end_matches('.')));
                format!("Fruxon rejected a run{}. Rejected runs do not count.", reason.unwrap_or_default())
            }
            Self::AtCap { cap, spent: Some(spent) } => format!(
                "It has cost about {}, and another attempt would pass the cap of {}. Raise or clear the cap to continue.",
                dollars(*spent),
                dollars(*cap)
            ),
            Self::AtCap { cap, spent: None } => format!(
                "Fruxon tells no cost for these runs, so Retake cannot keep them under {}. Clear the cap to continue.",
                dollars(*cap)
            ),
            Self::NotRejected(writes) => {
                let names = writes.iter().map(|write| format!("{} (request {})", write.tool, write.request));
                let cause = match writes.iter().find_map(|write| write.error.as_ref()) {
                    Some(error) if error.status() == Some(403) => {
                        format!("{} Rejecting needs the Admin role on the agent.", error.cause())
                    }
                    Some(error) => error.cause(),
                    None => "Fruxon accepted the rejection, but still lists the write as waiting.".into(),
                };
                format!(
                    "Rejecting failed for {}. {cause} A notice names every write that is still pending. Have those \
                     rejected in the Fruxon console: each runs if anyone approves it.",
                    names.collect::<Vec<_>>().join(", ")
                )
            }
            Self::Refused(error) => error.to_string(),
            Self::KeepsFailing(why) => why.clone(),
        }
    }
}
