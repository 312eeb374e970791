//! Calls to the judge. Each costs money, so only a click or a run that the operator started makes one.

use api::{
    ids::Id,
    judge::{self, Judgement},
};
use leptos::{prelude::*, reactive::graph::Observer, task::spawn_local};
use model::cases::{Question, Scores};
use platform::lasting::{Lasting, LastingSignal};

use crate::{queries, session::Session};

/// The scores of the replies in an agent's forks. A run of cases keeps its own.
#[derive(Clone, Copy)]
pub struct Judge {
    session: Session,
    /// `None` after Disconnect, when nothing more is asked.
    agent: StoredValue<Option<Id>>,
    pub scores: LastingSignal<Scores>,
}

impl Judge {
    pub(super) fn new(session: Session, agent: &Id) -> Self {
        Self { session, agent: StoredValue::new(Some(agent.clone())), scores: Lasting::default() }
    }

    pub(super) fn end(self) {
        self.agent.set_value(None);
    }

    /// Puts the questions that have no score yet, one after the other. It does nothing inside an effect or a memo.
    pub fn ask(self, mut questions: Vec<Question>) {
        if Observer::get().is_some() {
            return;
        }
        self.scores.update(|scores| {
            scores.forget_failures();
            questions.retain(|question| scores.ask(question));
        });
        spawn_local(async move {
            for question in questions {
                let Some(agent) = self.agent.try_get_value().flatten() else { return };
                let answer = score(self.session, &agent, &question).await;
                self.scores.try_update(|scores| scores.answer(question, answer));
            }
        });
    }
}

pub(super) fn score(
    session: Session,
    agent: &Id,
    question: &Question,
) -> impl Future<Output = Result<Judgement, String>> + use<> {
    let (cache, writer, agent, question) = (session.cache(), session.writer(), agent.clone(), question.clone());
    async move {
        let metrics = cache.fetch(queries::cases::metrics()).await.map_err(|error| error.cause())?;
        let call = judge::score(&agent, &question.metric_among(&metrics)?.id, &question.sent, &question.reply);
        writer.send(call).await.map_err(|error| error.cause())
    }
}
