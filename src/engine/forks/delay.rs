//! Gathers many calls into one, a moment later.

use std::{cell::Cell, rc::Rc};

use crate::Engine;

/// Unlike a debounce it is not put off by a further call, so a flood cannot starve it.
#[derive(Default)]
pub(super) struct Delay {
    is_waiting: Rc<Cell<bool>>,
}

impl Delay {
    /// Does nothing while earlier work waits.
    pub fn after(&self, engine: &Engine, ms: u32, work: impl FnOnce() + 'static) {
        if self.is_waiting.replace(true) {
            return;
        }
        let is_waiting = self.is_waiting.clone();
        let pause = engine.clock.sleep(ms);
        engine.spawn(async move {
            pause.await;
            is_waiting.set(false);
            work();
        });
    }
}
