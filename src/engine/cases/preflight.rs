//! What is read between the click and the first attempt: what the agent has now, and whether writes can be rejected.

use std::rc::Rc;

use api::error::ApiError;
use futures::future::join;
use model::cases::{Case, CostLimit, RunEvent, RunPlan, Versions};

use super::CaseRunner;
use crate::{
    drafts::read_versions,
    forks::ForkDriver,
    role::{AdminRole, read_admin_role},
};

#[derive(Clone, Debug, PartialEq)]
pub enum RunRequest {
    Start {
        cases: Vec<Case>,
        attempts_each: u8,
        /// What the operator was told that the run would test.
        announced: Versions,
        limit: CostLimit,
    },
    /// Plays what a halted run has left.
    GoOn(CostLimit),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Preflight {
    #[default]
    Idle,
    Reading,
    Failed(ApiError),
    /// A draft has appeared, so the run would cost twice what the screen said.
    FoundDraft,
    /// The token seems to lack the Admin role. Nothing is played before [`CaseRunner::go_ahead`].
    LacksAdminRole(RunRequest),
}

impl CaseRunner {
    /// It does nothing while a run is under way.
    pub fn request(&self, request: RunRequest, forks: ForkDriver) {
        self.sandboxes.replace(Some(Rc::new(forks)));
        self.prepare(request, false);
    }

    /// The operator accepts that a write may be left pending.
    pub fn go_ahead(&self) {
        if let Preflight::LacksAdminRole(request) = self.preflight.get() {
            self.prepare(request, true);
        }
    }

    fn prepare(&self, request: RunRequest, may_leave_pending: bool) {
        if self.is_busy() {
            return;
        }
        self.preflight.set(Preflight::Reading);
        let runner = self.clone();
        let reading = self.engine.spawn_held(async move {
            let outcome = runner.begin(request, may_leave_pending).await;
            runner.preflight.set(outcome.unwrap_or_else(Preflight::Failed));
        });
        self.reading.replace(Some(reading));
    }

    async fn begin(&self, request: RunRequest, may_leave_pending: bool) -> Result<Preflight, ApiError> {
        let (versions, role) = join(self.read_versions(), read_admin_role(self.engine.client(), &self.agent)).await;
        let versions = versions?;
        let event = match request {
            RunRequest::Start { announced, .. } if versions.draft.is_some() && announced.draft.is_none() => {
                return Ok(Preflight::FoundDraft);
            }
            request if role == AdminRole::SeemsMissing && !may_leave_pending => {
                return Ok(Preflight::LacksAdminRole(request));
            }
            RunRequest::Start { cases, attempts_each, limit, .. } => {
                RunEvent::Start(RunPlan { cases, attempts_each, versions, limit, now: self.engine.clock.now() })
            }
            RunRequest::GoOn(limit) => RunEvent::GoOn(versions, limit),
        };
        self.tool_lists.forget();
        self.dispatch(RunEvent::RoleInDoubt(role != AdminRole::Present));
        self.dispatch(event);
        Ok(Preflight::Idle)
    }

    pub(super) async fn read_versions(&self) -> Result<Versions, ApiError> {
        read_versions(self.engine.client(), &self.engine.tab, &self.agent).await
    }
}
