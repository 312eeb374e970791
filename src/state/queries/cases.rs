//! What checks and a run of cases read.

use std::hash::{DefaultHasher, Hash, Hasher};

use api::{
    client::{Client, static_text},
    drafts::{self, DraftVersion},
    error::ApiError,
    ids::Id,
    judge::{self, Metric},
};
use futures::future::try_join;
use model::cases::{Case, Versions, file};

use super::{
    agent_key,
    authoring::{deployed_revision, draft_bases},
};
use crate::query::{Keep, Query};

pub fn budgets(agent: &Id) -> Query<Vec<api::health::Budget>> {
    Query::of(api::health::budgets(agent))
}

pub fn metrics() -> Query<Vec<Metric>> {
    Query::of(judge::metrics())
}

/// The cases that the demo offers. They are for one agent, so any other gets none.
pub fn samples(agent: &Id) -> Query<Vec<Case>> {
    let agent = agent.clone();
    Query::new(format!("sample cases of {agent}"), move |_| {
        let agent = agent.clone();
        async move {
            let text = static_text("/sample-cases.json").await?.unwrap_or_default();
            Ok(file::read(text.as_bytes(), &agent).unwrap_or_default())
        }
    })
}

/// What a run that started now would test.
pub fn versions(agent: &Id) -> Query<Versions> {
    let agent = agent.clone();
    let key = format!("{}/drafts/versions", agent_key(&agent));
    Query::new(key, move |client| read_versions(client, agent.clone())).keep(Keep::WhileShown)
}

async fn read_versions(client: Client, agent: Id) -> Result<Versions, ApiError> {
    let (deployed, bases) = try_join(deployed_revision(&client, &agent), draft_bases(&client, &agent)).await?;
    let other_bases = bases.into_iter().rev().filter(|base| Some(*base) != deployed);
    for base in deployed.into_iter().chain(other_bases) {
        if let Some(draft) = client.get(drafts::get(&agent, base)).await? {
            let mut hasher = DefaultHasher::new();
            draft.payload.to_string().hash(&mut hasher);
            let version = DraftVersion { base, version: draft.version };
            return Ok(Versions { deployed, draft: Some(version), draft_hash: Some(hasher.finish()) });
        }
    }
    Ok(Versions { deployed, ..Versions::default() })
}
