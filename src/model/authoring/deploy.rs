//! Giving customers another revision. What is deployed is read just before the request, and again after it.

use api::{
    agents::{Deploy, DeployStatus},
    error::ApiError,
    wire::Millis,
};

/// What the dialog shows, and a click agrees to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    /// `None` for an agent that was never deployed.
    pub from: Option<u32>,
    pub to: u32,
}

impl Plan {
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
    pub fn latest_deploy_at(&self) -> Option<Millis> {
        Some(self.deploys.as_ref()?.iter().map(|deploy| deploy.created_at).max().unwrap_or(Millis::MIN))
    }
}

/// A deploy that has left.
#[derive(Clone, Debug, PartialEq)]
pub struct Sent {
    pub plan: Plan,
    /// The time of the latest deploy before it, by the server's clock. `None` if the list could not be read.
    pub latest_before: Option<Millis>,
    pub answer: Result<(), ApiError>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Deploying {
    #[default]
    Asking,
    Working,
    /// Nothing was sent, because this revision turned out to be deployed, and not the one that the dialog named.
    Overtaken(Option<u32>),
    /// Nothing was sent, or the API turned it down.
    Refused(ApiError),
    /// The platform recorded the deploy as failed, perhaps with a reason.
    Failed(Option<String>),
    /// It left, and the revision has not been seen to be deployed. `live` is `None` if that could not be read.
    Unknown {
        sent: Sent,
        live: Option<Live>,
    },
    Done,
}

impl Deploying {
    /// Why the request must not leave, given the read just before it.
    pub fn objection(plan: Plan, live: &Result<Live, ApiError>) -> Option<Self> {
        match live {
            Ok(live) if live.revision == plan.from => None,
            Ok(live) => Some(Self::Overtaken(live.revision)),
            Err(error) => Some(Self::Refused(error.clone())),
        }
    }

    /// `live` was read after the request.
    pub fn outcome(sent: Sent, live: Option<Live>) -> Self {
        if let Err(error) = &sent.answer
            && error.is_refusal()
        {
            return Self::Refused(error.clone());
        }
        let Some(seen) = &live else {
            return if sent.answer.is_ok() { Self::Done } else { Self::Unknown { sent, live } };
        };
        if seen.revision == Some(sent.plan.to) {
            return Self::Done;
        }
        let is_its_failure = |deploy: &&Deploy| {
            deploy.target_revision == sent.plan.to
                && deploy.status == DeployStatus::Failed
                && sent.latest_before.is_some_and(|before| deploy.created_at > before)
        };
        match seen.deploys.iter().flatten().find(is_its_failure) {
            Some(failure) => Self::Failed(failure.failure_reason.clone()),
            None => Self::Unknown { sent, live },
        }
    }

    pub fn can_send(&self) -> bool {
        !matches!(self, Self::Working | Self::Done)
    }
}
