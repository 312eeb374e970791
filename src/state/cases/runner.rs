//! Performs the commands of one agent's run of cases. It decides nothing, and outlives every page.

use std::sync::Arc;

use api::{drafts::DraftVersion, error::ApiError, ids::Id};
use leptos::{prelude::*, reactive::graph::Observer, task::spawn_local};
use model::{
    cases::{Case, Command, Event, Halt, Phase, Plan, Played, Run, Summary, Versions, cost},
    fork::Side,
};
use platform::{
    clock::now,
    lasting::{Lasting, LastingSignal},
    task::Latest,
};

use super::{Library, judge, run_store::RunStore};
use crate::{
    announcer::{Announcer, use_announcer},
    forks::Forks,
    queries,
    query::Query,
    session::Session,
};

/// A click on Run or Go on first reads what the agent has now.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Preflight {
    #[default]
    Idle,
    Reading,
    Failed(ApiError),
    /// A draft has appeared, so the run would cost twice what the screen said.
    FoundDraft,
}

#[derive(Clone, Copy)]
pub struct Runner {
    session: Session,
    agent: StoredValue<Id>,
    library: Library,
    announcer: Announcer,
    /// Only this type's methods and the API's answers change it.
    pub run: LastingSignal<Run>,
    pub preflight: LastingSignal<Preflight>,
    /// Whether a reload would lose results.
    pub is_not_stored: LastingSignal<bool>,
    reading: Latest,
    /// `None` after Disconnect, when nothing more is stored.
    store: StoredValue<Option<RunStore>>,
}

impl Runner {
    pub(super) fn open(session: Session, agent: &Id, library: Library) -> Self {
        let (store, run) = RunStore::open(session.workspace(), agent.clone());
        let runner = Self {
            session,
            agent: StoredValue::new(agent.clone()),
            library,
            announcer: use_announcer(),
            run: Lasting::new(run),
            preflight: Lasting::default(),
            is_not_stored: Lasting::default(),
            reading: Latest::default(),
            store: StoredValue::new(Some(store)),
        };
        Effect::new(move || runner.withdraw_changed_cases());
        runner
    }

    pub fn agent(self) -> Id {
        self.agent.get_value()
    }

    pub fn is_busy(self) -> bool {
        self.run.read().is_busy() || *self.preflight.read() == Preflight::Reading
    }

    /// Of the cases as they are now.
    pub fn summary(self) -> Summary {
        Summary::of(self.library.all().iter().map(AsRef::as_ref), &self.run.read())
    }

    pub fn has_results_for(self, draft: DraftVersion) -> bool {
        self.run.read().state().versions.draft == Some(draft) && self.summary().has_results()
    }

    /// `announced` is what the screen told the operator that the run would test.
    pub fn start(self, cases: Vec<Case>, attempts_each: u8, announced: Versions) {
        self.after_preflight(move |versions| {
            if versions.draft.is_some() && announced.draft.is_none() {
                return self.preflight.set(Preflight::FoundDraft);
            }
            self.dispatch(Event::Start(Plan { cases, attempts_each, versions, now: now() }));
        });
    }

    pub fn go_on(self) {
        self.after_preflight(move |versions| self.dispatch(Event::GoOn(versions)));
    }

    pub fn stop(self) {
        self.reading.stop();
        self.preflight.set(Preflight::Idle);
        self.dispatch(Event::Stop);
    }

    pub(super) fn end(self) {
        self.store.set_value(None);
        self.stop();
    }

    /// Like a mutation, it does nothing inside an effect or a memo.
    fn after_preflight(self, then: impl FnOnce(Versions) + 'static) {
        if Observer::get().is_some() || untrack(|| self.is_busy()) {
            return;
        }
        self.preflight.set(Preflight::Reading);
        let reading = self.read_versions();
        self.reading.run(async move {
            match reading.await {
                Ok(versions) => {
                    self.preflight.set(Preflight::Idle);
                    then(*versions);
                }
                Err(error) => self.preflight.set(Preflight::Failed(error)),
            }
        });
    }

