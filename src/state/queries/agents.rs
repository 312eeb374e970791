//! Agents, their revisions, deploys and prompts, and customers' names.

use std::{collections::HashSet, sync::Arc};

use api::{
    agents::{self, Agent, Deploy, Participant, Prompt, Revision},
    ids::Id,
    paging::Bounded,
};

use super::agent_key;
use crate::query::{Keep, Query};

/// Each agent that is not deleted, once.
pub fn all() -> Query<Bounded<Arc<Agent>>> {
    Query::new("/agents".into(), |client| async move {
        let mut seen = HashSet::new();
        let Bounded { items, extent } = client.up_to_the_limit(agents::list()).await?;
        let living = items.into_iter().filter(|agent| !agent.is_deleted() && seen.insert(agent.id.clone()));
        Ok(Bounded { items: living.map(Arc::new).collect(), extent })
    })
}

pub fn details(agent: &Id) -> Query<Agent> {
    Query::of(agents::get(agent))
}

pub fn revisions(agent: &Id) -> Query<Bounded<Revision>> {
    let agent = agent.clone();
    Query::new(format!("{}/revisions", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move {
            match client.up_to_the_limit(agents::revisions(&agent)).await {
                // An older server has the list under another name.
                Err(error) if matches!(error.status(), Some(404 | 405)) => {
                    client.up_to_the_limit(agents::history(&agent)).await
                }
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
    Query::of(agents::participant(id)).keep(Keep::Always).paced()
}
