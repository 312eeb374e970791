//! What the agent did at a turn of a transcript, beyond what its rows say.

use api::{ids::Id, runs};
use engine::turns::read_turn;
use futures::future::try_join_all;
use model::{
    actions::kinds::ToolKinds,
    runs::{
        trace::{ToolUse, tool_uses},
        turns::{TurnRun, TurnSource},
    },
};

use super::{agent_key, tools::read_kinds};
use crate::{query::Query, session::Session};

/// The run that is shown with a row, if there is one. Only a turn with no reply needs its `customer`.
pub fn run(session: Session, agent: &Id, customer: Option<Id>, source: TurnSource) -> Query<Option<TurnRun>> {
    let key = match &source {
        TurnSource::Reply(run) => format!("{}/turn", runs::get(agent, run).target),
        TurnSource::Unanswered(turn) => format!("{}/messages/{}/run", agent_key(agent), turn.message),
    };
    let agent = agent.clone();
    let cache = session.cache();
    let may_read_traces = session.allows("traces:read");
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let customer = customer.clone();
        let source = source.clone();
        let cache = cache.clone();
        async move {
            let run = read_turn(&client, &agent, customer.as_ref(), &source, may_read_traces).await?;
            let Some(run) = run else { return Ok(None) };
            let integrations = ToolKinds::integrations_of(run.calls().map(|(_, call)| call.name.as_str()));
            Ok(Some(TurnRun { kinds: read_kinds(&cache, integrations).await, ..run }))
        }
    });
    query.paced()
}

/// The tool calls of these runs together, without their results.
pub fn calls_of(agent: &Id, runs: &[Id]) -> Query<Vec<ToolUse>> {
    let reads: Vec<_> = runs.iter().map(|run| runs::trace(agent, run)).collect();
    let key = reads.iter().map(|read| read.target.to_string()).collect::<Vec<_>>().join(" and ");
    let query = Query::new(key, move |client| {
        let reads = reads.clone();
        async move {
            let answers = try_join_all(reads.into_iter().map(|read| client.get(read))).await?;
            let calls =
                answers.into_iter().filter_map(|answer| answer.trace).flat_map(|trace| tool_uses(&trace.traces));
            Ok(calls.map(|call| ToolUse { result: None, ..call }).collect())
        }
    });
    query.paced().summary()
}
