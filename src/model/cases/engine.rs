//! Between cases and the fork engine: what it is asked to play, and what its results mean.

use api::{drafts::DraftVersion, error::ApiError, ids::Id};

use super::{Case, Ending, Evidence, Halt, PendingWrite, Played, Versions};
use crate::fork::{Anchor, Observed, Outcome, Problem, Side, Tested, Unattended, UnattendedResult};

impl Case {
    pub fn attempt(&self, agent: Id, side: Side) -> Unattended {
        let anchor = Anchor { agent, topic: self.topic.clone(), message: self.message, linked_run: None };
        Unattended { anchor, text: self.text.clone(), side }
    }
}

impl Evidence {
    pub fn new(sent: &str, observed: Observed) -> Self {
        let text = observed.reply().unwrap_or_default();
        let (reply, recovered) = if observed.replies_uncertain { (String::new(), text) } else { (text, String::new()) };
        let ending = match observed.outcome {
            Some(Outcome::Replied) => Ending::Replied,
            Some(Outcome::Silent) => Ending::Silent,
            Some(Outcome::Failed) => Ending::Failed(observed.failure),
            Some(Outcome::Cancelled) => Ending::Unknown("The run was cancelled before its end.".into()),
            Some(Outcome::NeverRan { reason }) => Ending::NeverRan(reason.unwrap_or("Fruxon rejected the run.".into())),
            None => Ending::Unknown("The turn's end was not seen.".into()),
        };
        let (was_refused, has_gap) = (observed.rejected_writes > 0, observed.may_lack_steps);
        let (tools, made_a_write) = (observed.tools, observed.writes_approved_elsewhere > 0);
        Self { sent: sent.to_owned(), reply, recovered, tools, was_refused, made_a_write, has_gap, ending }
    }
}

impl Played {
    pub fn new(side: Side, UnattendedResult { text, observed, problem }: UnattendedResult) -> Self {
        let ran_on = ran_on(side, observed.tested);
        let evidence = Evidence::new(&text, observed);
        match problem {
            None => Self::Done { evidence, ran_on },
            Some(Problem::Stopped) => Self::Halted(Halt::Stop),
            Some(Problem::OverBudget(reason)) => Self::Halted(Halt::OverBudget(reason)),
            Some(Problem::NotRejected { tool, request, error }) => {
                Self::Halted(Halt::NotRejected(vec![PendingWrite { tool, request: request.to_string(), error }]))
            }
            Some(Problem::MessageGone) => Self::Unplayable("Its message is gone: the API answered 404.".into()),
            Some(Problem::Request(error)) => Self::after_failure(error, evidence, ran_on),
        }
    }

    fn after_failure(error: ApiError, evidence: Evidence, ran_on: Versions) -> Self {
        if error == ApiError::Offline || matches!(error.status(), Some(401 | 403 | 429)) {
            return Self::Halted(Halt::Refused(error));
        }
        if error.status() == Some(400) {
            return Self::Unplayable(error.cause());
        }
        let ending = Ending::NeverRan(format!("A request failed. {}", error.cause()));
        Self::Done { evidence: Evidence { ending, ..evidence }, ran_on }
    }
}

fn ran_on(side: Side, Tested { revision, draft_version }: Tested) -> Versions {
    match side {
        Side::Deployed => Versions { deployed: revision, ..Versions::default() },
        Side::Draft => {
            let draft = revision.zip(draft_version).map(|(base, version)| DraftVersion { base, version });
            Versions { draft, ..Versions::default() }
        }
    }
}
