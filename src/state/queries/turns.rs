//! What the agent did at a turn of a transcript, beyond what its rows say.

use api::{ids::Id, runs};
use engine::locate::locate;
use futures::future::try_join_all;
use model::{
    runs::locate::may_answer_a_turn,
    runs::trace::{ToolUse, tool_uses},
    runs::turns::{ToolCount, UnansweredTurn, tool_counts},
};

use super::agent_key;
use crate::query::Query;

const MOST_CANDIDATES: usize = 3;

/// `None` where the server has no trace, which is not the same as a run that called no tool.
pub fn tools(agent: &Id, run: &Id) -> Query<Option<Vec<ToolCount>>> {
    let read = runs::trace(agent, run);
    let query = Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move {
            let steps = client.get(read).await?.trace.map(|trace| trace.traces).filter(|steps| !steps.is_empty());
            Ok(steps.map(|steps| tool_counts(&steps)))
        }
    });
    query.paced().summary()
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

/// The failed run that this turn started, if there is one.
pub fn failed_run(agent: &Id, customer: &Id, turn: UnansweredTurn) -> Query<Option<Id>> {
    let key = format!("{}/messages/{}/failure", agent_key(agent), turn.message);
    let pager = runs::of_customer(agent, turn.filter(), customer);
    let agent = agent.clone();
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let mut pager = pager.clone();
        async move {
            let newest_first = client.next_page(&mut pager).await?;
            // The search of Open conversation decides, so that a run leads to the turn that leads to it.
            for run in newest_first.into_iter().rev().filter(may_answer_a_turn).take(MOST_CANDIDATES) {
                let place = locate(client.clone(), agent.clone(), run.clone()).await?;
                if place.is_ok_and(|place| place.message == turn.message) {
                    return Ok(Some(run.id));
                }
            }
            Ok(None)
        }
    });
    query.paced().summary()
}
