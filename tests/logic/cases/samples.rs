//! Cases, evidence and runs that the tests of cases share.

use api::{digest::Digest, drafts::DraftVersion, ids::MessageId};
use model::{
    cases::{
        Case, CaseResult, CaseRun, Check, CheckResult, CostLimit, Evidence, Played, RunCommand, RunEvent, RunPlan,
        Scores, Versions, findings,
    },
    fork::{Outcome, Side},
};

pub const WITH_DRAFT: Versions =
    Versions { deployed: Some(6), draft: Some(DraftVersion { base: 6, version: 3 }), draft_digest: Some(Digest(1)) };
pub const DEPLOYED_ONLY: Versions = Versions { draft: None, draft_digest: None, ..WITH_DRAFT };

/// A case that wants the word "right".
pub fn case(id: &str) -> Case {
    Case {
        id: id.into(),
        name: format!("Case {id}"),
        topic: "topic".into(),
        message: MessageId(1004),
        text: None,
        note: None,
        expect: vec![Check::ReplyContains("right".into())],
        then: Vec::new(),
    }
}

pub fn replied(reply: &str) -> Evidence {
    Evidence { sent: "Hello".into(), reply: reply.into(), ..ended(Outcome::Replied) }
}

pub fn ended(outcome: Outcome) -> Evidence {
    Evidence { outcome: Some(outcome), ..Evidence::default() }
}

/// A check as a file gives it.
pub fn check(json: serde_json::Value) -> Check {
    serde_json::from_value(json).unwrap()
}

pub fn result(check: &Check, evidence: &Evidence) -> CheckResult {
    findings(std::slice::from_ref(check), evidence, &Scores::default()).remove(0)
}

pub fn done(evidence: Evidence) -> Played {
    Played::Done { turns: vec![evidence], ran_on: WITH_DRAFT }
}

pub fn start(cases: &[Case], attempts_each: u8, versions: Versions) -> RunEvent {
    RunEvent::Start(RunPlan {
        trials: cases.iter().map(|case| CaseResult::new(case.clone(), attempts_each, versions)).collect(),
        versions,
        limit: CostLimit::default(),
        now: 1_780_000_000_000,
    })
}

/// Answers each attempt in the order in which it was started. It returns the commands that were no attempts.
pub fn play_out(run: &mut CaseRun, first: RunEvent, mut play: impl FnMut(&Case, Side) -> Played) -> Vec<RunCommand> {
    let mut waiting = std::collections::VecDeque::from(run.update(first));
    let mut others = Vec::new();
    while let Some(command) = waiting.pop_front() {
        match command {
            RunCommand::Play { ticket, case, side } => {
                waiting.extend(run.update(RunEvent::Played(ticket, play(&case, side))))
            }
            other => others.push(other),
        }
    }
    others
}

/// The two letters of a case's id say whether the deployed revision and the draft are right (`r`) or wrong (`w`).
pub fn by_its_id(case: &Case, side: Side) -> Played {
    let letter = case.id.as_str().as_bytes()[usize::from(side == Side::Draft)];
    done(replied(if letter == b'r' { "right" } else { "wrong" }))
}
