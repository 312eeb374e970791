//! Giving customers another revision. What is deployed is read just before the request, and again after it.

use api::{
    agents::{Deploy, DeployStatus},
    connectors::FailedConnectors,
    error::ApiError,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{Activity, LONGEST_DELAY, Shipping, by_agent::ByAgent};
use crate::stored::Stored;

/// What the dialog shows, and a click agrees to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeployPlan {
    /// `None` for an agent that was never deployed.
    pub from: Option<u32>,
    pub to: u32,
}

impl DeployPlan {
    pub fn is_rollback(self) -> bool {
        self.from > Some(self.to)
    }

    pub fn changes_nothing(self) -> bool {
        self.from == Some(self.to)
    }
}

/// What the API says is deployed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Live {
    pub revision: Option<u32>,
    /// `None` if the list could not be read.
    pub deploys: Option<Vec<Deploy>>,
}

impl Live {
    fn latest_deploy_at(&self) -> Option<Millis> {
        Some(self.deploys.as_ref()?.iter().map(|deploy| deploy.created_at).max().unwrap_or(Millis::MIN))
    }
}

/// A deploy that has left, and whose outcome is not known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentDeploy {
    pub plan: DeployPlan,
    sent_at: Millis,
    /// The time of the latest deploy before it, by the server's clock. `None` if the list could not be read.
    latest_before: Option<Millis>,
    /// `None` where the API accepted it.
    pub error: Option<ApiError>,
    /// Those that its answer named.
    pub connectors: FailedConnectors,
    /// Whether the last look could read which revision is deployed.
    pub was_looked_for: bool,
    /// The page no longer shows it. The Deploy dialog still does.
    pub is_dismissed: bool,
}

impl Stored for ByAgent<Vec<SentDeploy>> {
    const KEY: &'static str = "retake.lost-deploys";
}

impl SentDeploy {
    /// `None` while it is not known. `live` was read after the request, if it could be.
    fn outcome(&self, live: Option<&Live>, now: Millis) -> Option<DeployOutcome> {
        let record = live.and_then(|live| self.record_in(live));
        let recorded_connectors = record.map(Deploy::failed_connectors).filter(|failed| !failed.is_empty());
        let connectors = recorded_connectors.unwrap_or_else(|| self.connectors.clone());
        if live.is_some_and(|live| live.revision == Some(self.plan.to)) {
            return Some(DeployOutcome::Deployed(connectors));
        }
        if let Some(error) = self.error.clone().filter(|error| !error.may_have_taken_effect()) {
            return Some(DeployOutcome::Refused(error));
        }
        let Some(live) = live else {
            // It is not known whether a revision goes live when one of its connectors fails.
            return (self.error.is_none() && connectors.is_empty()).then_some(DeployOutcome::Deployed(connectors));
        };
        match record.map(|record| (record.status, record.failure_reason.clone())) {
            Some((DeployStatus::Failed, reason)) => Some(DeployOutcome::Failed { reason, connectors }),
            Some((DeployStatus::Success, _)) => Some(DeployOutcome::Replaced { by: live.revision }),
            _ => (now.saturating_sub(self.sent_at) >= LONGEST_DELAY).then_some(DeployOutcome::NeverArrived),
        }
    }

