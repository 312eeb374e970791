//! One agent's run of cases and its judge.

use std::{ops::Deref, rc::Rc};

use api::{drafts::DraftIdentity, ids::Id};
use engine::cases::{CaseOrder, CaseRunner};
use leptos::prelude::*;
use model::{
    authoring::test_records::CasesRecord,
    cases::{JudgeQuestion, Scores, Summary},
};

use super::Library;
use crate::{
    followed::Followed,
    running::{RunKind, RunView},
    session::Session,
};

#[derive(Clone, Copy)]
pub struct Runner {
    /// The judge's scores of the replies in this agent's forks.
    pub scores: Followed<Rc<Scores>>,
    view: RunView<CaseOrder>,
    library: Library,
}

impl Deref for Runner {
    type Target = RunView<CaseOrder>;

    fn deref(&self) -> &Self::Target {
        &self.view
    }
}

impl Runner {
    pub(super) fn open(session: Session, agent: &Id, library: Library) -> Self {
        let engine = CaseRunner::open(session.engine(), agent.clone());
        let scores = Followed::new(&engine.judge.scores);
        let runner = Self { scores, view: RunView::open(session, engine, RunKind::Cases), library };
        Effect::new(move || {
            let saved = library.all();
            untrack(|| runner.engine().keep_only(saved.iter().map(AsRef::as_ref)));
        });
        runner.follow(
            Signal::derive(move || if runner.is_preparing() { "starting".into() } else { runner.run.get().progress() }),
            Signal::derive(move || runner.summary().to_string()),
        );
        runner.keep_records(move |records, draft, state| {
            let summary = runner.summary();
            if summary.has_results() {
                records.note_cases(
                    draft,
                    CasesRecord { summary, started_at: state.started_at, deployed: state.versions.deployed },
                );
            }
        });
        runner
    }

    /// Of the cases as they are now.
    pub fn summary(self) -> Summary {
        Summary::of(self.library.all().iter().map(AsRef::as_ref), &self.run.get())
    }

    pub fn has_results_for(self, draft: DraftIdentity) -> bool {
        self.run.get().state().versions.are_of(draft) && self.summary().has_results()
    }

    pub fn ask_the_judge(self, questions: Vec<JudgeQuestion>) {
        self.on_a_click(|engine| engine.judge.ask(questions));
    }
}
