//! One agent's saved cases. Each has a key of its own in localStorage, so two tabs never overwrite each other's.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use api::{
    ids::{Id, MessageId},
    order::InOrder,
    wire::Millis,
};
use engine::locks::Locks;
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use model::{
    cases::{Case, Exported, Import, check_room, file},
    stored::{self, Unreadable, storage_key},
};
use platform::{
    clock::now,
    lasting::{Lasting, LastingSignal},
    locks::WebLocks,
    page::on_window,
    task::Latest,
    transfer::download,
};

use super::Bin;
use crate::storage;

/// Another tab's import changes a key for each case, and those are read in one go.
const SETTLE_MS: u32 = 100;

#[derive(Clone, Default, PartialEq)]
struct Shelf {
    cases: HashMap<Id, Arc<Case>>,
    /// Those that storage refused. They live in this page alone.
    unsaved: HashSet<Id>,
    /// Keys whose text is damaged, or from a later release. They are left as they are.
    unreadable: Vec<(String, Unreadable)>,
    exported_at: Option<Millis>,
}

#[derive(Clone, Copy)]
pub struct Library {
    workspace: StoredValue<Id>,
    agent: StoredValue<Id>,
    shelf: LastingSignal<Shelf>,
    pub bin: Bin,
}

impl Library {
    pub(super) fn open(workspace: &Id, agent: &Id) -> Self {
        let bin = Bin::open(workspace, agent);
        let workspace = StoredValue::new(workspace.clone());
        let agent = StoredValue::new(agent.clone());
        let library = Self { workspace, agent, shelf: Lasting::default(), bin };
        library.read_again();
        let settling = Latest::default();
        on_window("storage", move |_| {
            settling.run(async move {
                TimeoutFuture::new(SETTLE_MS).await;
                library.read_again();
            });
        });
        on_window("beforeunload", move |event| {
            if untrack(|| library.unsaved()) > 0 {
                event.prevent_default();
            }
        });
        library
    }

    /// In the order of their names.
    pub fn all(self) -> Vec<Arc<Case>> {
        self.shelf.read().cases.values().cloned().in_order_of(|case| (case.name.to_lowercase(), case.id.to_string()))
    }

    pub fn get(self, id: &Id) -> Option<Arc<Case>> {
        self.shelf.read().cases.get(id).cloned()
    }

    /// The case as it is stored at this moment, which another tab may just have changed.
    pub fn latest(self, id: &Id) -> Option<Arc<Case>> {
        self.read_again();
        untrack(|| self.get(id))
    }

    pub fn at_message(self, message: MessageId) -> Vec<Arc<Case>> {
        self.shelf.read().cases.values().filter(|case| case.message == message).cloned().collect()
    }

    pub fn unsaved(self) -> usize {
        self.shelf.read().unsaved.len()
    }

    pub fn unreadable(self, why: Unreadable) -> usize {
        self.shelf.read().unreadable.iter().filter(|(_, own)| *own == why).count()
    }

    pub fn exported_at(self) -> Option<Millis> {
        self.shelf.read().exported_at
    }

    /// Adds or replaces cases. It refuses all of them past the limit, and keeps in memory what storage refuses.
    pub fn save(self, cases: Vec<Case>) -> Result<(), String> {
        self.read_again();
        let known = self.shelf.read_untracked();
        check_room(known.cases.len() + cases.iter().filter(|case| !known.cases.contains_key(&case.id)).count())?;
        let replaced: HashSet<&Id> = cases.iter().map(|case| &case.id).collect();
        let others = known.cases.values().map(Arc::as_ref).filter(|case| !replaced.contains(&case.id));
        file::check_fit(&self.agent.read_value(), others.chain(&cases))?;
        drop(known);
        let mut shelf = self.shelf.write();
        shelf.unsaved.extend(cases.iter().map(|case| case.id.clone()));
        shelf.cases.extend(cases.into_iter().map(|case| (case.id.clone(), Arc::new(case))));
        self.store_unsaved(&mut shelf);
        Ok(())
    }

    pub fn plan_import(self, incoming: Vec<Case>) -> Result<Import, String> {
        self.read_again();
        Import::plan(self.shelf.read_untracked().cases.values().map(Arc::as_ref), incoming)
    }

