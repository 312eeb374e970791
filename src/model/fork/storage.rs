//! The machine in the tab's storage. The forks have one key and each attempt has its own, so that a change stores only
//! what it touched.

use std::borrow::Cow;

use api::{ids::Id, wire::Millis};
use serde::{Deserialize, Serialize};

use super::{Attempt, AttemptId, Changes, Fork, ForkId, Machine, Opening, Step, Subject, Turn, migration};
use crate::stored::{self, Migration, Store, Stored, Unreadable};

pub const STORAGE_KEY: &str = "retake.fork";
/// When storage is full, a text of more bytes than this is not kept whole.
const LONGEST_KEPT_TEXT: usize = 1_000;

#[derive(Serialize, Deserialize)]
struct StoredForks<'a> {
    workspace: Id,
    owner: String,
    forks: Cow<'a, [Fork]>,
    selected: Option<ForkId>,
    written_topics: Vec<Id>,
    /// Version 1 kept the attempts here. They move to their own keys at the first save.
    #[serde(default, skip_serializing)]
    attempts: Vec<Attempt>,
}

impl Stored for StoredForks<'_> {
    const KEY: &'static str = STORAGE_KEY;
    /// Version 3 adds optional facts about the draft, and version 4 more kinds of check and a case's further turns.
    const MIGRATIONS: &'static [Migration] = &[migration::to_version_2, Some, Some];
}

#[derive(Serialize, Deserialize)]
struct StoredAttempt<'a>(Cow<'a, Attempt>);

impl Stored for StoredAttempt<'_> {
    /// The attempt's number follows.
    const KEY: &'static str = "retake.fork.attempt.";
    /// Version 2 only adds values: the digest of the draft that a turn ran on, and attempts adopted from a closed tab.
    /// Version 3 marks the writes that followed another.
    const MIGRATIONS: &'static [Migration] = &[Some, Some];
}

fn key_of(id: AttemptId) -> String {
    format!("{}{}", StoredAttempt::KEY, id.0)
}

/// Names the tab whose forks are stored. It reads nothing else, so the first download can call it.
pub fn stored_owner(store: &dyn Store) -> Option<String> {
    let stored = api::json::parse(store.get(STORAGE_KEY)?.as_bytes()).ok()?;
    Some(stored.get("data")?.get("owner")?.as_str()?.to_owned())
}

pub fn forget_stored(store: &dyn Store) {
    store.delete(STORAGE_KEY);
    store.delete_all(StoredAttempt::KEY);
}

fn write<T: Stored>(store: &dyn Store, key: &str, data: &T) -> bool {
    stored::encode(data).is_some_and(|text| store.set(key, &text))
}