    /// No more money is spent on a case that was deleted or changed, here or in another tab.
    fn withdraw_changed_cases(self) {
        let saved = self.library.all();
        let run = self.run.read_untracked();
        let current = saved.iter().filter(|case| run.result_of(case).is_some()).map(|case| case.id.clone()).collect();
        drop(run);
        self.dispatch(Event::KeepOnly(current));
    }

    fn dispatch(self, event: Event) {
        let was_running = self.is_running();
        let Some(commands) = self.run.try_update(|run| run.update(event)) else { return };
        self.save(|store, run| store.save_state(run.state()));
        commands.into_iter().for_each(|command| self.perform(command));
        if was_running && !self.is_running() {
            self.tell_of_the_end();
        }
    }

    fn perform(self, command: Command) {
        match command {
            Command::Play { ticket, case, side } => spawn_local(async move {
                let played = self.play(&case, side).await;
                self.dispatch(Event::Played(ticket, played));
            }),
            Command::StopPlaying => Forks::of(self.session).stop_unattended(),
            Command::Judge(question) => {
                let scoring = judge::score(self.session, &self.agent(), &question);
                spawn_local(async move { self.dispatch(Event::Scored(question, scoring.await)) });
            }
            Command::SaveResult(case) => {
                self.save(|store, run| run.results().get(&case).is_none_or(|result| store.save_result(result)));
            }
            Command::ForgetResults => self.save(|store, _| {
                store.forget_results();
                true
            }),
        }
    }

    async fn play(self, case: &Case, side: Side) -> Played {
        // The run may have been stopped between the command and this task.
        if !self.is_running() {
            return Played::Halted(Halt::Stop);
        }
        let result = Forks::of(self.session).play(case.attempt(self.agent(), side)).await;
        // A sandbox names no version of a draft that was discarded, so only the agent can tell why.
        if side == Side::Draft
            && result.observed.tested.draft_version.is_none()
            && self.is_running()
            && let Ok(versions) = self.read_versions().await
        {
            self.dispatch(Event::VersionsAre(*versions));
        }
        if result.may_have_been_rejected() && self.is_over_budget().await {
            return Played::Halted(Halt::OverBudget(result.observed.failure));
        }
        Played::new(side, result)
    }

    async fn is_over_budget(self) -> bool {
        let budgets = self.read_afresh(queries::cases::budgets(&self.agent())).await;
        budgets.is_ok_and(|budgets| cost::rejects_runs(&budgets))
    }

    fn is_running(self) -> bool {
        self.run.try_with_untracked(|run| run.state().phase == Phase::Running) == Some(true)
    }

    fn read_versions(self) -> impl Future<Output = Result<Arc<Versions>, ApiError>> {
        self.read_afresh(queries::cases::versions(&self.agent()))
    }

    fn read_afresh<T: Send + Sync + 'static>(self, query: Query<T>) -> impl Future<Output = Result<Arc<T>, ApiError>> {
        let cache = self.session.cache();
        cache.outdate(&query.key());
        async move { cache.fetch(query).await }
    }

    fn save(self, save: impl FnOnce(&mut RunStore, &Run) -> bool) {
        let is_saved = self.store.write_value().as_mut().is_none_or(|store| save(store, &self.run.read_untracked()));
        if !is_saved && !self.is_not_stored.get_untracked() {
            self.is_not_stored.set(true);
        }
    }

    fn tell_of_the_end(self) {
        if self.store.read_value().is_none() {
            return;
        }
        let agent = self.agent();
        self.session.cache().outdate(&queries::cases::versions(&agent).key());
        self.session.cache().outdate(&format!("{}/budget", queries::agent_key(&agent)));
        let phase = self.run.read_untracked().state().phase.clone();
        self.announcer.say(match phase {
            Phase::Halted(halt) => format!("{}.", halt.title()),
            _ => format!("The run has finished. {}", untrack(|| self.summary())),
        });
    }
}
