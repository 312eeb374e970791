//! Evaluation metrics, and a judge that scores by rule of thumb.

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::extract::{Body, id_before};
use crate::{
    problem::{Answer, Problem},
    state::Demo,
};

const REFUSALS: [&str; 6] = ["no longer", "too late", "outside our", "couldn't", "cannot", "can't"];
const BRIEF_WORDS: usize = 30;

struct Metric {
    id: &'static str,
    key: &'static str,
    name: &'static str,
    is_deprecated: bool,
    score: fn(&str) -> (f64, String),
}

const METRICS: [Metric; 3] = [
    Metric {
        id: "7c1e4a90-2d5b-4e83-a6f7-1b9d0c3e5a21",
        key: "helpfulness",
        name: "Helpfulness",
        is_deprecated: false,
        score: helpfulness,
    },
    Metric {
        id: "a38f5d12-9c60-47be-8d24-e5f1706b4c98",
        key: "brevity",
        name: "Brevity",
        is_deprecated: false,
        score: brevity,
    },
    Metric {
        id: "f06b2e7d-41a8-4c95-b3d0-72c8e9a1f546",
        key: "tone",
        name: "Tone",
        is_deprecated: true,
        score: helpfulness,
    },
];

fn helpfulness(reply: &str) -> (f64, String) {
    let reply = reply.to_lowercase();
    match REFUSALS.iter().find(|refusal| reply.contains(*refusal)) {
        Some(refusal) => (0.3, format!("The demo's script found a refusal: “{refusal}”.")),
        None => (0.9, "The demo's script found no refusal.".into()),
    }
}

fn brevity(reply: &str) -> (f64, String) {
    let words = reply.split_whitespace().count();
    ((100 * BRIEF_WORDS / words.max(BRIEF_WORDS)) as f64 / 100.0, format!("The demo's script counted {words} words."))
}

pub async fn metrics() -> Json<Value> {
    let to_wire = |metric: &Metric| json!({ "id": metric.id, "key": metric.key, "name": metric.name, "isDeprecated": metric.is_deprecated });
    Json(METRICS.iter().map(to_wire).collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Submission {
    output: String,
    metric_ids: Vec<String>,
    #[serde(rename = "input")]
    _input: Option<String>,
}

pub async fn judge(
    State(demo): State<Demo>,
    Path(segment): Path<String>,
    Body(submission): Body<Submission>,
) -> Answer {
    demo.lock().workspace.agent(id_before(":judge", &segment)?)?;
    if submission.output.trim().is_empty() {
        return Err(Problem::invalid_field("output", "must not be empty"));
    }
    if submission.metric_ids.is_empty() {
        return Err(Problem::invalid_field("metricIds", "must not be empty"));
    }
    let mut total = 0.0;
    let mut verdicts = Vec::new();
    for id in &submission.metric_ids {
        let metric = METRICS.iter().find(|metric| metric.id == id);
        let metric = metric.ok_or_else(|| Problem::invalid_field("metricIds", "names an unknown metric"))?;
        let (score, rationale) = (metric.score)(&submission.output);
        total += score;
        verdicts.push(json!({ "key": metric.key, "score": score, "weight": 1, "rationale": rationale }));
    }
    let summary = "Scored by the demo's script. No model ran.";
    Ok(Json(json!({ "aggregate": total / verdicts.len() as f64, "summary": summary, "metrics": verdicts })))
}
