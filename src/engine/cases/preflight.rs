//! What is read between the click and the first attempt: what the agent has now, and whether writes can be rejected.

use std::rc::Rc;

use api::error::ApiError;
use futures::future::join;
use model::cases::{CostLimit, RunEvent, RunPlan, Versions};

use super::{DraftChoice, RunOrder, TrialRunner};
use crate::{
    drafts::{finding::read_identity, read_versions},
    forks::ForkDriver,
    revisions::read_deployed,
    role::{AdminRole, read_admin_role},
};

#[derive(Clone, Debug, PartialEq)]
pub enum RunRequest<O> {
    Start(O, CostLimit),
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
    /// A backtest needs a draft.
    NoDraft,
    /// A backtest found no turn that can be replayed.
    NothingToPlay,
    /// The token seems to lack the Admin role. Nothing is played before [`TrialRunner::go_ahead`].
    LacksAdminRole,
}

impl<O: RunOrder> TrialRunner<O> {
    /// It does nothing while a run is under way.
    pub fn request(&self, request: RunRequest<O>, forks: ForkDriver) {
        self.sandboxes.replace(Some(Rc::new(forks)));
        self.prepare(request, false);
    }

    /// The operator accepts that a write may be left pending.
    pub fn go_ahead(&self) {
        if let Some(request) = self.questioned.take().filter(|_| self.preflight.get() == Preflight::LacksAdminRole) {
            self.prepare(request, true);
        }
    }

    fn prepare(&self, request: RunRequest<O>, may_leave_pending: bool) {
        if self.is_busy() {
            return;
        }
        self.trials_found.set(None);
        self.preflight.set(Preflight::Reading);
        let runner = self.clone();
        let reading = self.engine.spawn_held(async move {
            let outcome = runner.begin(request, may_leave_pending).await;
            runner.preflight.set(outcome.unwrap_or_else(Preflight::Failed));
        });
        self.reading.replace(Some(reading));
    }

    async fn begin(&self, request: RunRequest<O>, may_leave_pending: bool) -> Result<Preflight, ApiError> {
        let (versions, role) = join(self.read_versions(), read_admin_role(self.engine.client(), &self.agent)).await;
        let versions = match self.draft_choice.get() {
            DraftChoice::Exactly(draft) => Versions::new(versions?.deployed, Some(draft)),
            DraftChoice::Meant | DraftChoice::None => versions?,
        };
        if let RunRequest::Start(order, _) = &request
            && let Some(obstacle) = order.obstacle(versions)
        {
            return Ok(obstacle);
        }
        if role == AdminRole::SeemsMissing && !may_leave_pending {
            self.questioned.replace(Some(request));
            return Ok(Preflight::LacksAdminRole);
        }
        self.tool_lists.forget();
        let event = match request {
            RunRequest::Start(order, limit) => {
                let trials = order.trials(self, versions).await?;
                if trials.is_empty() {
                    return Ok(Preflight::NothingToPlay);
                }
                RunEvent::Start(RunPlan { trials, versions, limit, now: self.engine.clock.now() })
            }
            RunRequest::GoOn(limit) => RunEvent::GoOn(versions, limit),
        };
        self.dispatch(RunEvent::RoleInDoubt(role != AdminRole::Present));
        self.dispatch(event);
        Ok(Preflight::Idle)
    }

    pub(super) async fn read_versions(&self) -> Result<Versions, ApiError> {
        let client = self.engine.client();
        let draft = match self.draft_choice.get() {
            DraftChoice::Meant => return read_versions(client, &self.engine.tab, &self.agent).await,
            DraftChoice::None => None,
            DraftChoice::Exactly(draft) => read_identity(client, &self.agent, draft.version.base).await?,
        };
        Ok(Versions::new(read_deployed(client, &self.agent).await?, draft))
    }
}
