//! Agents, their revisions, deploys and prompts, and customers' names.

use std::{collections::HashSet, sync::Arc};

use api::{
    agents::{self, Agent, Deploy, Participant, Prompt, Revision},
    ids::Id,
};

use super::agent_key;
use crate::query::{Keep, Lane, Query};

/// With the forks' streams open, this still leaves one of the browser's six connections for Approve.
const NAMES: Lane = Lane { name: "names", at_once: 2 };

/// Each agent that is not deleted, once.
pub fn all() -> Query<Vec<Arc<Agent>>> {
    Query::new("/agents".into(), |client| async move {
        let mut seen = HashSet::new();
        let listed = client.all(agents::list()).await?.into_iter();
        Ok(listed.filter(|agent| !agent.is_deleted() && seen.insert(agent.id.clone())).map(Arc::new).collect())
    })
}

pub fn details(agent: &Id) -> Query<Agent> {
    Query::of(agents::get(agent))
}

pub fn revisions(agent: &Id) -> Query<Vec<Revision>> {
    let agent = agent.clone();
    Query::new(format!("{}/revisions", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move {
            match client.all(agents::revisions(&agent)).await {
                // An older server has the list under another name.
                Err(error) if matches!(error.status(), Some(404 | 405)) => client.all(agents::history(&agent)).await,
                listed => listed,
            }
        }
    })
}

pub fn deploys(agent: &Id) -> Query<Vec<Deploy>> {
    Query::of(agents::deploys(agent))
}

pub fn system_blocks(agent: &Id, revision: u32) -> Query<Prompt> {
    Query::of(agents::prompt(agent, revision))
}

pub fn customer(id: &Id) -> Query<Participant> {
    Query::of(agents::participant(id)).keep(Keep::Always).in_lane(NAMES)
}
