//! A note of each open sandbox, in the storage that outlasts the tab.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
};

use api::ids::Id;
use model::{
    fork::{AttemptId, Machine, SandboxNote},
    stored::storage_key,
};

use crate::{Engine, storage::Storage};

/// Whether any tab, open or closed, has a sandbox in this workspace. It goes by the keys alone.
pub fn has_open_sandboxes(device: &Storage, workspace: &Id) -> bool {
    !keys(device, workspace).is_empty()
}

fn keys(device: &Storage, workspace: &Id) -> Vec<String> {
    device.keys(&storage_key::<SandboxNote>(&[workspace]))
}

pub(super) struct Notes {
    engine: Engine,
    /// What this page last wrote for each of its attempts.
    written: RefCell<HashMap<AttemptId, SandboxNote>>,
}

impl Notes {
    pub fn new(engine: Engine) -> Self {
        Self { engine, written: RefCell::default() }
    }

    pub fn of_all_tabs(&self) -> Vec<SandboxNote> {
        let device = &self.engine.device;
        keys(device, self.engine.workspace()).iter().filter_map(|key| device.read_at(key)).collect()
    }

    /// Brings the notes of these attempts up to date.
    pub fn keep(&self, machine: &Machine, changed: &BTreeSet<AttemptId>) {
        let mut written = self.written.borrow_mut();
        for id in changed {
            let old = written.remove(id);
            let noted_at = old.as_ref().map_or_else(|| self.engine.clock.now(), |old| old.noted_at);
            let new = machine.attempt(*id).and_then(|attempt| attempt.note(&machine.owner, noted_at));
            // A note that did not fit is tried again at the attempt's next change.
            let kept = if old == new || self.replace(old.as_ref(), new.as_ref()) { new } else { old };
            written.extend(kept.map(|note| (*id, note)));
        }
    }

    /// Says whether the storage now has `new`.
    fn replace(&self, old: Option<&SandboxNote>, new: Option<&SandboxNote>) -> bool {
        let device = &self.engine.device;
        let key_of = |note: &SandboxNote| self.key_of(&note.sandbox.session_id);
        if let Some(gone) = old.map(key_of).filter(|key| Some(key) != new.map(key_of).as_ref()) {
            device.delete(&gone);
        }
        let is_saved = new.is_none_or(|new| device.write_at(&key_of(new), new));
        if !is_saved {
            device.note_failure();
        }
        is_saved
    }

    fn key_of(&self, session: &Id) -> String {
        storage_key::<SandboxNote>(&[self.engine.workspace(), session])
    }
}
