//! What a run is asked to play.

use api::{drafts::DraftIdentity, error::ApiError};
use model::cases::{Case, CaseResult, Trial, Versions};

use super::{Preflight, TrialRunner};

/// Which draft a runner plays beside the deployed revision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DraftChoice {
    /// The operator's, if there is one when a run starts.
    Meant,
    None,
    /// A run stops once the server has any other in its place.
    Exactly(DraftIdentity),
}

pub trait RunOrder: Clone + 'static {
    type Trial: Trial;

    /// Why it cannot start on what the agent has now.
    fn obstacle(&self, now: Versions) -> Option<Preflight>;

    /// It only reads.
    fn trials(
        self,
        runner: &TrialRunner<Self>,
        now: Versions,
    ) -> impl Future<Output = Result<Vec<Self::Trial>, ApiError>>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct CaseOrder {
    pub cases: Vec<Case>,
    pub attempts_each: u8,
    /// What the operator was told that the run would test.
    pub announced: Versions,
}

impl RunOrder for CaseOrder {
    type Trial = CaseResult;

    fn obstacle(&self, now: Versions) -> Option<Preflight> {
        (now.draft.is_some() && self.announced.draft.is_none()).then_some(Preflight::FoundDraft)
    }

    async fn trials(self, _: &TrialRunner<Self>, now: Versions) -> Result<Vec<CaseResult>, ApiError> {
        Ok(self.cases.into_iter().map(|case| CaseResult::new(case, self.attempts_each, now)).collect())
    }
}
