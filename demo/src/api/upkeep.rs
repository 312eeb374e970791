//! Budgets, and the health of model keys and credentials.

use axum::{
    Json,
    extract::{Path, State},
};
use serde_json::{Value, json};

use crate::{
    clock::HOUR,
    problem::Answer,
    state::Demo,
    workspace::{Agent, dollars, random_id, seeded},
};

pub async fn budgets(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let budgets = agent.upkeep.budgets.iter().map(|budget| {
        let spent = agent.spent(budget);
        json!({
            "origin": budget.origin,
            "period": budget.period,
            "amount": dollars(budget.amount),
            "currentPeriodCost": dollars(spent),
            "usagePercent": format!("{:.2}", (spent * 10_000 / budget.amount) as f64 / 100.0),
            "enforceLimit": true,
        })
    });
    Ok(Json(budgets.collect()))
}

pub async fn model_health(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let key = json!({ "providerId": "example", "displayName": "Production model key" });
    Ok(report(agent, key, &agent.upkeep.model_health, "The model provider refused the last call."))
}

pub async fn credential_health(State(demo): State<Demo>, Path(agent): Path<String>) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let credential = match &agent.script.credential {
        Some(known) => json!({ "integrationId": known.integration, "displayName": known.name }),
        None => json!({ "integrationId": "orders", "displayName": "Orders" }),
    };
    Ok(report(agent, credential, &agent.upkeep.credential_health, "The integration refused the stored sign-in."))
}

fn report(agent: &Agent, mut item: Value, health: &str, detail: &str) -> Json<Value> {
    let is_fault = !matches!(health, "HEALTHY" | "UNKNOWN" | "UNSPECIFIED" | "");
    item["configId"] = json!(random_id(&mut seeded((&agent.id, detail))));
    item["health"] = json!(health);
    item["detail"] = json!(is_fault.then_some(detail));
    item["since"] = json!(is_fault.then_some(agent.today - 5 * HOUR));
    Json(json!({ "unhealthyCount": u8::from(is_fault), "items": [item] }))
}
