//! Which of an agent's drafts to edit. There can be one on each revision.

use api::{client::Client, drafts, error::ApiError, ids::Id, revisions};
use futures::future::join;
use model::authoring::{changes::are_alike, editor::Source};

use crate::queries::authoring::{deployed_revision, draft_bases, latest_revisions};

pub(super) struct Found {
    /// `None` for an agent without any revision.
    pub source: Option<Source>,
    /// Each revision that has a draft.
    pub bases: Vec<u32>,
}

pub(super) async fn find(client: &Client, agent: &Id, wanted_base: Option<u32>) -> Result<Found, ApiError> {
    let (bases, deployed) = join(draft_bases(client, agent), deployed_revision(client, agent)).await;
    let bases = bases?;
    let base = match wanted_base.or(deployed?) {
        Some(base) => Some(base),
        None => latest_revisions(client, agent).await?.into_iter().max(),
    };
    let Some(base) = base else { return Ok(Found { source: None, bases }) };
    let mut source = source_at(client, agent, base).await?;
    if let (None, None, Some(other_base)) = (wanted_base, source.version, bases.iter().max()) {
        // A draft outlives its publishing. Once customers have all that it says, work goes on from their revision.
        let other = source_at(client, agent, *other_base).await?;
        if other.version.is_some() && !other.payload.publishable().is_some_and(|cut| are_alike(&cut, &source.payload)) {
            source = other;
        }
    }
    Ok(Found { source: Some(source), bases })
}

pub(super) async fn source_at(client: &Client, agent: &Id, base: u32) -> Result<Source, ApiError> {
    Ok(match client.get(drafts::get(agent, base)).await? {
        Some(draft) => Source { base, version: Some(draft.version), payload: draft.payload },
        None => Source { base, version: None, payload: client.get(revisions::get(agent, base)).await? },
    })
}
