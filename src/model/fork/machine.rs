//! The machine's whole state, and what can be asked of it.

use std::collections::{BTreeMap, BTreeSet};

use api::{drafts::DraftVersion, ids::Id};

use super::{Anchor, Attempt, AttemptId, Fork, ForkId, Opening, Origin, Sides, Subject, TurnState};

pub const MOST_FORKS: usize = 10;

#[derive(Clone, Debug)]
pub struct Machine {
    pub workspace: Id,
    /// Names the tab that these forks belong to. A duplicated tab finds the same name in its copy of the storage.
    pub owner: String,
    pub(super) forks: Vec<Fork>,
    /// The fork that was last opened or chosen.
    pub(super) selected: Option<ForkId>,
    /// Those of the open forks, the unattended ones, and the discarded ones that are not yet cleaned up.
    pub(super) attempts: BTreeMap<AttemptId, Attempt>,
    /// The attempts with something under way. An event looks at no others, so finished ones cost it nothing.
    pub(super) awake: BTreeSet<AttemptId>,
    pub(super) last_id: u32,
    /// The conversations in which an attempt that is gone may have made a write.
    pub(super) written_topics: Vec<Id>,
    /// The tool of each write that a closed tab had left, and that has been rejected since.
    pub(super) adopted_writes: Vec<String>,
    pub(super) is_page_leaving: bool,
    pub(super) unshown: Changes,
    pub(super) unsaved: Changes,
    /// What did not fit into storage whole.
    pub(super) partly_saved: Changes,
    /// Whether the forks' key has been written. The attempts are found again only by way of it.
    pub(super) is_stored: bool,
}

/// The parts of the machine that have changed, so that only those are drawn or stored again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// Anything outside the attempts.
    pub forks: bool,
    /// Those that were added or forgotten count too.
    pub attempts: BTreeSet<AttemptId>,
}

impl Changes {
    pub fn add(&mut self, more: Self) {
        self.forks |= more.forks;
        self.attempts.extend(more.attempts);
    }

    pub fn is_empty(&self) -> bool {
        !self.forks && self.attempts.is_empty()
    }
}

/// Where a fork stands as a whole. The first that applies to any of its attempts is the fork's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForkStatus {
    Opening,
    Failed,
    Waiting { writes: usize, consults: usize },
    Running,
    Unknown,
    NothingSent,
    Finished { attempts: usize },
}

impl Machine {
    pub fn new(workspace: Id, owner: String) -> Self {
        Self {
            workspace,
            owner,
            forks: Vec::new(),
            selected: None,
            attempts: BTreeMap::new(),
            awake: BTreeSet::new(),
            last_id: 0,
            written_topics: Vec::new(),
            adopted_writes: Vec::new(),
            is_page_leaving: false,
            unshown: Changes::default(),
            unsaved: Changes::default(),
            partly_saved: Changes::default(),
            is_stored: false,
        }
    }

