//! Between cases and the fork engine: what it is asked to play, and what its results mean.

use api::{drafts::DraftVersion, error::ApiError, ids::Id};

use super::{Case, Evidence, Halt, PendingWrite, Played, Versions};
use crate::fork::{Anchor, Observed, Outcome, Problem, Side, Tested, Unattended, UnattendedResult};

impl Case {
    pub fn attempt(&self, agent: Id, side: Side, versions: Versions) -> Unattended {
        let anchor = Anchor { agent, topic: self.topic.clone(), message: self.message, linked_run: None };
        Unattended { anchor, text: self.text.clone(), side, draft_base: versions.draft.map(|draft| draft.base) }
    }
}

impl Evidence {
    pub fn new(sent: &str, observed: Observed) -> Self {
        let text = observed.reply().unwrap_or_default();
        let (reply, recovered) = if observed.replies_uncertain { (String::new(), text) } else { (text, String::new()) };
        let reason = match &observed.outcome {
            Some(Outcome::Replied | Outcome::Silent) => None,
            Some(Outcome::Failed) => observed.failure,
            Some(Outcome::Cancelled) => Some("The run was cancelled before its end.".into()),
            Some(Outcome::NeverRan { reason }) => Some(reason.clone().unwrap_or("Fruxon rejected the run.".into())),
            None => Some("The turn's end was not seen.".into()),
        };
        Self {
            sent: sent.to_owned(),
            reply,
            recovered,
            tools: observed.tools,
            was_refused: observed.rejected_writes > 0,
            made_a_write: observed.writes_approved_elsewhere > 0,
            has_gap: observed.may_lack_steps,
            outcome: observed.outcome,
            reason,
        }
    }
}

impl Played {
    pub fn new(side: Side, UnattendedResult { text, observed, problem, .. }: UnattendedResult) -> Self {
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
            Some(Problem::MayHaveStarted(error)) => {
                let why = format!("The turn may or may not have started, so it was not sent again. {}", error.cause());
                Self::Done { evidence: Evidence { outcome: None, reason: Some(why), ..evidence }, ran_on }
            }
            Some(Problem::Request(error)) => Self::after_failure(error, evidence, ran_on),
        }
    }

    fn after_failure(error: ApiError, evidence: Evidence, ran_on: Versions) -> Self {
        if error == ApiError::NotTheDraft {
            return Self::Halted(Halt::OtherDraft);
        }
        if error == ApiError::Offline || matches!(error.status(), Some(401 | 403 | 429)) {
            return Self::Halted(Halt::Refused(error));
        }
        if error.status() == Some(400) {
            return Self::Unplayable(error.cause());
        }
        let Evidence { outcome, reason, .. } = Evidence::never_ran(&format!("A request failed. {}", error.cause()));
        Self::Done { evidence: Evidence { outcome, reason, ..evidence }, ran_on }
    }
}

fn ran_on(side: Side, Tested { revision, draft_version, draft_digest }: Tested) -> Versions {
    match side {
        Side::Deployed => Versions { deployed: revision, ..Versions::default() },
        Side::Draft => {
            let draft = revision.zip(draft_version).map(|(base, version)| DraftVersion { base, version });
            Versions { draft, draft_digest, ..Versions::default() }
        }
    }
}
