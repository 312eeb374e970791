//! What is read to tell the size of a backtest before it starts.

use api::ids::Id;
use engine::backtest::count_turns;
use futures::future::try_join;
use model::backtest::SampleScope;

use super::agent_key;
use crate::{clock::server_now, query::Query};

/// Each is `None` where the API tells no total.
#[derive(Clone, Copy, PartialEq)]
pub struct TurnCounts {
    pub all: Option<u64>,
    pub by_deployed: Option<u64>,
}

/// `None` for a window that cannot be used.
pub fn turn_counts(agent: &Id, scope: &SampleScope, deployed: Option<u32>) -> Option<Query<TurnCounts>> {
    let window = scope.window(server_now()).ok()?;
    let agent = agent.clone();
    let key = format!("{}/turns?{} of {}", agent_key(&agent), scope.query(), deployed.unwrap_or_default());
    Some(Query::new(key, move |client| {
        let agent = agent.clone();
        async move {
            let count = |revision: Option<u32>| count_turns(&client, &agent, window, revision);
            let (all, by_deployed) = try_join(count(None), count(deployed)).await?;
            Ok(TurnCounts { all, by_deployed: deployed.and(by_deployed) })
        }
    }))
}
