//! Each agent's draft with its unsaved text, and the writes that change what customers get.

mod access;
mod deploying;
mod draft;
mod finding;
pub(crate) mod kept;
mod publishing;
mod writing;

use std::collections::HashMap;

pub use access::{Access, use_access};
use api::ids::Id;
pub use deploying::Deployer;
pub use draft::{Draft, use_draft};
use leptos::prelude::*;
use model::authoring::{deploy::Deploying, publish::Publishing, tested::TestLog, unsaved::UnsavedPrompts};
use platform::{
    lasting::{Lasting, LastingSignal},
    page::on_window,
};
pub use publishing::Publisher;
pub use writing::Discarded;

use crate::{
    mutation::Mutation,
    session::{Service, Session},
    storage::{Area, Storage, use_storage},
};

/// What the drafts of one session share.
#[derive(Clone, Copy)]
struct Drafts {
    session: Session,
    owner: StoredValue<WeakOwner>,
    by_agent: StoredValue<HashMap<Id, Draft>>,
    /// These outlive their dialogs, so closing one neither hides an outcome nor allows a second request.
    publishes: StoredValue<HashMap<Id, Mutation<Publishing>>>,
    deploys: StoredValue<HashMap<Id, Mutation<Deploying>>>,
    unsaved: StoredValue<UnsavedPrompts>,
    tests: LastingSignal<TestLog>,
    /// `None` after Disconnect, when nothing more is stored.
    storage: StoredValue<Option<Storage>>,
}

impl Drafts {
    fn of(session: Session) -> Self {
        session.service(|| Self::open(session))
    }

    /// The agent's entry in `map`. One that is made now lasts as long as the session.
    fn entry<T: Copy + Send + Sync + 'static>(
        self,
        map: StoredValue<HashMap<Id, T>>,
        agent: &Id,
        make: impl FnOnce() -> T,
    ) -> T {
        let owner = self.owner.read_value().upgrade().unwrap_or_default();
        *map.write_value().entry(agent.clone()).or_insert_with(|| owner.with(make))
    }

    fn open(session: Session) -> Self {
        let storage = use_storage();
        let drafts = Self {
            session,
            owner: StoredValue::new(Owner::current().unwrap_or_default().downgrade()),
            by_agent: StoredValue::default(),
            publishes: StoredValue::default(),
            deploys: StoredValue::default(),
            unsaved: StoredValue::new(storage.read(Area::Tab).unwrap_or_default()),
            tests: Lasting::new(storage.read(Area::Tab).unwrap_or_default()),
            storage: StoredValue::new(Some(storage)),
        };
        // A reload keeps the text, but closing the tab would not, and the page cannot tell the two apart.
        on_window("beforeunload", move |event| {
            if !drafts.unsaved.read_value().is_empty() {
                event.prevent_default();
            }
        });
        drafts
    }

    fn store_unsaved(self) {
        let Some(storage) = self.storage.get_value() else { return };
        let unsaved = self.unsaved.read_value();
        if unsaved.is_empty() {
            storage.remove::<UnsavedPrompts>(Area::Tab);
        } else {
            storage.write(Area::Tab, &*unsaved);
        }
    }

    fn change_tests(self, change: impl FnOnce(&mut TestLog)) {
        let Some(mut tests) = self.tests.try_get_untracked() else { return };
        change(&mut tests);
        if tests == *self.tests.read_untracked() {
            return;
        }
        if let Some(storage) = self.storage.get_value() {
            storage.write(Area::Tab, &tests);
        }
        self.tests.set(tests);
    }
}

impl Service for Drafts {
    /// Text that could be stored is spoken for by [`kept::Kept`].
    fn loss_on_disconnect(&self) -> Option<String> {
        (!self.unsaved.read_value().is_empty() && !kept::has_unsaved_text()).then(|| kept::LOSS.into())
    }

    fn recover(&self) {}

    fn end(&self) {
        self.storage.set_value(None);
        self.unsaved.set_value(UnsavedPrompts::default());
    }

    fn is_idle(&self) -> bool {
        true
    }
}
