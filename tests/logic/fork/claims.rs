//! Whatever the panel claims has to be true on the server.

use api::{approvals::ApprovalStatus, ids::Id};
use model::fork::{Answer, Attempt, Gate, GateState, Leftover, Outcome, Setback, Step, Turn, TurnState};

use super::{server::ServerRun, world::World};

pub fn check_every_claim(world: &World) {
    for attempt in world.machine.attempts() {
        let session = world.session_of.get(&attempt.id);
        let session = world.server.sessions.iter().find(|other| Some(&other.id) == session);
        let runs = session.map_or([].as_slice(), |session| &session.runs);
        check_turns(attempt, runs);
        attempt.gates().for_each(|gate| check_gate(world, gate));
        for leftover in attempt.leftovers() {
            if let Leftover::Ran { request, was_approved: true, .. } = leftover {
                assert_eq!(decision(world, &request), Some(true), "a write is said to have run");
            }
        }
        assert!(!attempt.ran("crm.refund") || world.server.writes > 0, "the tool is said to have run");
    }
}

fn check_turns(attempt: &Attempt, runs: &[ServerRun]) {
    if attempt.turns.first().is_some_and(|turn| turn.state_label() == "Not sent") {
        assert!(runs.is_empty(), "a turn that is said not to be sent has run");
    }
    for step in attempt.turns.iter().flat_map(Turn::steps) {
        match step {
            Step::Reply(text) => assert!(["One moment", "Done"].contains(&text.as_str()), "{text:?} is no reply"),
            Step::Recovered(text) => assert!(["One moment", "Done", "Mail"].contains(&text.as_str()), "{text:?}"),
            Step::Blocked { text, .. } => assert_eq!(text, "Mail"),
            _ => {}
        }
    }
    // A turn that says that another run's frames may be mixed with its own claims no end of its own.
    let Some(turn) = attempt.turns.last().filter(|turn| !turn.may_overlap) else { return };
    let TurnState::Ended(outcome) = turn.state() else { return };
    let ended = runs.last().and_then(|run| run.ended.clone()).expect("a turn that is said to have ended is going");
    match outcome {
        Outcome::Replied => assert!(ended == Outcome::Replied || turn.has_recovered_reply()),
        // Nothing shows the replies of a discarded attempt, so they need not be read.
        Outcome::Silent => assert!(ended == Outcome::Silent || attempt.is_discarded()),
        Outcome::Failed | Outcome::NeverRan { .. } => assert_eq!(ended, Outcome::Failed),
        Outcome::Cancelled => panic!("no run is cancelled here"),
    }
    if turn.gap.is_none() && ended == Outcome::Replied {
        assert_eq!(turn.replies().last(), Some("Done"), "a reply is missing, and nothing says so");
    }
}

fn decision(world: &World, request: &Id) -> Option<bool> {
    let approval = world.server.approval(request).unwrap();
    (approval.status == ApprovalStatus::Responded).then(|| approval.decision.as_deref() == Some("APPROVED"))
}

fn check_gate(world: &World, gate: &Gate) {
    let advice = world.server.advice.iter().find(|(id, _)| *id == gate.id);
    match (gate.state(), gate.is_write()) {
        (GateState::Answered(answer), true) => {
            assert_eq!(decision(world, &gate.id), Some(*answer == Answer::Approve), "{gate:?}");
        }
        (GateState::Answered(answer), false) => {
            assert_eq!(advice.map(|(_, text)| text.is_none()), Some(*answer == Answer::Reject), "{gate:?}");
        }
        (GateState::Lapsed(_), true) => assert!(world.server.pending().iter().all(|other| other.id != gate.id)),
        (GateState::Open(Some(Setback::NotTaken(error))), _) => {
            assert!(!world.was_answer_taken(&gate.id), "an answer that got {error:?} is said not to be taken");
        }
        _ => {}
    }
}
