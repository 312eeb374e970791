//! What checks and a run of cases read.

use std::hash::{DefaultHasher, Hash, Hasher};

use api::{
    agents,
    client::{Client, static_text},
    drafts::{self, DraftVersion},
    error::ApiError,
    ids::Id,
    judge::{self, Metric},
};
use futures::future::try_join;
use model::cases::{Case, Versions, file};

use super::agent_key;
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
    let listed = async {
        match client.get(drafts::list(&agent)).await {
            // Without the list, a draft on the deployed revision can still be found.
            Err(error) if matches!(error.status(), Some(404 | 405)) => Ok(Vec::new()),
            listed => listed,
        }
    };
    let (details, listed) = try_join(client.get(agents::get(&agent)), listed).await?;
    let deployed = details.current_revision.filter(|number| *number > 0);
    let other_bases =
        listed.iter().rev().filter_map(|draft| draft.base_revision).filter(|base| Some(*base) != deployed);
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
