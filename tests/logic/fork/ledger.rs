//! What the operator has allowed, counted apart from the machine. Every command of every test is checked against it.

use std::collections::{HashMap, HashSet};

use api::{error::ApiError, ids::Id};
use model::fork::{Answer, AttemptId, Click, Command, ForkId, Machine, Origin, Response, TurnState};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Post {
    Left,
    /// It never left, or the API itself answered with an error.
    Failed,
    AskedAgain,
}

#[derive(Default)]
pub struct Ledger {
    posts: HashMap<(Id, usize), Post>,
    sessions: HashMap<AttemptId, Id>,
    /// The attempts that a click has given a turn, with whether it may run unheld.
    turns: HashMap<AttemptId, bool>,
    /// The further messages that an unattended attempt was given.
    further: HashMap<AttemptId, Vec<String>>,
    confirmed_unheld: HashSet<ForkId>,
    approvals: HashSet<(AttemptId, Id)>,
    tickets: HashSet<u64>,
    closed: HashSet<Id>,
}

pub fn queued(machine: &Machine) -> Vec<AttemptId> {
    let queued = machine.attempts().filter(|attempt| matches!(attempt.turn_state(), Some(TurnState::Queued { .. })));
    queued.map(|attempt| attempt.id).collect()
}

impl Ledger {
    /// `newly_queued` are the attempts that this click gave a turn.
    pub fn click(&mut self, click: &Click, newly_queued: &[AttemptId], machine: &Machine) {
        let fork_of = |id: &AttemptId| match machine.attempt(*id)?.origin {
            Origin::Fork(fork) => Some(fork),
            Origin::Unattended { .. } | Origin::Adopted => None,
        };
        match click {
            Click::Send(fork) => {
                let runs = machine.fork(*fork).map_or(0, |fork| fork.runs());
                assert!([0, runs].contains(&newly_queued.len()), "Send started another number of runs");
            }
            Click::Play { .. } => assert_eq!(newly_queued.len(), 1),
            Click::Retry(id) | Click::SendFollowUp(id) => {
                assert!(newly_queued.iter().all(|other| other == id && fork_of(id).is_some()));
            }
            _ => assert_eq!(newly_queued, [], "{click:?} started a run"),
        }
        match click {
            Click::ConfirmUnheld(fork) => drop(self.confirmed_unheld.insert(*fork)),
            Click::HoldWrites(fork) => drop(self.confirmed_unheld.remove(fork)),
            Click::Play { ticket, attempt } => {
                self.tickets.insert(*ticket);
                self.further.insert(newly_queued[0], attempt.then.clone());
            }
            Click::StopUnattended => self.further.clear(),
            Click::Answer { attempt, gate, answer: Answer::Approve, .. } if fork_of(attempt).is_some() => {
                self.approvals.insert((*attempt, gate.clone()));
            }
            Click::Stop(fork) | Click::Discard(fork) => {
                self.turns.retain(|attempt, _| fork_of(attempt) != Some(*fork));
                self.approvals.retain(|(attempt, _)| fork_of(attempt) != Some(*fork));
            }
            Click::DiscardAll => (self.turns, self.further, self.approvals) = Default::default(),
            _ => {}
        }
        for id in newly_queued {
            let is_confirmed = fork_of(id).is_some_and(|fork| self.confirmed_unheld.remove(&fork));
            self.turns.insert(*id, is_confirmed && newly_queued.len() == 1);
            let own = self.posts.iter_mut().filter(|((session, _), _)| self.sessions.get(id) == Some(session));
            own.filter(|(_, post)| **post == Post::Failed).for_each(|(_, post)| *post = Post::AskedAgain);
        }
    }

    pub fn response(&mut self, attempt: AttemptId, response: &Response) {
        match response {
            Response::Posted { turn, result: Err(error) }
                if *error == ApiError::Offline || error.status().is_some_and(|status| !matches!(status, 502 | 504)) =>
            {
                self.posts.insert((self.sessions[&attempt].clone(), *turn), Post::Failed);
            }
            Response::Closed(Err(_)) => drop(self.closed.remove(&self.sessions[&attempt])),
            Response::Forked(Ok(sandbox)) => drop(self.sessions.insert(attempt, sandbox.session_id.clone())),
            _ => {}
        }
    }

    /// No click counts past a reload, and a close whose response was lost may be repeated.
    pub fn reload(&mut self) {
        (self.turns, self.further, self.approvals, self.confirmed_unheld, self.tickets, self.closed) =
            Default::default();
    }

    pub fn command(&mut self, command: &Command) {
        match command {
            Command::PostTurn { attempt, turn, request, session } => {
                let given = turn.checked_sub(1).and_then(|before| self.further.get(attempt)?.get(before));
                let is_given = given == Some(&request.text);
                let may_run_unheld = self
                    .turns
                    .remove(attempt)
                    .or(is_given.then_some(false))
                    .expect("a turn left without its own click");
                assert!(request.hold_writes || may_run_unheld, "a turn left unheld without its own confirmation");
                let before = self.posts.insert((session.clone(), *turn), Post::Left);
                assert!(matches!(before, None | Some(Post::AskedAgain)), "a turn was sent twice");
                assert!(!self.closed.contains(session), "a turn went to a closed sandbox");
            }
            Command::Respond { attempt, request, approve, .. } => {
                assert_ne!(request.as_str(), "live", "production's write was answered");
                let is_allowed = !approve || self.approvals.remove(&(*attempt, request.clone()));
                assert!(is_allowed, "a write was approved without its own click");
            }
            Command::CloseSandbox { session, .. } => assert!(self.closed.insert(session.clone()), "closed twice"),
            Command::Deliver { ticket, .. } => assert!(self.tickets.remove(ticket), "a result was given twice"),
            _ => {}
        }
    }
}
