//! One agent's run of cases and its judge, as views see them. They outlive every page.

use std::rc::Rc;

use api::{drafts::DraftIdentity, ids::Id};
use engine::{
    cases::{CaseRunner, Preflight, RunRequest},
    test_records,
};
use leptos::{prelude::*, reactive::graph::Observer};
use model::{
    authoring::test_records::CasesRecord,
    cases::{CaseRun, JudgeQuestion, Phase, Scores, Summary},
};

use super::Library;
use crate::{
    announcer::{Announcer, use_announcer},
    followed::Followed,
    forks::Forks,
    queries,
    session::Session,
};

#[derive(Clone, Copy)]
pub struct Runner {
    pub run: Followed<Rc<CaseRun>>,
    pub preflight: Followed<Preflight>,
    pub is_paused: Followed<bool>,
    pub is_not_stored: Followed<bool>,
    /// The judge's scores of the replies in this agent's forks.
    pub scores: Followed<Rc<Scores>>,
    /// The text in the field for the cap. It outlasts the screen, and after a reload it is the last run's cap.
    pub typed_cap: RwSignal<String>,
    session: Session,
    library: Library,
    announcer: Announcer,
    engine: StoredValue<CaseRunner, LocalStorage>,
    has_ended: StoredValue<bool>,
}

impl Runner {
    pub(super) fn open(session: Session, agent: &Id, library: Library) -> Self {
        let engine = CaseRunner::open(session.engine(), agent.clone());
        let cap = engine.run.read().state().spending.limit.cap;
        let runner = Self {
            run: Followed::new(&engine.run),
            preflight: Followed::new(&engine.preflight),
            is_paused: Followed::new(&engine.is_paused),
            is_not_stored: Followed::new(&engine.is_not_stored),
            scores: Followed::new(&engine.judge.scores),
            typed_cap: RwSignal::new(cap.map(|cap| cap.to_string()).unwrap_or_default()),
            session,
            library,
            announcer: use_announcer(),
            engine: StoredValue::new_local(engine),
            has_ended: StoredValue::new(false),
        };
        Effect::new(move || {
            let saved = library.all();
            untrack(|| runner.engine.get_value().keep_only(saved.iter().map(AsRef::as_ref)));
        });
        Effect::new(move || {
            if runner.preflight.get() == Preflight::FoundDraft {
                untrack(|| runner.read_versions_again());
            }
        });
        Effect::new(move |was_running: Option<bool>| {
            let is_running = runner.run.get().is_running();
            if was_running == Some(true) && !is_running {
                untrack(|| runner.tell_of_the_end());
            }
            is_running
        });
        Effect::new(move || runner.keep_a_record());
        runner
    }

    pub fn agent(self) -> Id {
        self.engine.read_value().agent.clone()
    }

    pub fn is_busy(self) -> bool {
        self.run.get().is_busy() || self.preflight.with(|preflight| *preflight == Preflight::Reading)
    }

    /// Of the cases as they are now.
    pub fn summary(self) -> Summary {
        Summary::of(self.library.all().iter().map(AsRef::as_ref), &self.run.get())
    }

    pub fn has_results_for(self, draft: DraftIdentity) -> bool {
        self.run.get().state().versions.are_of(draft) && self.summary().has_results()
    }

    pub fn request(self, request: RunRequest, forks: Forks) {
        self.on_a_click(|engine| engine.request(request, forks.driver()));
    }

    pub fn go_ahead(self) {
        self.on_a_click(CaseRunner::go_ahead);
    }

    pub fn ask_the_judge(self, questions: Vec<JudgeQuestion>) {
        self.on_a_click(|engine| engine.judge.ask(questions));
    }

    pub fn stop(self) {
        self.engine.get_value().stop();
    }

    pub(super) fn end(self) {
        self.has_ended.set_value(true);
        self.engine.get_value().end();
    }

    /// What costs money does not start inside an effect or a memo, which could run again.
    fn on_a_click(self, start: impl FnOnce(&CaseRunner)) {
        if Observer::get().is_none() {
            start(&self.engine.get_value());
        }
    }

    /// For the Deploy dialog, which may be opened in another tab or on another day.
    fn keep_a_record(self) {
        let run = self.run.get();
        let state = run.state();
        let Some(draft) = state.versions.draft_digest.filter(|_| !run.is_running() && !self.has_ended.get_value())
        else {
            return;
        };
        let summary = self.summary();
        if summary.has_results() {
            let record = CasesRecord { summary, started_at: state.started_at, deployed: state.versions.deployed };
            test_records::change(&self.session.engine(), &self.agent(), |records| records.note_cases(draft, record));
        }
    }

    fn read_versions_again(self) {
        self.session.cache().outdate(&queries::cases::versions(&self.agent()).key());
    }

    fn tell_of_the_end(self) {
        if self.has_ended.get_value() {
            return;
        }
        self.read_versions_again();
        self.session.cache().outdate(&queries::cases::budgets(&self.agent()).key());
        self.announcer.say(match &self.run.get().state().phase {
            Phase::Halted(halt) => format!("{}.", halt.title()),
            _ => format!("The run has finished. {}", self.summary()),
        });
    }
}
