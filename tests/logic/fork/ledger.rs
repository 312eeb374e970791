//! What the operator has allowed, counted apart from the machine. Every command of every test is checked against it.

use std::collections::{HashMap, HashSet};

use api::{error::ApiError, ids::Id};
use model::fork::{Answer, AttemptId, Click, Command, Machine, Phase, Response};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Post {
    Left,
    /// It never left, or the API itself answered with an error.
    Failed,
    AskedAgain,
}

#[derive(Default)]
pub struct Ledger {
    posts: HashMap<(AttemptId, usize), Post>,
    /// The attempts that a click has given a turn, with whether it may run unheld.
    turns: HashMap<AttemptId, bool>,
    confirmed_unheld: bool,
    approvals: HashSet<Id>,
    closed: HashSet<Id>,
}

pub fn queued(machine: &Machine) -> Vec<AttemptId> {
    machine.results().filter(|attempt| attempt.phase() == Some(&Phase::Queued)).map(|attempt| attempt.id).collect()
}

impl Ledger {
    /// `newly_queued` are the attempts that this click gave a turn, and `runs` is what Send said it would start.
    pub fn click(&mut self, click: &Click, newly_queued: &[AttemptId], runs: usize) {
        match click {
            Click::Send => assert!([0, runs].contains(&newly_queued.len()), "Send started another number of runs"),
            Click::Retry(id) | Click::SendFollowUp(id) => assert!(newly_queued.iter().all(|other| other == id)),
            _ => assert_eq!(newly_queued, [], "{click:?} started a run"),
        }
        match click {
            Click::ConfirmUnheld => self.confirmed_unheld = true,
            Click::HoldWrites => self.confirmed_unheld = false,
            Click::Answer { hold, answer: Answer::Approve, .. } => drop(self.approvals.insert(hold.clone())),
            Click::Stop | Click::Discard => (self.turns, self.approvals) = Default::default(),
            _ => {}
        }
        for id in newly_queued {
            self.turns.insert(*id, std::mem::take(&mut self.confirmed_unheld) && newly_queued.len() == 1);
            let failed = self.posts.iter_mut().filter(|((attempt, _), post)| attempt == id && **post == Post::Failed);
            failed.for_each(|(_, post)| *post = Post::AskedAgain);
        }
    }

    pub fn response(&mut self, attempt: AttemptId, response: &Response) {
        if let Response::Posted { turn, result: Err(error) } = response
            && (*error == ApiError::Offline || error.status().is_some_and(|status| !matches!(status, 502 | 504)))
        {
            self.posts.insert((attempt, *turn), Post::Failed);
        }
    }

    /// No click counts past a reload.
    pub fn reload(&mut self) {
        (self.turns, self.approvals, self.confirmed_unheld) = Default::default();
    }

    pub fn command(&mut self, command: &Command) {
        match command {
            Command::PostTurn { attempt, turn, request, session } => {
                let may_run_unheld = self.turns.remove(attempt).expect("a turn left without its own click");
                assert!(request.hold_writes || may_run_unheld, "a turn left unheld without its own confirmation");
                let before = self.posts.insert((*attempt, *turn), Post::Left);
                assert!(matches!(before, None | Some(Post::AskedAgain)), "a turn was sent twice");
                assert!(!self.closed.contains(session), "a turn went to a closed sandbox");
            }
            Command::Respond { request, approve, .. } => {
                assert_ne!(request.as_str(), "live", "production's write was answered");
                assert!(!approve || self.approvals.remove(request), "a write was approved without its own click");
            }
            Command::CloseSandbox { session } => assert!(self.closed.insert(session.clone()), "closed twice"),
            _ => {}
        }
    }
}
