//! A value that says when it has changed. It is all that a screen or a test sees of work in progress.

use std::{
    cell::{Ref, RefCell},
    future::poll_fn,
    rc::Rc,
    task::{Poll, Waker},
};

/// Its clones are the same value.
#[derive(Default)]
pub struct Watched<T> {
    value: Rc<RefCell<T>>,
    watchers: Rc<Watchers>,
}

#[derive(Default)]
struct Watchers {
    listeners: RefCell<Vec<Rc<dyn Fn()>>>,
    waiting: RefCell<Vec<Waker>>,
}

impl<T> Clone for Watched<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), watchers: self.watchers.clone() }
    }
}

impl<T> Watched<T> {
    pub fn new(value: T) -> Self {
        Self { value: Rc::new(RefCell::new(value)), watchers: Rc::default() }
    }

    /// The guard must be dropped before the value is changed, and before any `await`.
    pub fn read(&self) -> Ref<'_, T> {
        self.value.borrow()
    }

    pub fn get(&self) -> T
    where
        T: Clone,
    {
        self.read().clone()
    }

    pub fn update<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut self.value.borrow_mut());
        self.watchers.notify();
        result
    }

    /// Nobody is told of a value that equals the old one.
    pub fn set(&self, value: T)
    where
        T: PartialEq,
    {
        if *self.read() != value {
            self.update(|old| *old = value);
        }
    }

    /// `listener` is called after each change, for as long as the value lasts. It may read the value.
    pub fn on_change(&self, listener: impl Fn() + 'static) {
        self.watchers.listeners.borrow_mut().push(Rc::new(listener));
    }

    /// Resolves once `holds` is true of the value, which may be at once.
    pub async fn until(&self, holds: impl Fn(&T) -> bool) {
        poll_fn(|context| {
            if holds(&self.read()) {
                return Poll::Ready(());
            }
            self.watchers.wake_later(context.waker());
            Poll::Pending
        })
        .await;
    }
}

impl Watchers {
    fn wake_later(&self, waker: &Waker) {
        let mut waiting = self.waiting.borrow_mut();
        if !waiting.last().is_some_and(|known| known.will_wake(waker)) {
            waiting.push(waker.clone());
        }
    }

    fn notify(&self) {
        let listeners = self.listeners.borrow().clone();
        listeners.iter().for_each(|listener| listener());
        self.waiting.take().into_iter().for_each(Waker::wake);
    }
}