impl Machine {
    /// `None` where nothing is stored for this workspace.
    pub fn load(store: &dyn Store, workspace: &Id, now: Millis) -> Result<Option<Self>, Unreadable> {
        let Some(text) = store.get(STORAGE_KEY) else { return Ok(None) };
        let stored: StoredForks<'_> = stored::decode(&text)?;
        if stored.workspace != *workspace {
            return Ok(None);
        }
        let mut attempts = stored.attempts;
        for text in store.keys(StoredAttempt::KEY).iter().filter_map(|key| store.get(key)) {
            match stored::decode::<StoredAttempt<'_>>(&text) {
                Ok(attempt) => attempts.push(attempt.0.into_owned()),
                Err(Unreadable::LaterVersion) => return Err(Unreadable::LaterVersion),
                // One damaged attempt must not cost the held writes of the others.
                Err(Unreadable::Damaged) => {}
            }
        }
        let mut machine = Self::new(stored.workspace, stored.owner);
        machine.forks = stored.forks.into_owned();
        machine.selected = stored.selected;
        machine.written_topics = stored.written_topics;
        machine.is_stored = true;
        machine.attempts = attempts.into_iter().map(|attempt| (attempt.id, attempt)).collect();
        let ids = machine.attempts.keys().map(|id| id.0).chain(machine.forks.iter().map(|fork| fork.id.0));
        machine.last_id = ids.max().unwrap_or(0);
        machine.restore(now);
        machine.note_forks_changed();
        Ok(Some(machine))
    }

    /// For a duplicated tab. The other tab may approve a write in any of these conversations, and this one would not
    /// hear of it. This machine notes that, and so does the empty one that it gives to work with meanwhile.
    pub fn leave_to_another_tab(&mut self, owner: String) -> Self {
        for attempt in self.attempts.values() {
            if !self.written_topics.contains(&attempt.anchor.topic) {
                self.written_topics.push(attempt.anchor.topic.clone());
            }
        }
        self.note_forks_changed();
        Self { written_topics: self.written_topics.clone(), ..Self::new(self.workspace.clone(), owner) }
    }

    pub fn has_unsaved_changes(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Stores what has changed, and says whether everything is stored whole.
    pub fn save(&mut self, store: &dyn Store) -> bool {
        let Changes { forks, mut attempts } = std::mem::take(&mut self.unsaved);
        if self.is_empty() && self.written_topics.is_empty() {
            forget_stored(store);
            self.partly_saved = Changes::default();
            self.is_stored = false;
            return true;
        }
        let mut has_essentials = true;
        if !self.is_stored {
            // What is there may belong to another workspace or another tab.
            forget_stored(store);
            attempts.extend(self.attempts.keys());
        }
        if forks || !self.is_stored {
            self.partly_saved.forks = !self.save_forks(store, Cow::Borrowed(&self.forks));
            has_essentials = !self.partly_saved.forks || self.save_essentials_of_forks(store);
            self.is_stored = has_essentials;
        }
        for id in attempts {
            self.partly_saved.attempts.remove(&id);
            let Some(attempt) = self.attempts.get(&id) else {
                store.delete(&key_of(id));
                continue;
            };
            if !write(store, &key_of(id), &StoredAttempt(Cow::Borrowed(attempt))) {
                // An older copy would make claims after a reload that are no longer true.
                store.delete(&key_of(id));
                has_essentials &= attempt.save_essentials(store) || !attempt.is_essential();
                self.partly_saved.attempts.insert(id);
            }
        }
        if !has_essentials {
            self.save_essentials_only(store);
        }
        self.partly_saved.is_empty()
    }

    fn save_forks(&self, store: &dyn Store, forks: Cow<'_, [Fork]>) -> bool {
        let workspace = self.workspace.clone();
        let owner = self.owner.clone();
        let selected = self.selected;
        let written_topics = self.written_topics.clone();
        write(store, STORAGE_KEY, &StoredForks { workspace, owner, forks, selected, written_topics, attempts: vec![] })
    }

    fn save_essentials_of_forks(&self, store: &dyn Store) -> bool {
        self.save_forks(store, self.forks.iter().map(Fork::essentials).collect())
    }

    /// Gives up everything that is not needed to find the held writes again, to make room for what is.
    fn save_essentials_only(&mut self, store: &dyn Store) {
        store.delete_all(StoredAttempt::KEY);
        self.is_stored = self.save_essentials_of_forks(store);
        let (essential, others): (Vec<_>, Vec<_>) = self.attempts().partition(|attempt| attempt.is_essential());
        for attempt in essential.into_iter().chain(others) {
            attempt.save_essentials(store);
        }
        self.partly_saved = Changes { forks: true, attempts: self.attempts.keys().copied().collect() };
    }
}

impl Fork {
    fn essentials(&self) -> Self {
        let mut fork = self.clone();
        fork.original.later_messages.clear();
        fork.original_is_lost |= fork.original.reply.take_if(|reply| reply.len() > LONGEST_KEPT_TEXT).is_some();
        // Part of a message must never be sent in the place of the whole.
        if let Opening::Ready { customer_words, .. } = &mut fork.opening
            && customer_words.len() > LONGEST_KEPT_TEXT
        {
            customer_words.clear();
        }
        if fork.text.len() > LONGEST_KEPT_TEXT {
            fork.text.clear();
        }
        fork
    }
}

impl Attempt {
    /// Whether losing it could leave a write pending, or let one be approved twice with no question.
    fn is_essential(&self) -> bool {
        self.may_hold_a_write() || self.may_have_written()
    }

    fn save_essentials(&self, store: &dyn Store) -> bool {
        let mut attempt = self.clone();
        if attempt.follow_up.len() > LONGEST_KEPT_TEXT {
            attempt.follow_up.clear();
        }
        // A turn that has not left is not sent after a reload, so a long one need not be kept.
        attempt.turns.retain(|turn| turn.may_have_arrived() || turn.text.len() <= LONGEST_KEPT_TEXT);
        attempt.turns.iter_mut().for_each(Turn::keep_essentials);
        write(store, &key_of(self.id), &StoredAttempt(Cow::Owned(attempt)))
    }
}

impl Turn {
    /// The messages and a write's arguments are read from the server again after a reload.
    fn keep_essentials(&mut self) {
        if self.steps.len() > self.gates.len() {
            self.steps.rearrange(|steps| steps.retain(|step| matches!(step, Step::Gate(_))));
            self.note_gap("Browser storage was full, so this turn was not kept whole.");
        }
        if self.text.len() > LONGEST_KEPT_TEXT {
            self.text.truncate(self.text.floor_char_boundary(LONGEST_KEPT_TEXT));
            self.text_is_cut = true;
        }
        for gate in &mut self.gates {
            if let Subject::Write { arguments, .. } = &mut gate.subject {
                *arguments = None;
            }
        }
    }
}
