//! Checks on what really happened. A check that the mistake passes too would not have caught it.

use api::{outcome::Outcome, runs::RunStatus};
use itertools::Itertools;

use super::{Check, Deed, Evidence, Scores, Verdict, evidence::end_of_first_writes, findings};
use crate::{
    actions::kinds::{ToolKind, ToolKinds},
    cases::{Case, FurtherTurn},
    folding::fold,
    runs::trace::ToolUse,
};

impl Evidence {
    /// `calls` is `None` where the run's trace is not at hand, and `status` is `Unknown` where its record is not.
    pub fn of_original(
        sent: &str,
        reply: Option<&str>,
        status: RunStatus,
        calls: Option<&[ToolUse]>,
        kinds: &ToolKinds,
    ) -> Self {
        let outcome = match (status, reply) {
            (RunStatus::Failed, _) => Some(Outcome::Failed),
            (RunStatus::Completed | RunStatus::Unknown, Some(_)) => Some(Outcome::Replied),
            (RunStatus::Completed, None) => Some(Outcome::Silent),
            _ => None,
        };
        let deed = |(place, call): (usize, &ToolUse)| Deed {
            place,
            tool: call.name.clone(),
            kind: kinds.kind(&call.name),
            arguments: call.arguments.clone(),
        };
        let all = calls.unwrap_or_default();
        let deeds = all.iter().enumerate().map(deed).filter(|deed| deed.kind != ToolKind::Read).collect_vec();
        Self {
            sent: sent.to_owned(),
            reply: reply.unwrap_or_default().to_owned(),
            tools: all.iter().map(|call| call.name.clone()).collect(),
            first_writes_end: end_of_first_writes(&deeds),
            may_hide_a_write: deeds.iter().any(|deed| deed.kind == ToolKind::NotKnown),
            deeds,
            lacks_tools: calls.is_none(),
            reason: outcome.is_none().then(|| "It is not known how the original run ended.".into()),
            outcome,
            ..Self::default()
        }
    }
}

/// The real turn that answered the last of `then`, or the first if that is empty. `originals` are the real turns from
/// the case's first on. `None` where the real customer said something else.
pub fn original_after<'a>(originals: &'a [Evidence], then: &[FurtherTurn]) -> Option<&'a Evidence> {
    let went_that_way = originals.iter().skip(1).zip(then).all(|(real, turn)| fold(&real.sent) == fold(&turn.text));
    originals.get(then.len()).filter(|_| went_that_way)
}

impl Case {
    /// Whether it has checks, and the real conversation is known to pass them all.
    pub fn is_passed_by(&self, originals: &[Evidence], scores: &Scores) -> bool {
        let verdict = |(index, checks): (usize, &[Check])| {
            let original = original_after(originals, self.then.get(..index).unwrap_or_default());
            original.map_or(Verdict::Unknown, |original| Verdict::of(&findings(checks, original, scores)))
        };
        self.turns().enumerate().filter(|(_, checks)| !checks.is_empty()).map(verdict).max() == Some(Verdict::Pass)
    }
}
