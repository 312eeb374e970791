//! Deploys, and the runs that follow one.

use axum::{
    Json,
    extract::{Path, State},
    http::HeaderMap,
};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::extract::{Body, NoKeys, id_before};
use crate::{
    clock::now_ms,
    problem::{Answer, Problem},
    state::Demo,
    workspace::add_live_run,
};

/// Every token is this one user.
const DEMO_USER: &str = "demo@shop.example";

pub async fn list(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let deploys = world.workspace.agent(&agent)?.history.deploys.iter().rev().map(|deploy| {
        json!({
            "previousRevision": deploy.previous,
            "targetRevision": deploy.target,
            "status": if deploy.failure.is_some() { "FAILED" } else { "SUCCESS" },
            "createdAt": deploy.at,
            "createdBy": DEMO_USER,
            "actor": deploy.actor,
            "reason": deploy.reason,
            "failureReason": deploy.failure,
            "failedConnectorCount": deploy.failed_connector.iter().count(),
            "connectorActivations": activations(deploy.failed_connector.as_deref()),
        })
    });
    Ok(Json(deploys.collect()))
}

pub async fn deploy(
    State(demo): State<Demo>,
    Path((agent, segment)): Path<(String, String)>,
    headers: HeaderMap,
    _: Body<NoKeys>,
) -> Answer {
    let mut world = demo.lock();
    let agent = world.workspace.agent_mut(&agent)?;
    let target = agent.history.number(id_before(":deploy", &segment)?)?;
    agent.check_writable()?;
    // What stopped a revision once stops it again.
    let failure = agent.history.deploys.iter().filter(|past| past.target == target).find_map(|past| past.failure);
    let actor = headers.get("x-fruxon-actor").and_then(|name| name.to_str().ok());
    agent.history.deploy(target, now_ms(), failure).actor = actor.map(str::to_owned);
    if let Some(reason) = failure {
        return Err(Problem::bad_request(reason));
    }
    tokio::spawn(send_traffic(demo.clone(), agent.id.clone(), agent.history.successful_deploys().count()));
    let connectors = activations(agent.history.broken_connector.as_deref());
    Ok(Json(json!({ "agentId": agent.id, "revision": target, "connectorActivations": connectors })))
}

fn activations(failed_connector: Option<&str>) -> Value {
    failed_connector.iter().map(|id| json!({ "integrationId": id, "status": "FAILED" })).collect()
}

/// A day's runs within a minute or so, so that whoever watches the deploy reaches a verdict. The next deploy ends it.
async fn send_traffic(demo: Demo, agent: String, deploy_count: usize) {
    // Failures are dealt evenly, so that the verdict does not come down to luck.
    let mut failure_debt = 0.0;
    for _ in 0..demo.runs_after_deploy {
        sleep(demo.frame_delay).await;
        let mut world = demo.lock();
        let Ok(agent) = world.workspace.agent_mut(&agent) else { return };
        if agent.history.successful_deploys().count() != deploy_count {
            return;
        }
        add_live_run(agent, now_ms(), |error_rate| {
            failure_debt += error_rate;
            let fails = failure_debt >= 1.0;
            failure_debt %= 1.0;
            fails
        });
    }
}
