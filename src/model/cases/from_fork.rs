//! What a fork gives a case: examples for its checks, and its further turns.

use super::{Evidence, Example, ExampleRole, FurtherTurn, fork_checks::follows};
use crate::{
    actions::kinds::ToolKinds,
    fork::{Attempt, Mark, Turn},
};

impl Example {
    /// The attempt's answer to the last of `then`, or its first turn if that is empty. `None` unless the attempt was
    /// continued with those messages.
    pub fn of_attempt(attempt: &Attempt, then: &[FurtherTurn], kinds: &ToolKinds) -> Option<Self> {
        let turn = attempt.turns.get(then.len()).filter(|turn| turn.may_have_arrived() && follows(attempt, then))?;
        let role = if attempt.mark == Some(Mark::Good) { ExampleRole::LikedAttempt } else { ExampleRole::Attempt };
        Some(Self { name: attempt.name(), role, evidence: Evidence::new(turn.observed(), kinds) })
    }
}

impl FurtherTurn {
    /// The turns with which a fork is saved: those of an attempt that is marked good, or else of the one that was
    /// continued furthest. They keep the checks that `saved` has for them, and can be more than a case may have.
    pub fn of_fork<'a>(attempts: impl Iterator<Item = &'a Attempt>, saved: &[Self]) -> Vec<Self> {
        let continued = attempts.filter(|attempt| attempt.turns.len() > 1);
        let chosen = continued.max_by_key(|attempt| (attempt.mark == Some(Mark::Good), attempt.turns.len()));
        let Some(attempt) =
            chosen.filter(|attempt| saved.get(..attempt.turns.len() - 1).is_none_or(|start| !follows(attempt, start)))
        else {
            return saved.to_vec();
        };
        let turn = |(index, turn): (usize, &Turn)| {
            let same = saved.get(index).filter(|saved| saved.text.trim() == turn.text.trim());
            Self { text: turn.text.clone(), expect: same.map(|saved| saved.expect.clone()).unwrap_or_default() }
        };
        attempt.turns.iter().skip(1).enumerate().map(turn).collect()
    }
}
