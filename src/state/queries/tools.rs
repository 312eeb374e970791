//! Which tools write, and which an agent has.

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    reliability::{Origin, Window},
    tools::{self, Tool},
};
use engine::tools::{read_known_tools, read_tools};
use futures::future::join_all;
use itertools::Itertools;
use model::{
    actions::{kinds::ToolKinds, usage::UsedActions},
    cases::KnownTools,
};

use crate::query::{Cache, Keep, Query};

fn of_integration(integration: &Id) -> Query<Vec<Tool>> {
    let integration = integration.clone();
    let query = Query::new(format!("/integrations/{}/tools", integration.encoded()), move |client| {
        let integration = integration.clone();
        async move { read_tools(&client, &integration).await }
    });
    query.keep(Keep::Always).paced()
}

/// It never fails: the tools of a list that cannot be read are of unknown kind.
pub async fn read_kinds(cache: &Cache, integrations: Vec<Id>) -> ToolKinds {
    let lists = join_all(integrations.iter().map(|integration| cache.fetch(of_integration(integration)))).await;
    ToolKinds(integrations.into_iter().zip(lists).filter_map(|(id, list)| Some((id, list.ok()?))).collect())
}

pub fn kinds(cache: Cache, integrations: Vec<Id>) -> Query<ToolKinds> {
    Query::new(format!("/integrations/kinds of {}", integrations.iter().map(Id::encoded).join(" ")), move |_| {
        let cache = cache.clone();
        let integrations = integrations.clone();
        async move { Ok(read_kinds(&cache, integrations).await) }
    })
}

pub(super) async fn read_actions(
    client: &Client,
    cache: &Cache,
    agent: &Id,
    window: Window,
    origin: Origin,
) -> Result<UsedActions, ApiError> {
    let usage = client.get(tools::usage_within(agent, window, origin)).await?;
    let integrations = ToolKinds::integrations_of(usage.tools.iter().map(|tool| tool.tool_key.as_str()));
    Ok(UsedActions::of(&usage, &read_kinds(cache, integrations).await))
}

pub fn known(cache: Cache, agent: &Id) -> Query<KnownTools> {
    let agent = agent.clone();
    let query = Query::new(format!("{}/known", tools::usage(&agent).target), move |client| {
        let cache = cache.clone();
        let agent = agent.clone();
        async move { read_known_tools(&client, &agent, async |integrations| read_kinds(&cache, integrations).await).await }
    });
    query.keep(Keep::Always)
}
