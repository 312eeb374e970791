//! A session's token: whether the API refused it, and the reads that wait for another.

use std::cell::{Cell, RefCell};

use api::connection::TokenSource;
use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, LocalBoxFuture, select},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

/// How long a read waits for the host to hand over another token.
const RENEWAL_WAIT_MS: u32 = 10_000;

pub struct Tokens {
    current: RefCell<String>,
    /// It is set again by each refusal, so that a host whose renewal failed is asked again.
    pub is_refused: ArcRwSignal<bool>,
    /// A host can renew a token without the reader, so reads wait for it.
    pub host_renews: Cell<bool>,
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
}

impl Tokens {
    pub fn new(token: String, host_renews: bool) -> Self {
        Self {
            current: RefCell::new(token),
            is_refused: ArcRwSignal::new(false),
            host_renews: Cell::new(host_renews),
            waiting: RefCell::default(),
        }
    }

    /// No token is coming, so the reads that wait for one fail now.
    pub fn give_up(&self) {
        self.waiting.take();
    }

    pub fn renew(&self, token: String) {
        self.current.replace(token);
        self.is_refused.set(false);
        for read in self.waiting.take() {
            let _ = read.send(());
        }
    }
}

impl TokenSource for Tokens {
    fn token(&self) -> String {
        self.current.borrow().clone()
    }

    fn refused(&self, token: String) -> LocalBoxFuture<'static, bool> {
        if token != self.token() {
            return async { true }.boxed_local();
        }
        self.is_refused.set(true);
        let (sender, renewal) = oneshot::channel();
        if self.host_renews.get() {
            self.waiting.borrow_mut().push(sender);
        }
        async { matches!(select(renewal, TimeoutFuture::new(RENEWAL_WAIT_MS)).await, Either::Left((Ok(()), _))) }
            .boxed_local()
    }
}
