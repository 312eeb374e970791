//! The reads that tell what runs cost.

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    reliability::Origin,
    runs::{self, RunFilter, RunStatus},
    sandbox,
};
use model::{
    cases::cost::{self, RunPrice},
    fork::UnattendedResult,
};

/// From the latest page of production's runs. A new agent may have only tests so far.
pub async fn read_run_price(client: &Client, agent: &Id) -> Result<Option<RunPrice>, ApiError> {
    for origin in [Origin::Production, Origin::Test] {
        let status = Some(RunStatus::Completed);
        let filter = RunFilter { status, revision: None, origin, from: None, to: None, min_duration_ms: None };
        if let Some(price) = RunPrice::of(&client.next_page(&mut runs::list(agent, filter)).await?) {
            return Ok(Some(price));
        }
    }
    Ok(None)
}

/// `None` where Fruxon does not tell.
pub(super) async fn read_attempt_cost(client: &Client, agent: &Id, attempt: &UnattendedResult) -> Option<f64> {
    let listed = client.get(sandbox::runs(agent, attempt.sandbox.as_ref()?)).await.ok()?;
    cost::of_sandbox(&listed.items, attempt.turns_sent)
}
