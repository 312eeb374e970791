//! The workspace's judge metrics, and the call that has a model score one reply.

use serde::Deserialize;
use serde_json::json;

use crate::{
    call::{Read, Target, Write},
    ids::Id,
    sandbox,
    wire::non_blank,
};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metric {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    key: Option<String>,
    #[serde(default, deserialize_with = "non_blank")]
    name: Option<String>,
    #[serde(default)]
    pub is_deprecated: bool,
}

impl Metric {
    /// What a check calls it. A key is the same in every workspace, where an id is not.
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(self.id.as_str())
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.key())
    }

    pub fn is_called(&self, name: &str) -> bool {
        let is_its_name = self.name().trim().to_lowercase() == name.to_lowercase();
        self.key().eq_ignore_ascii_case(name) || self.id.as_str() == name || is_its_name
    }
}

pub fn metrics() -> Read<Vec<Metric>> {
    Target::new("/evaluationMetrics").read()
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Judgement {
    /// From 0 to 1.
    pub aggregate: f64,
    #[serde(default, deserialize_with = "non_blank")]
    pub summary: Option<String>,
}

/// It changes nothing, but it costs money, so it is a write: nothing repeats it.
pub fn score(agent: &Id, metric: &Id, customer_message: &str, reply: &str) -> Write<Judgement> {
    let body = json!({ "output": reply, "metricIds": [metric.as_str()], "input": customer_message });
    Target::agent(agent).then(":judge").needs(sandbox::SCOPE).slow().post(&body)
}
