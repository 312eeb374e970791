//! Reads about an agent's revisions that drafts, publishing and deploys share.

use api::{
    agents::{self, Deploy},
    client::Client,
    error::ApiError,
    ids::Id,
};

pub(crate) async fn read_deployed(client: &Client, agent: &Id) -> Result<Option<u32>, ApiError> {
    Ok(client.get(agents::get(agent)).await?.deployed_revision())
}

/// The numbers on the first page of the revisions, which holds the newest.
pub(crate) async fn read_latest(client: &Client, agent: &Id) -> Result<Vec<u32>, ApiError> {
    let page = match client.next_page(&mut agents::revisions(agent)).await {
        Err(error) if is_unknown_call(&error) => client.next_page(&mut agents::history(agent)).await,
        page => page,
    };
    Ok(page?.iter().map(|revision| revision.agent_revision).collect())
}

/// Empty where this server or this token never gives the list.
pub(crate) async fn read_deploys(client: &Client, agent: &Id) -> Result<Vec<Deploy>, ApiError> {
    match client.get(agents::deploys(agent)).await {
        Err(error) if is_unknown_call(&error) || error.status() == Some(403) => Ok(Vec::new()),
        deploys => deploys,
    }
}

/// How an older server answers a call that it lacks.
pub(crate) fn is_unknown_call(error: &ApiError) -> bool {
    matches!(error.status(), Some(404 | 405))
}
