//! A write that a click starts. Unlike a query it has no key and no source to follow, so nothing can run it again.

use std::sync::Arc;

use api::{error::ApiError, writer::Writer};
use leptos::{prelude::*, reactive::graph::Observer, task::spawn_local};

use crate::session::{Session, use_session};

enum MutationState<T> {
    NotStarted,
    Pending,
    Done(Arc<T>),
    Failed(ApiError),
}

pub struct Mutation<T> {
    session: Session,
    outcome: RwSignal<MutationState<T>>,
}

impl<T> Clone for Mutation<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Mutation<T> {}

pub fn use_mutation<T: Send + Sync + 'static>() -> Mutation<T> {
    Mutation::new(use_session())
}

impl<T: Send + Sync + 'static> Mutation<T> {
    pub fn new(session: Session) -> Self {
        Self { session, outcome: RwSignal::new(MutationState::NotStarted) }
    }

    /// Call it from an event handler. It does nothing inside an effect or a memo, or while the last write is pending.
    ///
    /// The write goes on if its view goes. Afterwards the queries whose keys start with one of `outdates` are read
    /// again, also after a failure, since a write whose answer was lost may have taken effect.
    pub fn run<F>(self, outdates: Vec<String>, write: impl FnOnce(Writer) -> F)
    where
        F: Future<Output = Result<T, ApiError>> + 'static,
    {
        if Observer::get().is_some() || untrack(|| self.is_pending()) {
            return;
        }
        self.outcome.set(MutationState::Pending);
        let cache = self.session.cache();
        let write = write(self.session.engine().writer);
        spawn_local(async move {
            let outcome =
                write.await.map_or_else(MutationState::Failed, |answer| MutationState::Done(Arc::new(answer)));
            outdates.iter().for_each(|prefix| cache.outdate(prefix));
            self.outcome.try_set(outcome);
        });
    }

    /// Forgets how the last write went, unless it is pending.
    pub fn reset(self) {
        if self
            .outcome
            .try_with_untracked(|outcome| matches!(outcome, MutationState::Done(_) | MutationState::Failed(_)))
            == Some(true)
        {
            self.outcome.set(MutationState::NotStarted);
        }
    }

    pub fn is_pending(self) -> bool {
        matches!(*self.outcome.read(), MutationState::Pending)
    }

    pub fn answer(self) -> Option<Arc<T>> {
        match &*self.outcome.read() {
            MutationState::Done(answer) => Some(answer.clone()),
            _ => None,
        }
    }

    pub fn error(self) -> Option<ApiError> {
        match &*self.outcome.read() {
            MutationState::Failed(error) => Some(error.clone()),
            _ => None,
        }
    }
}
