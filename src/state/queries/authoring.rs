//! Whole revisions, and what the Publish dialog, the Deploy dialog and the watch show.

use api::{
    agents::Deploy,
    client::Client,
    error::ApiError,
    ids::Id,
    payload::Payload,
    reliability::{Interval, Origin, SeriesQuery},
    revisions,
};
use engine::{deploying::read_live, publishing::read_proposal};
use model::{
    authoring::{deploy::Live, proposal::Proposal, watch},
    reliability::{deploys::Period, statistics::Totals},
};

use super::{agent_key, reliability::filled};
use crate::{
    clock::server_now,
    query::{Keep, Query},
    storage,
};

pub fn revision(agent: &Id, number: u32) -> Query<Payload> {
    Query::of(revisions::get(agent, number)).keep(Keep::Always)
}

/// `None` where there is no draft.
pub fn proposal(agent: &Id) -> Query<Option<Proposal>> {
    let agent = agent.clone();
    let query = Query::new(format!("{}/drafts/proposal", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move { read_proposal(&client, &storage::tab(), &agent).await }
    });
    query.keep(Keep::WhileShown)
}

/// What is deployed now. No earlier answer is ever shown in its place.
pub fn live(agent: &Id) -> Query<Live> {
    let key = format!("{}/live", agent_key(agent));
    let agent = agent.clone();
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        async move { read_live(&client, &agent).await }
    });
    query.keep(Keep::WhileShown)
}

pub fn runs_before(agent: &Id, side: Period) -> Query<Totals> {
    let key = format!("{}/before/{}/{}/{}", agent_key(agent), side.revision, side.window.from, side.window.to);
    let agent = agent.clone();
    Query::new(key, move |client| count_runs(client, agent.clone(), side))
}

/// Each read reaches up to its own present.
pub fn runs_since(agent: &Id, deploy: &Deploy) -> Query<Totals> {
    let key = format!("{}/since/{}/{}", agent_key(agent), deploy.target_revision, deploy.created_at);
    let agent = agent.clone();
    let deploy = deploy.clone();
    Query::new(key, move |client| count_runs(client, agent.clone(), watch::since(&deploy, server_now())))
        .keep(Keep::WhileShown)
}

async fn count_runs(client: Client, agent: Id, Period { revision, window }: Period) -> Result<Totals, ApiError> {
    let asked = SeriesQuery { revision: Some(revision), interval: Interval::Hour, origin: Origin::Production, window };
    Ok(Totals::of(&filled(&client, &agent, asked).await?.slots))
}
