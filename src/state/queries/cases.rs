//! What checks and a run of cases read.

use api::{
    ids::{Id, MessageId},
    judge::{self, Metric},
};
pub use engine::role::AdminRole;
use engine::{
    cases::read_run_price,
    drafts::read_versions,
    original::{RealTurn, read_real_turns},
    role::read_admin_role,
};
use model::{
    actions::kinds::ToolKinds,
    cases::{Case, Evidence, Versions, cost::RunPrice, team},
};
use platform::fetch::static_bytes;

use super::{agent_key, tools::read_kinds};
use crate::{
    query::{Keep, Query},
    session::Session,
    storage,
};

pub fn run_price(agent: &Id) -> Query<Option<RunPrice>> {
    let agent = agent.clone();
    Query::new(format!("{}/run price", agent_key(&agent)), move |client| {
        let agent = agent.clone();
        async move { read_run_price(&client, &agent).await }
    })
}

/// What really happened at the turn of `message`, and at those after it, up to `count` turns in all.
pub fn originals(session: Session, agent: &Id, topic: &Id, message: MessageId, count: usize) -> Query<Vec<Evidence>> {
    let key = format!("{}/messages/{message}/{count} originals", agent_key(agent));
    let agent = agent.clone();
    let topic = topic.clone();
    let cache = session.cache();
    let may_read_traces = session.allows("traces:read");
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let topic = topic.clone();
        let cache = cache.clone();
        async move {
            let mut originals = Vec::new();
            for turn in read_real_turns(&client, &agent, (&topic, message), count, may_read_traces).await? {
                let RealTurn { customer_words, reply, run } = turn;
                let run = run.unwrap_or_default();
                let integrations = ToolKinds::integrations_of(run.calls().map(|(_, call)| call.name.as_str()));
                let kinds = read_kinds(&cache, integrations).await;
                let status = run.record.map(|record| record.status).unwrap_or_default();
                originals.push(Evidence::of_original(
                    &customer_words,
                    reply.as_deref(),
                    status,
                    run.calls.as_deref(),
                    &kinds,
                ));
            }
            Ok(originals)
        }
    });
    query.summary()
}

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

/// The agent's cases, `None` where the host has none for it, or why the file cannot be used.
pub type ServedCases = Result<Option<Vec<Case>>, String>;

/// `is_shared` says that every agent is sent to this address.
pub fn served(address: String, agent: &Id, is_shared: bool) -> Query<ServedCases> {
    let agent = agent.clone();
    Query::new(format!("cases of {agent} at {address}"), move |_| {
        let agent = agent.clone();
        let address = address.clone();
        async move { Ok(team::read(static_bytes(&address).await?.as_deref(), &agent, is_shared)) }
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
