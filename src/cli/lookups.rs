//! The reads that a command starts with. If one fails, the command does not start.

use api::{
    agents::{self, Agent, Health},
    client::Client,
    drafts::SavedDraft,
    excerpt::excerpt,
    ids::Id,
};
use engine::{Engine, drafts::read_meant};

use crate::exit::CannotStart;

pub async fn sign_in(client: &Client) -> Result<Health, CannotStart> {
    let workspace = excerpt(client.workspace().as_str());
    client.get(agents::health()).await.map_err(|error| match error.status() {
        Some(404) => CannotStart(format!(
            "There is no workspace “{workspace}” at this API (HTTP 404). Check its spelling, and that FRUXON_BASE_URL \
             names the workspace's region."
        )),
        _ => CannotStart::after(&format!("Could not sign in to “{workspace}”"), &error),
    })
}

pub async fn read_agent(client: &Client, agent: &Id) -> Result<Agent, CannotStart> {
    let what = format!("Could not read the agent “{}”", excerpt(agent.as_str()));
    client.get(agents::get(agent)).await.map_err(|error| CannotStart::after(&what, &error))
}

/// The caller's own draft, with its base.
pub async fn read_draft(engine: &Engine, agent: &Id) -> Result<(u32, SavedDraft), CannotStart> {
    let found = read_meant(engine.client(), &engine.tab, agent).await;
    let found = found.map_err(|error| CannotStart::after(&format!("Could not read your draft of {agent}"), &error))?;
    found.ok_or_else(|| format!("This token has no draft of {agent}. Save one on the Prompt tab.").into())
}