    /// What has changed since the last call.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.unshown)
    }

    /// Oldest first.
    pub fn forks(&self) -> &[Fork] {
        &self.forks
    }

    pub fn fork(&self, id: ForkId) -> Option<&Fork> {
        self.forks.iter().find(|fork| fork.id == id)
    }

    pub fn fork_at(&self, anchor: &Anchor) -> Option<&Fork> {
        self.forks.iter().find(|fork| fork.anchor.is_same_row(anchor))
    }

    pub fn selected(&self) -> Option<ForkId> {
        self.selected
    }

    /// A fork that failed to open makes way for the next, so it does not count.
    pub fn has_room_for(&self, anchor: &Anchor) -> bool {
        let open = self.forks.iter().filter(|fork| !matches!(fork.opening, Opening::Failed(_)));
        self.fork_at(anchor).is_some() || open.count() < MOST_FORKS
    }

    pub fn attempt(&self, id: AttemptId) -> Option<&Attempt> {
        self.attempts.get(&id)
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.attempts.values()
    }

    /// A fork's attempts, with the spare ones that no Send has used yet.
    pub(super) fn members(&self, fork: ForkId) -> impl DoubleEndedIterator<Item = &Attempt> + Clone {
        self.attempts.values().filter(move |attempt| attempt.origin == Origin::Fork(fork) && !attempt.is_discarded())
    }

    /// The attempts of a fork that Send has given a turn.
    pub fn attempts_of(&self, fork: ForkId) -> impl Iterator<Item = &Attempt> + Clone {
        self.members(fork).filter(|attempt| !attempt.turns.is_empty())
    }

    pub fn discarded(&self) -> impl Iterator<Item = &Attempt> {
        self.attempts().filter(|attempt| attempt.is_discarded())
    }

    /// The attempts of open forks that ran to their end on this very version of an agent's draft.
    pub fn tested_on(&self, agent: &Id, version: DraftVersion) -> Vec<&Attempt> {
        let mut found = Vec::new();
        for fork in self.forks.iter().filter(|fork| fork.anchor.agent == *agent) {
            found.extend(self.attempts_of(fork.id).filter(|attempt| {
                let has_ended = attempt.turns.first().is_some_and(|turn| turn.outcome().is_some());
                attempt.tested().draft() == Some(version) && has_ended && !fork.draft_changed_since(attempt)
            }));
        }
        found
    }

    /// Whether nothing is left to show or to watch.
    pub fn is_empty(&self) -> bool {
        self.forks.is_empty() && self.attempts.is_empty()
    }

    pub fn status(&self, fork: &Fork) -> ForkStatus {
        let attempts = self.attempts_of(fork.id);
        let open_gates = || attempts.clone().flat_map(Attempt::gates).filter(|gate| gate.is_open());
        let is_unknown = |attempt: &Attempt| matches!(attempt.turn_state(), Some(TurnState::Unknown(_)));
        match fork.opening {
            Opening::Forking => ForkStatus::Opening,
            Opening::Failed(_) => ForkStatus::Failed,
            _ if open_gates().next().is_some() => ForkStatus::Waiting {
                writes: open_gates().filter(|gate| gate.is_write()).count(),
                consults: open_gates().filter(|gate| !gate.is_write()).count(),
            },
            _ if attempts.clone().any(|attempt| attempt.is_unfinished() && !is_unknown(attempt)) => ForkStatus::Running,
            _ if attempts.clone().any(is_unknown) => ForkStatus::Unknown,
            _ => match attempts.filter(|attempt| attempt.live_turn().is_some()).count() {
                0 => ForkStatus::NothingSent,
                attempts => ForkStatus::Finished { attempts },
            },
        }
    }

    pub fn can_stop(&self, fork: ForkId) -> bool {
        self.attempts_of(fork).any(|attempt| attempt.is_unfinished() && !attempt.is_rejecting())
    }

    pub fn can_send(&self, id: ForkId) -> bool {
        let Some(fork) = self.fork(id) else { return false };
        matches!(fork.opening, Opening::Ready { .. })
            && !fork.text.trim().is_empty()
            && (fork.sides == Sides::Deployed || fork.draft().is_some())
            && !self.attempts_of(id).any(Attempt::is_busy)
    }

    /// Whether closing the tab now could leave a write in the approval queue that no notice has named.
    pub fn needs_the_tab(&self) -> bool {
        self.attempts().any(|attempt| attempt.may_hold_a_write() && !attempt.is_let_go())
    }

    /// Whether discarding would lose marks, typed text, or more than one replay, which a click brings back.
    pub fn has_work(&self, id: ForkId) -> bool {
        let Some((fork, words)) = self.fork(id).and_then(|fork| Some((fork, fork.customer_words()?))) else {
            return false;
        };
        let turns = || self.attempts_of(id).flat_map(|attempt| &attempt.turns);
        let has_input = |attempt: &Attempt| {
            let mut unsettled = attempt.gates().filter(|gate| !gate.is_settled());
            attempt.mark.is_some()
                || !attempt.follow_up.is_empty()
                || unsettled.any(|gate| matches!(&gate.subject, Subject::Consult { typed, .. } if !typed.is_empty()))
        };
        fork.text != words
            || !fork.checks.is_empty()
            || turns().count() > 1
            || turns().any(|turn| turn.text != words)
            || self.attempts_of(id).any(has_input)
            || self.may_have_written(id)
    }

    /// Whether a real write may have run in this fork. The fork is then the only record of that in Retake.
    pub fn may_have_written(&self, id: ForkId) -> bool {
        self.attempts_of(id).any(Attempt::may_have_written)
    }

    /// A sentence for each attempt of this conversation, other than `own`, that ran `tool` or may have made any write.
    /// Of `own`, only earlier turns count: the writes that one turn holds together are each meant.
    pub fn earlier_writes(&self, fork: ForkId, own: Option<AttemptId>, tool: Option<&str>) -> Vec<String> {
        let Some(topic) = self.fork(fork).map(|fork| &fork.anchor.topic) else { return Vec::new() };
        let mut in_open_fork = false;
        let mut in_earlier_fork = self.written_topics.contains(topic);
        let mut sentences = Vec::new();
        if own.and_then(|own| self.attempt(own)).zip(tool).is_some_and(|(own, tool)| own.ran_before_last_turn(tool)) {
            sentences.push("An earlier turn of this attempt already ran this tool.".into());
        }
        for other in self.attempts().filter(|other| other.anchor.topic == *topic && Some(other.id) != own) {
            if !other.may_have_written() {
                continue;
            }
            match other.origin {
                _ if other.is_discarded() => in_earlier_fork = true,
                Origin::Fork(id) if id == fork && tool.is_some_and(|tool| other.ran(tool)) => {
                    sentences.push(format!("{} already ran this tool.", other.name()));
                }
                Origin::Fork(id) if id == fork => sentences.push(format!("{} may have made a write.", other.name())),
                _ => in_open_fork = true,
            }
        }
        if in_open_fork {
            sentences.push("Another open fork of this conversation may have made a write.".into());
        }
        if in_earlier_fork {
            sentences.push("An earlier fork of this conversation may have made a write.".into());
        }
        sentences
    }
}

