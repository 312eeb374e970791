//! What drafts, publishing and deploys keep in the tab, so that a reload or an expired token loses none of it.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use api::ids::Id;
use model::{
    authoring::{
        by_agent::ByAgent,
        editor::Edit,
        tested::{Test, TestLog},
        unsaved::UnsavedPrompts,
    },
    stored::Stored,
};

use crate::{Engine, watched::Watched};

/// There is one for a connection. Its clones are the same store.
#[derive(Clone)]
pub struct AuthoringStore {
    pub(crate) engine: Engine,
    pub tests: Watched<TestLog>,
    unsaved: Rc<RefCell<UnsavedPrompts>>,
    is_closed: Rc<Cell<bool>>,
}

impl AuthoringStore {
    pub fn open(engine: Engine) -> Self {
        Self {
            tests: Watched::new(engine.tab.read().unwrap_or_default()),
            unsaved: Rc::new(RefCell::new(engine.tab.read().unwrap_or_default())),
            is_closed: Rc::default(),
            engine,
        }
    }

    /// After this, work that is still under way stores nothing.
    pub fn close(&self) {
        self.is_closed.set(true);
        self.unsaved.take();
    }

    pub fn has_unsaved_text(&self) -> bool {
        !self.unsaved.borrow().is_empty()
    }

    pub fn has_unsaved_text_for(&self, agent: &Id) -> bool {
        self.unsaved.borrow().get(self.engine.workspace(), agent).is_some()
    }

    pub fn record_test(&self, agent: &Id, test: Test) {
        let mut tests = self.tests.get();
        tests.record(self.engine.workspace(), agent, test);
        if tests != *self.tests.read() {
            self.store(&tests, false);
            self.tests.set(tests);
        }
    }

    pub(crate) fn unsaved_text(&self, agent: &Id) -> Option<Edit> {
        self.unsaved.borrow().get(self.engine.workspace(), agent).cloned()
    }

    pub(crate) fn keep_unsaved_text(&self, agent: &Id, edit: Option<&Edit>) {
        let workspace = self.engine.workspace();
        if self.is_closed.get() || self.unsaved.borrow().get(workspace, agent) == edit {
            return;
        }
        self.unsaved.borrow_mut().set(workspace, agent, edit.cloned());
        let unsaved = self.unsaved.borrow();
        self.store(&*unsaved, unsaved.is_empty());
    }

    pub(crate) fn load<T>(&self, agent: &Id) -> Option<T>
    where
        ByAgent<T>: Stored,
    {
        self.engine.tab.read::<ByAgent<T>>()?.take(self.engine.workspace(), agent)
    }

    pub(crate) fn keep<T>(&self, agent: &Id, value: Option<T>)
    where
        ByAgent<T>: Stored,
    {
        let mut all: ByAgent<T> = self.engine.tab.read().unwrap_or_default();
        all.set(self.engine.workspace(), agent, value);
        self.store(&all, all.is_empty());
    }

    fn store<T: Stored>(&self, data: &T, is_empty: bool) {
        if self.is_closed.get() {
            return;
        }
        if is_empty {
            self.engine.tab.remove::<T>();
        } else {
            self.engine.tab.write(data);
        }
    }
}
