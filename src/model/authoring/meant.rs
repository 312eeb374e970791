//! Which draft is meant by "your draft". There can be one on each revision, and publishing removes none.

use api::{agents::Deploy, digest::Digest, order::InOrder, sandbox::SandboxDraft, wire::Millis};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{by_agent::ByAgent, editor::Edit, history::successes};
use crate::stored::Stored;

/// How many revisions a draft is compared with from each end of those that it may have become. Each costs a read.
const COMPARED_FROM_EACH_END: usize = 5;

/// A place to look for the draft. A draft is *shipped* once customers have had a later revision that equals it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DraftPlace {
    /// The draft on this base, even a shipped one.
    Draft(u32),
    /// The draft on this base, unless it is shipped.
    Unshipped(u32),
    /// The same, but without such a draft the work starts from this revision.
    Revision(u32),
}

impl DraftPlace {
    pub fn base(self) -> u32 {
        match self {
            Self::Draft(base) | Self::Unshipped(base) | Self::Revision(base) => base,
        }
    }
}

/// It changes with every deploy, even one that brings back an earlier revision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeployMark {
    pub deployed: Option<u32>,
    latest_deploy_at: Option<Millis>,
}

impl DeployMark {
    pub fn new(deployed: Option<u32>, deploys: &[Deploy]) -> Self {
        Self { deployed, latest_deploy_at: successes(deploys).map(|deploy| deploy.created_at).max() }
    }
}

/// Where the operator chose to work, by picking a draft or by saving one. It holds until the next deploy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftPick {
    pub place: DraftPlace,
    pub made_at: DeployMark,
}

impl Stored for ByAgent<DraftPick> {
    const KEY: &'static str = "retake.draft-picks";
}

/// The rule: the draft at the first of these places that has one is meant. `bases` are those of the listed drafts.
///
/// Base 0 holds a new agent's first draft for good, so only the operator can make it the one.
pub fn places(unsaved: Option<&Edit>, pick: Option<DraftPick>, now: DeployMark, bases: &[u32]) -> Vec<DraftPlace> {
    let mut places = Vec::new();
    if let Some(edit) = unsaved {
        places.extend(edit.version.map(|_| DraftPlace::Draft(edit.base)));
        places.push(DraftPlace::Revision(edit.base));
    }
    places.extend(pick.filter(|pick| pick.made_at == now).map(|pick| pick.place));
    places.extend(now.deployed.map(DraftPlace::Unshipped));
    places.extend(bases.iter().max().copied().map(DraftPlace::Unshipped));
    places.retain(|place| !matches!(place, DraftPlace::Unshipped(0) | DraftPlace::Revision(0)));
    places.dedup();
    places
}

/// The revisions that a draft on `base` may have been shipped as, the likeliest first.
pub fn may_be_shipped_as(base: u32, deployed: Option<u32>, deploys: &[Deploy]) -> Vec<u32> {
    let ever_deployed = successes(deploys).flat_map(|deploy| [Some(deploy.target_revision), deploy.previous_revision]);
    let later = ever_deployed.chain([deployed]).flatten().filter(|revision| *revision > base);
    let later = later.in_order().into_iter().dedup().collect_vec();
    let earliest = later.iter().take(COMPARED_FROM_EACH_END);
    let latest = later.iter().rev().take(COMPARED_FROM_EACH_END);
    earliest.chain(latest).chain(deployed.iter().filter(|revision| **revision > base)).copied().unique().collect()
}

/// What a turn on the draft would run. The server picks among the drafts, and a turn cannot name one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlayableDraft {
    /// Whether the server would run the draft that is meant. If not, no such turn is offered or sent.
    #[serde(default)]
    pub has_draft: bool,
    pub base_revision: Option<u32>,
    pub version: Option<u64>,
    pub on_current_revision: Option<bool>,
    /// `None` where its content was not read.
    pub digest: Option<Digest>,
    /// The base of another draft, which the server would run in place of the one that is meant.
    pub displaced_by: Option<u32>,
}

impl PlayableDraft {
    /// `meant_base` is `None` where no draft is meant.
    pub fn new(in_sandbox: SandboxDraft, meant_base: Option<u32>) -> Self {
        let SandboxDraft { has_draft, base_revision, version, on_current_revision } = in_sandbox;
        if !has_draft || meant_base.is_none() {
            return Self::default();
        }
        if base_revision.is_some() && base_revision != meant_base {
            return Self { displaced_by: base_revision, ..Self::default() };
        }
        Self { has_draft, base_revision, version, on_current_revision, ..Self::default() }
    }
}
