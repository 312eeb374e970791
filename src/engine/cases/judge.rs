//! Calls to the judge. Each costs money, so only a click or a run that the operator started makes one.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use api::{
    error::ApiError,
    ids::Id,
    judge::{self, Judgement, Metric},
};
use model::cases::{JudgeQuestion, Scores};

use crate::{Engine, watched::Watched};

#[derive(Clone)]
pub struct Judge {
    /// The answers to [`Self::ask`]. A run of cases keeps its own.
    pub scores: Watched<Rc<Scores>>,
    engine: Engine,
    agent: Id,
    metrics: Rc<RefCell<Vec<Metric>>>,
    has_ended: Rc<Cell<bool>>,
}

pub(super) enum NoScore {
    Failed(ApiError),
    /// The text says why.
    NotAsked(String),
}

impl NoScore {
    pub fn cause(self) -> String {
        match self {
            Self::Failed(error) => error.cause(),
            Self::NotAsked(why) => why,
        }
    }
}

impl Judge {
    pub fn new(engine: Engine, agent: Id) -> Self {
        Self { scores: Watched::default(), engine, agent, metrics: Rc::default(), has_ended: Rc::default() }
    }

    /// Puts the questions that have no score yet, one after the other.
    pub fn ask(&self, mut questions: Vec<JudgeQuestion>) {
        self.scores.update(|scores| {
            let scores = Rc::make_mut(scores);
            scores.forget_failures();
            questions.retain(|question| scores.ask(question));
        });
        let judge = self.clone();
        self.engine.spawn(async move {
            for question in questions {
                let answer = judge.score(&question).await.map_err(NoScore::cause);
                judge.scores.update(|scores| Rc::make_mut(scores).answer(question, answer));
            }
        });
    }

    /// Nothing more is asked, and so nothing more is paid.
    pub fn end(&self) {
        self.has_ended.set(true);
    }

    pub(super) async fn score(&self, question: &JudgeQuestion) -> Result<Judgement, NoScore> {
        let metric = self.metric_of(question).await?;
        let _place = self.engine.place_for_a_long_request().await;
        if self.has_ended.get() {
            return Err(NoScore::NotAsked("The session ended before the judge was asked.".into()));
        }
        let call = judge::score(&self.agent, &metric, &question.sent, &question.reply);
        self.engine.writer.send(call).await.map_err(NoScore::Failed)
    }

    /// The list is read again for a metric that it lacks, since the console may have added that one.
    async fn metric_of(&self, question: &JudgeQuestion) -> Result<Id, NoScore> {
        let known = || question.metric_among(&self.metrics.borrow()).map(|metric| metric.id.clone());
        if known().is_err() && !self.has_ended.get() {
            let metrics = self.engine.client().get(judge::metrics()).await.map_err(NoScore::Failed)?;
            self.metrics.replace(metrics);
        }
        known().map_err(NoScore::NotAsked)
    }
}