    pub fn delete(self, cases: &[Arc<Case>]) {
        let mut shelf = self.shelf.write();
        for case in cases {
            if !self.is_from_later_release(&shelf, &case.id) {
                storage::device().delete(&self.key_of(&case.id));
            }
            shelf.cases.remove(&case.id);
            shelf.unsaved.remove(&case.id);
        }
        self.store_unsaved(&mut shelf);
        self.bin.change(|deletions| deletions.add(cases.iter().map(|case| Case::clone(case)).collect(), now()));
    }

    /// Brings the latest deletion back. A case that has come back meanwhile, as by an import, is the newer one.
    pub fn undo_deletion(self) -> Result<(), String> {
        self.read_again();
        let deleted = untrack(|| self.bin.latest()).unwrap_or_default();
        let mut missing = deleted.clone();
        missing.retain(|case| untrack(|| self.get(&case.id)).is_none());
        // The bin lets go first, since storage may have no room for both copies.
        self.bin.change(|deletions| deletions.remove(&deleted));
        self.save(missing).inspect_err(|_| self.bin.change(|deletions| deletions.add(deleted, now())))
    }

    /// Runs `change` while no other tab runs one. Two imports at once would each find room for their own cases.
    pub async fn alone(self, change: impl FnOnce()) {
        let lock = WebLocks.acquire(&self.export_key()).await;
        change();
        // What one tab stores reaches the others a moment later.
        spawn_local(async move {
            TimeoutFuture::new(SETTLE_MS).await;
            drop(lock);
        });
    }

    /// Says whether the download began.
    pub fn export(self) -> bool {
        self.read_again();
        let agent = self.agent.get_value();
        let text = file::write(&agent, self.shelf.read_untracked().cases.values().map(Arc::as_ref));
        if download(&format!("{agent}.cases.json"), "application/json", &text).is_err() {
            return false;
        }
        let exported = Exported { at: now() };
        if let Some(text) = stored::encode(&exported) {
            storage::device().set(&self.export_key(), &text);
        }
        self.shelf.write().exported_at = Some(exported.at);
        true
    }

    fn store_unsaved(self, shelf: &mut Shelf) {
        for id in std::mem::take(&mut shelf.unsaved) {
            let Some(text) = shelf.cases.get(&id).and_then(|case| stored::encode(case.as_ref())) else { continue };
            if self.is_from_later_release(shelf, &id) || !storage::device().set(&self.key_of(&id), &text) {
                shelf.unsaved.insert(id);
            }
        }
    }

    fn is_from_later_release(self, shelf: &Shelf, case: &Id) -> bool {
        shelf.unreadable.contains(&(self.key_of(case), Unreadable::LaterVersion))
    }

    /// Takes in what other tabs have saved or deleted.
    fn read_again(self) {
        let old = self.shelf.get_untracked();
        let exported =
            storage::device().get(&self.export_key()).and_then(|text| stored::decode::<Exported>(&text).ok());
        let mut new =
            Shelf { exported_at: exported.map(|exported| exported.at).max(old.exported_at), ..Shelf::default() };
        for key in
            storage::device().keys(&storage_key::<Case>(&[&self.workspace.read_value(), &self.agent.read_value()]))
        {
            match stored::decode::<Case>(&storage::device().get(&key).unwrap_or_default()) {
                Ok(case) => {
                    // An unchanged case keeps its address, by which a table knows its row.
                    let known = old.cases.get(&case.id).filter(|known| ***known == case).cloned();
                    new.cases.insert(case.id.clone(), known.unwrap_or_else(|| Arc::new(case)));
                }
                Err(why) => new.unreadable.push((key, why)),
            }
        }
        new.cases.extend(old.unsaved.iter().filter_map(|id| Some((id.clone(), old.cases.get(id)?.clone()))));
        new.unsaved.clone_from(&old.unsaved);
        if new != old {
            self.shelf.set(new);
        }
    }

    fn key_of(self, case: &Id) -> String {
        storage_key::<Case>(&[&self.workspace.read_value(), &self.agent.read_value(), case])
    }

    fn export_key(self) -> String {
        storage_key::<Exported>(&[&self.workspace.read_value(), &self.agent.read_value()])
    }
}
