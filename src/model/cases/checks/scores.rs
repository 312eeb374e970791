//! What the judge was asked and what it said. It costs money, so each question is put once.

use std::collections::HashMap;

use api::{
    excerpt::excerpt,
    judge::{Judgement, Metric},
    outcome::Outcome,
};

use super::{Check, Evidence};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct JudgeQuestion {
    pub metric: String,
    pub sent: String,
    pub reply: String,
}

impl JudgeQuestion {
    /// `None` where no score could change the verdict.
    pub(super) fn about(metric: &str, evidence: &Evidence) -> Option<Self> {
        if evidence.outcome != Some(Outcome::Replied) || evidence.reply.is_empty() || evidence.doubt().is_some() {
            return None;
        }
        Some(Self { metric: metric.to_owned(), sent: evidence.sent.clone(), reply: evidence.reply.clone() })
    }

    pub fn all(checks: &[Check], evidence: &Evidence) -> Vec<Self> {
        checks.iter().filter_map(|check| Self::about(check.metric()?, evidence)).collect()
    }

    pub fn metric_among<'a>(&self, metrics: &'a [Metric]) -> Result<&'a Metric, String> {
        let named = metrics.iter().filter(|metric| metric.is_called(&self.metric));
        let best = named.min_by_key(|metric| (!metric.key().eq_ignore_ascii_case(&self.metric), metric.is_deprecated));
        best.ok_or_else(|| format!("This workspace has no metric “{}”.", excerpt(&self.metric)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Score {
    Asked,
    Given(Judgement),
    Failed(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores(HashMap<JudgeQuestion, Score>);

impl Scores {
    pub fn get(&self, question: &JudgeQuestion) -> Option<&Score> {
        self.0.get(question)
    }

    /// Notes the question as asked, and says whether it is new and so has to be sent.
    pub fn ask(&mut self, question: &JudgeQuestion) -> bool {
        if self.0.contains_key(question) {
            return false;
        }
        self.0.insert(question.clone(), Score::Asked);
        true
    }

    pub fn answer(&mut self, question: JudgeQuestion, answer: Result<Judgement, String>) {
        let score = match answer {
            Ok(judgement) if (0.0..=1.0).contains(&judgement.aggregate) => Score::Given(judgement),
            Ok(judgement) => Score::Failed(format!("Its score, {}, is not from 0 to 1.", judgement.aggregate)),
            Err(why) => Score::Failed(why),
        };
        self.0.insert(question, score);
    }

    /// Lets the questions that failed be asked again. Only a click does this.
    pub fn forget_failures(&mut self) {
        self.0.retain(|_, score| !matches!(score, Score::Failed(_)));
    }
}