    fn record_in<'a>(&self, live: &'a Live) -> Option<&'a Deploy> {
        let before = self.latest_before?;
        let since = live.deploys.iter().flatten().filter(|deploy| deploy.created_at > before);
        since.filter(|deploy| deploy.target_revision == self.plan.to).max_by_key(|deploy| deploy.created_at)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeployOutcome {
    /// Nothing was sent, because this revision turned out to be deployed, and not the one that the dialog named.
    Overtaken(Option<u32>),
    /// Nothing was sent, because the click's read brought news of an earlier deploy.
    HeldBack,
    /// Nothing was sent.
    NoSuchRevision,
    /// Nothing was sent, or the API turned it down.
    Refused(ApiError),
    /// The platform recorded the deploy as failed.
    Failed {
        reason: Option<String>,
        connectors: FailedConnectors,
    },
    /// It is not deployed, long after its answer was lost.
    NeverArrived,
    /// It went through, and a later deploy has taken its place.
    Replaced {
        by: Option<u32>,
    },
    Deployed(FailedConnectors),
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeployReport {
    pub plan: DeployPlan,
    pub outcome: DeployOutcome,
}

impl DeployReport {
    pub fn is_deployed(&self) -> bool {
        matches!(self.outcome, DeployOutcome::Deployed(_))
    }

    pub fn is_all_well(&self) -> bool {
        matches!(&self.outcome, DeployOutcome::Deployed(failed) if failed.is_empty())
    }
}

/// How one agent's deploys stand.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deploying {
    pub activity: Option<Activity>,
    /// The outcomes that the operator has yet to see.
    pub reports: Vec<DeployReport>,
    /// The deploys whose outcome is not known. Only a read takes one off the list.
    pub lost: Vec<SentDeploy>,
    on_its_way: Option<SentDeploy>,
}

impl Shipping for Deploying {
    type Sent = SentDeploy;

    fn restored(stored: Vec<SentDeploy>) -> Self {
        let mut deploying = Self::default();
        stored.into_iter().for_each(|sent| deploying.lose(sent));
        deploying
    }

    fn to_store(&self) -> Vec<SentDeploy> {
        self.lost.iter().chain(&self.on_its_way).cloned().collect()
    }

    fn activity(&mut self) -> &mut Option<Activity> {
        &mut self.activity
    }
}

impl Deploying {
    pub fn report(&mut self, plan: DeployPlan, outcome: DeployOutcome) {
        self.reports.push(DeployReport { plan, outcome });
    }

    /// Says whether the request may leave, given the read just before it.
    pub fn clear_to_send(&mut self, plan: DeployPlan, live: &Live, now: Millis) -> bool {
        self.settle(Some(live), now);
        if self.reports.iter().any(|report| report.plan.to == plan.to && report.is_deployed()) {
            return false;
        }
        if self.reports.iter().any(|report| report.outcome != DeployOutcome::NeverArrived) {
            self.report(plan, DeployOutcome::HeldBack);
            return false;
        }
        if live.revision != plan.from {
            self.report(plan, DeployOutcome::Overtaken(live.revision));
            return false;
        }
        self.reports.clear();
        self.on_its_way = Some(SentDeploy {
            plan,
            sent_at: now,
            latest_before: live.latest_deploy_at(),
            error: Some(ApiError::Interrupted),
            connectors: FailedConnectors::default(),
            was_looked_for: false,
            is_dismissed: false,
        });
        true
    }

    /// `live` was read after the answer, if it could be.
    pub fn answered(&mut self, answer: Result<FailedConnectors, ApiError>, live: Option<&Live>, now: Millis) {
        let Some(sent) = self.on_its_way.take() else { return };
        let error = answer.as_ref().err().cloned();
        let sent = SentDeploy { error, connectors: answer.unwrap_or_default(), ..sent };
        match sent.outcome(live, now) {
            // A refusal says nothing about an earlier request for the same revision, which may still arrive.
            Some(refused @ DeployOutcome::Refused(_)) => self.report(sent.plan, refused),
            _ => {
                self.lose(sent);
                self.settle(live, now);
            }
        }
    }

    /// Takes in a look at what is deployed. `None` is a look that failed.
    pub fn settle(&mut self, live: Option<&Live>, now: Millis) {
        for sent in std::mem::take(&mut self.lost) {
            match sent.outcome(live, now) {
                Some(outcome) => self.report(sent.plan, outcome),
                None => self.lost.push(SentDeploy { was_looked_for: live.is_some(), ..sent }),
            }
        }
    }

    fn lose(&mut self, sent: SentDeploy) {
        self.lost.retain(|earlier| earlier.plan.to != sent.plan.to);
        self.lost.push(sent);
    }
}
