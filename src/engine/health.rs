//! The reads behind the diagnosis of whether an agent is in trouble. The overview and Reliability both use them.

use api::{client::Client, error::ApiError, health, ids::Id, reliability::timeseries, runs, wire::Millis};
use futures::future::join3;
use model::reliability::{
    health::{AgentHealth, Diagnosis},
    notices::Upkeep,
    series::Series,
    trouble::Scope,
};

pub async fn agent_health(client: &Client, agent: &Id, now: Millis) -> Result<AgentHealth, ApiError> {
    let (history, diagnosis) = judge(client, agent, Scope::production(now)).await?;
    Ok(AgentHealth::of(&history, diagnosis, upkeep(client, agent).await, now))
}

/// The diagnosis, with the series that it rests on.
pub async fn judge(client: &Client, agent: &Id, scope: Scope) -> Result<(Series, Diagnosis), ApiError> {
    let asked = scope.history();
    let response = client.get(timeseries(agent, asked)).await?;
    let history = Series::fill(&response, asked.interval, scope.window.to)?;
    let latest = match scope.closer_look(&history) {
        Some(filter) => client.next_page(&mut runs::list(agent, filter)).await,
        None => Ok(Vec::new()),
    };
    let troubles = scope.judge(&history, latest.as_deref().unwrap_or_default());
    Ok((history, Diagnosis { troubles, doubt: latest.err() }))
}

/// A read that fails is named in the result, since it must not hide what the others found.
pub async fn upkeep(client: &Client, agent: &Id) -> Upkeep {
    let (model_keys, credentials, budgets) = join3(
        client.get(health::models(agent)),
        client.get(health::credentials(agent)),
        client.get(health::budgets(agent)),
    )
    .await;
    let failures = [
        ("model keys", model_keys.as_ref().err()),
        ("credentials", credentials.as_ref().err()),
        ("budgets", budgets.as_ref().err()),
    ];
    Upkeep {
        unread: failures.into_iter().filter_map(|(what, error)| Some((what, error?.clone()))).collect(),
        model_keys: model_keys.unwrap_or_default().items,
        credentials: credentials.unwrap_or_default().items,
        budgets: budgets.unwrap_or_default(),
    }
}
