//! Asynchronous work that stops when nothing wants it any more.

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::{prelude::*, task::spawn_local};

/// Running work that stops when this is dropped, and with it any request that it has out.
pub struct Task(AbortHandle);

impl Task {
    pub fn spawn(work: LocalBoxFuture<'static, ()>) -> Self {
        let (work, handle) = abortable(work);
        spawn_local(async move { work.await.unwrap_or_default() });
        Self(handle)
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Runs one task at a time: a new one stops the old, and so does the end of the view that made this.
#[derive(Clone, Copy, Default)]
pub struct Latest(StoredValue<Option<Task>>);

impl Latest {
    pub fn run(self, work: impl Future<Output = ()> + 'static) {
        self.0.try_set_value(Some(Task::spawn(Box::pin(work))));
    }

    pub fn stop(self) {
        self.0.try_set_value(None);
    }
}

/// Gathers many calls into one. Unlike a debounce it is not put off by a further call, so a flood cannot starve it.
#[derive(Clone, Copy, Default)]
pub struct Throttle {
    is_waiting: StoredValue<bool>,
}

impl Throttle {
    /// Does nothing while earlier work waits. Work that still waits when the throttle's view or session ends is
    /// dropped.
    pub fn after(self, delay_ms: u32, work: impl FnOnce() + 'static) {
        if self.is_waiting.try_get_value() != Some(false) {
            return;
        }
        self.is_waiting.set_value(true);
        spawn_local(async move {
            pause(delay_ms).await;
            if !self.is_waiting.is_disposed() {
                self.is_waiting.set_value(false);
                work();
            }
        });
    }
}

pub async fn pause(ms: u32) {
    gloo_timers::future::TimeoutFuture::new(ms).await;
}
