//! The one loader: the latest request wins, the old one is aborted, and old data stays until new data has come.

use std::sync::Arc;

use futures::{FutureExt, future::LocalBoxFuture};
use leptos::prelude::*;

use super::{
    lasting::{Lasting, LastingSignal},
    reactive::{Latest, effect, live, nothing},
    session::Session,
    widgets::status::{failure, skeleton},
};
use crate::api::{client::Client, error::ApiError};

/// How a load is going, whatever it loads.
#[derive(Clone, Copy)]
pub struct Progress {
    pub loading: RwSignal<bool>,
    pub error: RwSignal<Option<ApiError>>,
    task: Latest,
    again: Trigger,
}

type Work = LocalBoxFuture<'static, Result<(), ApiError>>;

impl Progress {
    /// Calls `start` now, on [`Self::reload`], and when a signal that it reads changes. `None` loads nothing.
    pub fn of(session: Session, start: Box<dyn Fn() -> Option<Work>>) -> Self {
        let progress = Self {
            loading: RwSignal::new(true),
            error: RwSignal::new(None),
            task: Latest::default(),
            again: Trigger::new(),
        };
        effect(move || {
            progress.again.track();
            let work = start();
            progress.error.set(None);
            progress.loading.set(work.is_some());
            progress.task.run(async move {
                let Some(work) = work else { return };
                progress.error.set(work.await.err());
                progress.loading.set(false);
            });
        });
        effect(move || {
            session.recovered.track();
            if progress.error.read_untracked().is_some() {
                progress.reload();
            }
        });
        progress
    }

    pub fn reload(self) {
        self.again.notify();
    }

    /// The failure, if there is one, with a way to try again.
    pub fn alert(self, what: &'static str) -> AnyView {
        live(move || match self.error.get() {
            Some(error) => failure(
                &format!("Could not load {what}"),
                error.to_string(),
                Some(Callback::new(move |()| self.reload())),
            ),
            None => nothing(),
        })
    }
}

pub struct Load<T> {
    pub data: LastingSignal<Option<Arc<T>>>,
    pub progress: Progress,
}

impl<T> Clone for Load<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Load<T> {}

impl<T: Send + Sync + 'static> Load<T> {
    pub fn new<F: Future<Output = Result<T, ApiError>> + 'static>(
        session: Session,
        request: impl Fn(Client) -> F + 'static,
    ) -> Self {
        Self::when(session, move |client| Some(request(client)))
    }

    /// Loads nothing while `request` gives `None`.
    pub fn when<F: Future<Output = Result<T, ApiError>> + 'static>(
        session: Session,
        request: impl Fn(Client) -> Option<F> + 'static,
    ) -> Self {
        let data = Lasting::new(None);
        let start = move || {
            Some(
                request(session.client())?
                    .map(move |result| result.map(|value| data.set(Some(Arc::new(value)))))
                    .boxed_local(),
            )
        };
        Self { data, progress: Progress::of(session, Box::new(start)) }
    }

    pub fn get(self) -> Option<Arc<T>> {
        self.data.get()
    }

    /// A skeleton of `lines` lines, then the data or the failure.
    pub fn view(
        self,
        what: &'static str,
        lines: usize,
        show: impl Fn(&T) -> AnyView + Send + Sync + 'static,
    ) -> AnyView {
        let body = live(move || match self.get() {
            Some(data) => show(&data),
            None if self.progress.error.read().is_some() => nothing(),
            None => skeleton(lines),
        });
        vec![self.progress.alert(what), body].into_any()
    }
}
