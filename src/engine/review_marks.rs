//! One agent's marks. Each has a key of its own in the device's store, so two tabs never overwrite each other's.

use std::{collections::HashMap, sync::Arc};

use api::ids::Id;
use model::{
    format::count,
    review::marks::{LONGEST_NOTE, MOST_MARKS, ReviewMark},
    stored::{self, Unreadable, storage_key},
};

use crate::{storage::Storage, watched::Watched};

/// By run.
pub type MarksByRun = HashMap<Id, Arc<ReviewMark>>;

#[derive(Clone)]
pub struct ReviewMarks {
    device: Storage,
    workspace: Id,
    agent: Id,
    pub all: Watched<MarksByRun>,
}

impl ReviewMarks {
    pub fn open(device: Storage, workspace: Id, agent: Id) -> Self {
        let marks = Self { device, workspace, agent, all: Watched::default() };
        marks.read_again();
        marks
    }

    /// Takes in what other tabs have marked.
    pub fn read_again(&self) {
        let keys = self.device.keys(&storage_key::<ReviewMark>(&[&self.workspace, &self.agent]));
        let marks = keys.iter().filter_map(|key| self.device.read_at::<ReviewMark>(key));
        self.all.set(marks.map(|mark| (mark.run.clone(), Arc::new(mark))).collect());
    }

    /// Adds or replaces a mark. One that is not stored is not shown either, so the turn stays in its queue.
    pub fn set(&self, mark: ReviewMark) -> Result<(), String> {
        let key = self.key_of(&mark.run);
        let stored = self.device.get(&key).map(|text| stored::decode::<ReviewMark>(&text));
        if matches!(stored, Some(Err(Unreadable::LaterVersion))) {
            return Err("A later release of Retake marked this turn. Reload to get that release.".into());
        }
        if mark.note.chars().count() > LONGEST_NOTE {
            return Err(format!("A note can have {} characters at most. Shorten it.", count(LONGEST_NOTE as u64)));
        }
        let make_room = "Export some under Reviewed, and then delete them.";
        if stored.is_none() && self.all.read().len() >= MOST_MARKS {
            return Err(format!("An agent can have {} marks at most. {make_room}", count(MOST_MARKS as u64)));
        }
        if !self.device.write_at(&key, &mark) {
            return Err(format!("This browser's storage is full or blocked, so it takes no more marks. {make_room}"));
        }
        self.all.update(|all| all.insert(mark.run.clone(), Arc::new(mark)));
        Ok(())
    }

    pub fn remove(&self, runs: &[Id]) {
        self.all.update(|all| {
            for run in runs.iter().filter(|run| all.remove(run).is_some()) {
                self.device.delete(&self.key_of(run));
            }
        });
    }

    fn key_of(&self, run: &Id) -> String {
        storage_key::<ReviewMark>(&[&self.workspace, &self.agent, run])
    }
}
