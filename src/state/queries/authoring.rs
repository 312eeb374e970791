//! Whole revisions, and what the Publish dialog, the Deploy dialog and the watch show.

use api::{
    agents::{self, Deploy},
    client::Client,
    drafts::{self, DraftVersion},
    error::ApiError,
    ids::Id,
    payload::Payload,
    reliability::{Interval, Origin, SeriesQuery},
    revisions,
};
use futures::future::join;
use model::{
    authoring::{deploy::Live, publish::Proposal, watch},
    reliability::{
        deploys::Side,
        statistics::{Failures, Totals},
    },
};

use super::{agent_key, reliability::filled};
use crate::{
    clock::server_now,
    query::{Keep, Query},
};

pub fn revision(agent: &Id, number: u32) -> Query<Payload> {
    Query::of(revisions::get(agent, number)).keep(Keep::Always)
}

/// `None` where the draft is gone.
pub fn proposal(agent: &Id, base: u32) -> Query<Option<Proposal>> {
    let (key, agent) = (format!("{}/proposal/{base}", agent_key(agent)), agent.clone());
    Query::new(key, move |client| read_proposal(client, agent.clone(), base)).keep(Keep::WhileShown)
}

async fn read_proposal(client: Client, agent: Id, base: u32) -> Result<Option<Proposal>, ApiError> {
    let Some(draft) = client.get(drafts::get(&agent, base)).await? else { return Ok(None) };
    let began_as = client.get(revisions::get(&agent, base)).await?;
    let deployed = match deployed_revision(&client, &agent).await? {
        Some(number) if number == base => Some((number, began_as.clone())),
        Some(number) => Some((number, client.get(revisions::get(&agent, number)).await?)),
        None => None,
    };
    Ok(Proposal::new(DraftVersion { base, version: draft.version }, &draft.payload, began_as, deployed))
}

/// What is deployed now. No earlier answer is ever shown in its place.
pub fn live(agent: &Id) -> Query<Live> {
    let (key, agent) = (format!("{}/live", agent_key(agent)), agent.clone());
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        async move { read_live(&client, &agent).await }
    });
    query.keep(Keep::WhileShown)
}

pub(crate) async fn read_live(client: &Client, agent: &Id) -> Result<Live, ApiError> {
    let (revision, deploys) = join(deployed_revision(client, agent), client.get(agents::deploys(agent))).await;
    // The list only explains a failure, so a rollback must not depend on it.
    Ok(Live { revision: revision?, deploys: deploys.ok() })
}

pub(crate) async fn deployed_revision(client: &Client, agent: &Id) -> Result<Option<u32>, ApiError> {
    Ok(client.get(agents::get(agent)).await?.deployed_revision())
}

/// Each revision that has a draft. An older server has no such list, and so names none.
pub(crate) async fn draft_bases(client: &Client, agent: &Id) -> Result<Vec<u32>, ApiError> {
    match client.get(drafts::list(agent)).await {
        Ok(listed) => Ok(listed.iter().filter_map(|draft| draft.base_revision).collect()),
        Err(error) if matches!(error.status(), Some(404 | 405)) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// The numbers on the first page of the revisions, which holds the newest.
pub(crate) async fn latest_revisions(client: &Client, agent: &Id) -> Result<Vec<u32>, ApiError> {
    let page = match client.next_page(&mut agents::revisions(agent)).await {
        Err(error) if matches!(error.status(), Some(404 | 405)) => client.next_page(&mut agents::history(agent)).await,
        page => page,
    };
    Ok(page?.iter().map(|revision| revision.agent_revision).collect())
}

pub fn runs_before(agent: &Id, side: Side) -> Query<Failures> {
    let key = format!("{}/before/{}/{}/{}", agent_key(agent), side.revision, side.window.from, side.window.to);
    let agent = agent.clone();
    Query::new(key, move |client| count_runs(client, agent.clone(), side))
}

/// Each read reaches up to its own present.
pub fn runs_since(agent: &Id, deploy: &Deploy) -> Query<Failures> {
    let key = format!("{}/since/{}/{}", agent_key(agent), deploy.target_revision, deploy.created_at);
    let (agent, deploy) = (agent.clone(), deploy.clone());
    Query::new(key, move |client| count_runs(client, agent.clone(), watch::since(&deploy, server_now())))
        .keep(Keep::WhileShown)
}

async fn count_runs(client: Client, agent: Id, Side { revision, window }: Side) -> Result<Failures, ApiError> {
    let asked = SeriesQuery { revision: Some(revision), interval: Interval::Hour, origin: Origin::Production, window };
    Ok(Totals::of(&filled(&client, &agent, asked).await?.slots).failures)
}
