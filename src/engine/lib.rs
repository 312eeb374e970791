//! Work that takes several requests and needs no browser. It drives the machines of `model`, and shows how they stand
//! through [`watched::Watched`] values.

pub mod authoring_store;
pub mod backtest;
pub mod behaviour;
pub mod cases;
mod connections;
pub mod deploying;
pub mod drafts;
pub mod forks;
pub mod health;
pub mod lists;
pub mod locate;
pub mod locks;
pub mod original;
pub mod publishing;
pub mod reader;
pub mod review_item;
pub mod review_marks;
mod revisions;
pub mod role;
pub mod shipping;
pub mod storage;
pub mod test_records;
pub mod tools;
pub mod turns;
pub mod watched;

use std::rc::Rc;

use api::{client::Client, clock::Clock, ids::Id, writer::Writer};
use futures::{
    FutureExt,
    future::{LocalBoxFuture, RemoteHandle},
};

use crate::{locks::Locks, reader::Reader, storage::Storage};

/// Starts a task on the current thread. The task must not run before the call has returned.
pub type Spawn = Rc<dyn Fn(LocalBoxFuture<'static, ()>)>;

/// All that the work is given. A browser's tab is one such setting, and a test is another.
#[derive(Clone)]
pub struct Engine {
    pub writer: Writer,
    /// For reads that come in numbers. All of a session's work shares it, since the rate limit is the caller's.
    pub reader: Reader,
    pub clock: Rc<dyn Clock>,
    /// It survives a reload, and ends with the tab.
    pub tab: Storage,
    /// It outlasts the tab, and other tabs use it too. No customer's text goes there unless the operator saves it.
    pub device: Storage,
    pub locks: Rc<dyn Locks>,
    pub spawner: Spawn,
}

impl Engine {
    pub fn client(&self) -> &Client {
        self.writer.client()
    }

    pub fn workspace(&self) -> &Id {
        self.client().workspace()
    }

    pub fn spawn(&self, work: impl Future<Output = ()> + 'static) {
        (self.spawner)(work.boxed_local());
    }

    /// Like [`Self::spawn`], but the work ends when the handle is dropped.
    pub(crate) fn spawn_held(&self, work: impl Future<Output = ()> + 'static) -> RemoteHandle<()> {
        let (work, handle) = work.boxed_local().remote_handle();
        self.spawn(work);
        handle
    }
}
