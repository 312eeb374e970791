//! Between cases and the fork engine: what it is asked to play, and what its results mean.

use api::{drafts::DraftVersion, error::ApiError, ids::Id};

use super::{Case, Evidence, Halt, PendingWrite, Played, Versions};
use crate::{
    actions::kinds::ToolKinds,
    fork::{Anchor, Problem, Side, Tested, Unattended, UnattendedResult},
};

impl Case {
    pub fn attempt(&self, agent: Id, side: Side, versions: Versions) -> Unattended {
        Unattended {
            anchor: Anchor { agent, topic: self.topic.clone(), message: self.message, linked_run: None },
            text: self.text.clone(),
            then: self.then.iter().map(|turn| turn.text.clone()).collect(),
            side,
            draft: versions.draft,
        }
    }
}

impl Played {
    pub fn new(side: Side, result: UnattendedResult, kinds: &ToolKinds) -> Self {
        let UnattendedResult { earlier, observed, problem, .. } = result;
        // A version only moves on, so the latest that was read shows any change since the first turn.
        let tested =
            earlier.iter().chain([&observed]).map(|turn| turn.tested).rfind(|tested| *tested != Tested::default());
        let last = Evidence::new(observed, kinds);
        let last = match problem {
            None => last,
            Some(Problem::Stopped) => return Self::Halted(Halt::Stop),
            Some(Problem::OverBudget(reason)) => return Self::Halted(Halt::OverBudget(reason)),
            Some(Problem::NotRejected { tool, request, error }) => {
                let write = PendingWrite { tool, request: request.to_string(), error };
                return Self::Halted(Halt::NotRejected(vec![write]));
            }
            Some(Problem::MessageGone) => return Self::Unplayable("Its message is gone: the API answered 404.".into()),
            Some(Problem::MayHaveStarted(error)) => {
                let why = format!("The turn may or may not have started, so it was not sent again. {}", error.cause());
                Evidence { outcome: None, reason: Some(why), ..last }
            }
            Some(Problem::Request(error)) => {
                if let Some(end) = Self::ended_by(&error, earlier.is_empty()) {
                    return end;
                }
                let Evidence { outcome, reason, .. } =
                    Evidence::never_ran(&format!("A request failed. {}", error.cause()));
                Evidence { outcome, reason, ..last }
            }
        };
        let turns = earlier.into_iter().map(|turn| Evidence::new(turn, kinds)).chain([last]).collect();
        Self::Done { turns, ran_on: ran_on(side, tested.unwrap_or_default()) }
    }

    /// `None` for a failure that costs only this attempt. A rate limit gets as far as the first turn only once the run
    /// has given up waiting for it.
    fn ended_by(error: &ApiError, is_first_turn: bool) -> Option<Self> {
        match (error, error.status()) {
            (ApiError::NotTheDraft, _) => Some(Self::Halted(Halt::OtherDraft)),
            (ApiError::Offline, _) | (_, Some(401 | 403)) => Some(Self::Halted(Halt::Refused(error.clone()))),
            (_, Some(429)) if is_first_turn => Some(Self::Halted(Halt::Refused(error.clone()))),
            (_, Some(400)) => Some(Self::Unplayable(error.cause())),
            _ => None,
        }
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
