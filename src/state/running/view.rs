//! One agent's run of cases, or its backtest, as views see it.

use std::rc::Rc;

use api::{digest::Digest, ids::Id};
use engine::{
    cases::{Preflight, RunOrder, RunRequest, TrialRunner},
    test_records,
};
use leptos::{prelude::*, reactive::graph::Observer};
use model::{
    authoring::test_records::TestRecords,
    cases::{Phase, RunState, TrialRun},
    format::capitalised,
};

use super::{OpenedRuns, RunHandle, RunKind};
use crate::{announcer::use_announcer, followed::Followed, forks::Forks, queries, session::Session};

pub struct RunView<O: RunOrder> {
    pub run: Followed<Rc<TrialRun<O::Trial>>>,
    pub preflight: Followed<Preflight>,
    pub is_paused: Followed<bool>,
    pub is_not_stored: Followed<bool>,
    /// The text in the field for the cap. It outlasts the screen, and after a reload it is the last run's cap.
    pub typed_cap: RwSignal<String>,
    pub kind: RunKind,
    session: Session,
    engine: StoredValue<TrialRunner<O>, LocalStorage>,
    has_ended: StoredValue<bool>,
}

impl<O: RunOrder> Clone for RunView<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O: RunOrder> Copy for RunView<O> {}

impl<O: RunOrder> RunView<O> {
    pub(crate) fn open(session: Session, engine: TrialRunner<O>, kind: RunKind) -> Self {
        let cap = engine.run.read().state().spending.limit.cap;
        Self {
            run: Followed::new(&engine.run),
            preflight: Followed::new(&engine.preflight),
            is_paused: Followed::new(&engine.is_paused),
            is_not_stored: Followed::new(&engine.is_not_stored),
            typed_cap: RwSignal::new(cap.map(|cap| cap.to_string()).unwrap_or_default()),
            kind,
            session,
            engine: StoredValue::new_local(engine),
            has_ended: StoredValue::new(false),
        }
    }

    /// Makes the run known to other pages, and announces its end. `progress` is said while it goes, and `result` then.
    pub(crate) fn follow(self, progress: Signal<String>, result: Signal<String>) {
        let announcer = use_announcer();
        let halt = move || match &self.run.get().state().phase {
            Phase::Halted(halt) => Some(format!("{}.", halt.title())),
            _ => None,
        };
        let news = move || {
            let name = format!("{} of {}", self.kind.noun(), self.agent());
            match self.is_going() {
                true => format!("Running the {name}: {}.", progress.get()),
                false => format!("{}. {}", capitalised(&name), halt().unwrap_or_else(|| result.get())),
            }
        };
        OpenedRuns::of(self.session).0.write().push(RunHandle {
            agent: self.agent(),
            kind: self.kind,
            is_busy: Signal::derive(move || self.is_busy()),
            is_going: Signal::derive(move || self.is_going()),
            news: Signal::derive(news),
            stop: Callback::new(move |()| self.stop()),
            end: Callback::new(move |()| self.end()),
        });
        Effect::new(move || {
            if matches!(self.preflight.get(), Preflight::FoundDraft | Preflight::NoDraft) {
                untrack(|| self.read_versions_again());
            }
        });
        Effect::new(move |was_running: Option<bool>| {
            let is_running = self.run.get().is_running();
            if was_running == Some(true) && !is_running && !self.has_ended.get_value() {
                untrack(|| {
                    self.read_versions_again();
                    self.session.cache().outdate(&queries::cases::budgets(&self.agent()).key());
                    announcer.say(halt().unwrap_or_else(|| format!("The run has finished. {}", result.get())));
                });
            }
            is_running
        });
    }

    /// For the Publish and Deploy dialogs, which may be opened in another tab or on another day. `note` is given the
    /// digest of the draft that was played, whenever the run is at rest.
    pub(crate) fn keep_records(self, note: impl Fn(&mut TestRecords, Digest, &RunState) + 'static) {
        Effect::new(move || {
            let run = self.run.get();
            let is_at_rest = !run.is_running() && !self.has_ended.get_value();
            if let Some(draft) = run.state().versions.draft_digest.filter(|_| is_at_rest) {
                test_records::change(&self.session.engine(), &self.agent(), |records| {
                    note(records, draft, run.state())
                });
            }
        });
    }

    pub fn agent(self) -> Id {
        self.engine.read_value().agent.clone()
    }

    /// Whether a click's reads are under way, before its first attempt.
    pub fn is_preparing(self) -> bool {
        self.preflight.with(|preflight| *preflight == Preflight::Reading)
    }

    /// From the click until it has finished or was halted.
    pub fn is_going(self) -> bool {
        self.run.get().is_running() || self.is_preparing()
    }

    pub fn is_busy(self) -> bool {
        self.run.get().is_busy() || self.is_preparing()
    }

    pub fn request(self, request: RunRequest<O>, forks: Forks) {
        self.on_a_click(|engine| engine.request(request, forks.driver()));
    }

    pub fn go_ahead(self) {
        self.on_a_click(TrialRunner::go_ahead);
    }

    pub fn stop(self) {
        self.engine().stop();
    }

    pub(crate) fn engine(self) -> TrialRunner<O> {
        self.engine.get_value()
    }

    /// What costs money does not start inside an effect or a memo, which could run again.
    pub(crate) fn on_a_click(self, start: impl FnOnce(&TrialRunner<O>)) {
        if Observer::get().is_none() {
            start(&self.engine());
        }
    }

    fn end(self) {
        self.has_ended.set_value(true);
        self.engine().end();
    }

    fn read_versions_again(self) {
        self.session.cache().outdate(&queries::cases::versions(&self.agent()).key());
    }
}