/// Every change goes through one of these, which note what has to be drawn, stored and scheduled.
impl Machine {
    pub(super) fn next_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }

    pub(super) fn note_forks_changed(&mut self) {
        self.unshown.forks = true;
        self.unsaved.forks = true;
    }

    pub(super) fn note_attempt_changed(&mut self, id: AttemptId) {
        self.unshown.attempts.insert(id);
        self.unsaved.attempts.insert(id);
        self.awake.insert(id);
    }

    pub(super) fn fork_mut(&mut self, id: ForkId) -> Option<&mut Fork> {
        self.note_forks_changed();
        self.forks.iter_mut().find(|fork| fork.id == id)
    }

    pub(super) fn attempt_mut(&mut self, id: AttemptId) -> Option<&mut Attempt> {
        if self.attempts.contains_key(&id) {
            self.note_attempt_changed(id);
        }
        self.attempts.get_mut(&id)
    }

    pub(super) fn change_attempt(&mut self, id: AttemptId, change: impl FnOnce(&mut Attempt)) {
        if let Some(attempt) = self.attempt_mut(id) {
            change(attempt);
        }
    }

    pub(super) fn change_attempts(&mut self, which: impl Fn(&Attempt) -> bool, mut change: impl FnMut(&mut Attempt)) {
        let ids: Vec<AttemptId> = self.attempts().filter(|attempt| which(attempt)).map(|attempt| attempt.id).collect();
        for id in ids {
            self.change_attempt(id, &mut change);
        }
    }

    pub(super) fn add_attempt(&mut self, origin: Origin, anchor: Anchor) -> AttemptId {
        let id = AttemptId(self.next_id());
        self.attempts.insert(id, Attempt::new(id, origin, anchor));
        self.note_attempt_changed(id);
        id
    }
}
