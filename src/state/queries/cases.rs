//! What checks and a run of cases read.

use api::{
    ids::Id,
    judge::{self, Metric},
};
pub use engine::role::AdminRole;
use engine::{drafts::read_versions, role::read_admin_role};
use model::cases::{Case, Versions, file};
use platform::fetch::static_text;

use super::agent_key;
use crate::{
    query::{Keep, Query},
    storage,
};

pub fn budgets(agent: &Id) -> Query<Vec<api::health::Budget>> {
    Query::of(api::health::budgets(agent))
}

pub fn admin_role(agent: &Id) -> Query<AdminRole> {
    let agent = agent.clone();
    Query::new(format!("{}/role", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move { Ok(read_admin_role(&client, &agent).await) }
    })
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
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        async move { read_versions(&client, &storage::tab(), &agent).await }
    });
    query.keep(Keep::WhileShown)
}
