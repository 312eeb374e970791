//! Web Locks in memory.

use std::{cell::Cell, rc::Rc};

use api::clock::Clock;
use engine::{
    locks::{Lock, LockSurvey, Locks},
    watched::Watched,
};
use futures::{FutureExt, future::LocalBoxFuture};

use super::clock::FakeClock;

pub struct FakeLocks {
    /// As on a page that is not secure.
    pub are_missing: Cell<bool>,
    /// How long a busy browser takes to see a request.
    pub delay_ms: Cell<u32>,
    clock: Rc<FakeClock>,
    /// Every request, oldest first. The first with a name holds that lock.
    queue: Watched<Vec<(String, u64)>>,
    last_number: Cell<u64>,
}

struct Request {
    queue: Watched<Vec<(String, u64)>>,
    number: u64,
}

impl Drop for Request {
    fn drop(&mut self) {
        self.queue.update(|queue| queue.retain(|(_, number)| *number != self.number));
    }
}

impl FakeLocks {
    pub fn new(clock: Rc<FakeClock>) -> Self {
        Self {
            are_missing: Cell::new(false),
            delay_ms: Cell::new(0),
            clock,
            queue: Watched::default(),
            last_number: Cell::new(0),
        }
    }

    fn next_number(&self) -> u64 {
        self.last_number.update(|number| number + 1);
        self.last_number.get()
    }
}

impl Locks for FakeLocks {
    fn acquire(&self, name: &str) -> LocalBoxFuture<'static, Option<Lock>> {
        if self.are_missing.get() {
            return async { None }.boxed_local();
        }
        let name = name.to_owned();
        let request = Request { queue: self.queue.clone(), number: self.next_number() };
        let delay = (self.delay_ms.get() > 0).then(|| self.clock.sleep(self.delay_ms.get()));
        async move {
            futures::future::OptionFuture::from(delay).await;
            request.queue.update(|queue| queue.push((name.clone(), request.number)));
            let holder = |queue: &Vec<(String, u64)>| queue.iter().find(|(own, _)| *own == name).map(|first| first.1);
            request.queue.until(|queue| holder(queue) == Some(request.number)).await;
            Some(Box::new(request) as Lock)
        }
        .boxed_local()
    }

    fn survey(&self) -> LocalBoxFuture<'static, Option<LockSurvey>> {
        let mut survey = LockSurvey::default();
        for (name, _) in self.queue.get() {
            let list = if survey.held.contains(&name) { &mut survey.awaited } else { &mut survey.held };
            list.push(name);
        }
        futures::future::ready((!self.are_missing.get()).then_some(survey)).boxed_local()
    }

    fn unique_name(&self) -> String {
        format!("tab-{}", self.next_number())
    }
}
