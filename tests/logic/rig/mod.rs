//! A browser and a network for the engine, with simulated time. Everything runs on one thread, in a repeatable order.

pub mod clock;
pub mod demo;
pub mod http;
pub mod locks;
pub mod store;

use std::{cell::RefCell, rc::Rc};

use api::{
    clock::Clock,
    connection::Connection,
    transport::{Request, Transport},
    wire::Millis,
    writer::Writer,
};
use engine::{Engine, reader::Reader, storage::Storage};
use futures::{
    FutureExt,
    executor::{LocalPool, LocalSpawner},
    future::LocalBoxFuture,
    task::LocalSpawnExt,
};
use model::calendar::HOUR;

use self::{
    clock::FakeClock,
    http::{API_BASE, Answered, Asked, WORKSPACE},
    locks::FakeLocks,
    store::MemoryStore,
};

/// One device, whose tabs share a clock, a store and locks.
pub struct Rig {
    pub clock: Rc<FakeClock>,
    pub device: Rc<MemoryStore>,
    pub locks: Rc<FakeLocks>,
    /// Every request that any tab has sent, oldest first.
    pub requests: Rc<RefCell<Vec<Asked>>>,
    /// Runs the servers' own work, which goes on when a tab closes.
    pub spawner: LocalSpawner,
    pool: RefCell<LocalPool>,
}

/// One load of the page. Dropping it ends all its work at once, as closing or reloading a tab does.
pub struct Tab {
    pub engine: Engine,
    /// Give it to the next page for a reload, or a clone of it for a duplicated tab.
    pub store: Rc<MemoryStore>,
    tasks: Rc<RefCell<Option<Vec<futures::future::AbortHandle>>>>,
}

impl Drop for Tab {
    fn drop(&mut self) {
        self.tasks.take().into_iter().flatten().for_each(|task| task.abort());
    }
}

struct Network<S> {
    serve: S,
    requests: Rc<RefCell<Vec<Asked>>>,
}

impl<S: Fn(Asked) -> F, F: Future<Output = Answered> + 'static> Transport for Network<S> {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Answered> {
        let asked = Asked::of(request);
        self.requests.borrow_mut().push(asked.clone());
        (self.serve)(asked).boxed_local()
    }
}

impl Rig {
    pub fn new() -> Self {
        let pool = LocalPool::new();
        let clock = Rc::<FakeClock>::default();
        Self {
            locks: Rc::new(FakeLocks::new(clock.clone())),
            clock,
            device: Rc::default(),
            requests: Rc::default(),
            spawner: pool.spawner(),
            pool: RefCell::new(pool),
        }
    }

    /// A connection whose requests `serve` answers.
    pub fn connection<F: Future<Output = Answered> + 'static>(
        &self,
        serve: impl Fn(Asked) -> F + 'static,
    ) -> Connection {
        Connection {
            transport: Rc::new(Network { serve, requests: self.requests.clone() }),
            clock: self.clock.clone(),
            api_base: API_BASE.into(),
            workspace: WORKSPACE.into(),
            tokens: Rc::new("token".to_owned()),
        }
    }

    pub fn open_tab(&self, connection: Connection, store: Rc<MemoryStore>) -> Tab {
        let tasks = Rc::new(RefCell::new(Some(Vec::new())));
        let spawner = self.spawner.clone();
        let own_tasks = tasks.clone();
        let spawn = move |work: LocalBoxFuture<'static, ()>| {
            if let Some(tasks) = own_tasks.borrow_mut().as_mut() {
                let (work, task) = futures::future::abortable(work);
                tasks.push(task);
                spawner.spawn_local(work.map(drop)).unwrap();
            }
        };
        let writer = Writer::new(connection);
        let engine = Engine {
            reader: Reader::new(writer.client().clone(), self.clock.clone()),
            writer,
            clock: self.clock.clone(),
            tab: Storage::private(store.clone()),
            device: Storage::shared(self.device.clone()),
            locks: self.locks.clone(),
            spawner: Rc::new(spawn),
        };
        Tab { engine, store, tasks }
    }

    /// Lets time pass. With 0, only what is ready runs.
    pub fn pass(&self, ms: Millis) {
        self.pass_until(ms, || false);
    }

    /// Lets time pass until `holds`, for `most_ms` at most. Says whether it holds.
    pub fn pass_until(&self, most_ms: Millis, mut holds: impl FnMut() -> bool) -> bool {
        let limit = self.clock.monotonic() + most_ms;
        loop {
            self.pool.borrow_mut().run_until_stalled();
            if holds() {
                return true;
            }
            if !self.clock.advance(limit) {
                return false;
            }
        }
    }

    /// Lets time pass until `work` is done.
    pub fn finish<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> T {
        let result = Rc::new(RefCell::new(None));
        let slot = result.clone();
        self.spawner.spawn_local(work.map(move |done| *slot.borrow_mut() = Some(done))).unwrap();
        assert!(self.pass_until(24 * HOUR, || result.borrow().is_some()), "the work never ended");
        result.take().unwrap()
    }
}
