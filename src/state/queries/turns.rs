//! What the agent did at a turn of a transcript, beyond what its rows say.

use api::{ids::Id, runs};
use model::{
    runs::locate::may_answer_a_turn,
    runs::turns::{ToolCount, UnansweredTurn, tool_counts},
};

use super::{agent_key, runs::locate};
use crate::query::{Lane, Query};

/// These reads only annotate rows, so they leave the other connections to messages and forks.
const ANNOTATIONS: Lane = Lane { name: "turns", at_once: 2 };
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
    query.in_lane(ANNOTATIONS).summary()
}

/// The failed run that this turn started, if there is one.
pub fn failed_run(agent: &Id, customer: &Id, turn: UnansweredTurn) -> Query<Option<Id>> {
    let key = format!("{}/messages/{}/failure", agent_key(agent), turn.message);
    let (agent, pager) = (agent.clone(), runs::of_customer(agent, turn.filter(), customer));
    let query = Query::new(key, move |client| {
        let (agent, mut pager) = (agent.clone(), pager.clone());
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
    query.in_lane(ANNOTATIONS).summary()
}
