//! What an agent did on each side of a deploy.

use api::{
    ids::Id,
    reliability::{Origin, Window},
};
use engine::behaviour::compare_behaviour;
use model::reliability::{behaviour::BehaviourComparison, deploys::Period};

use super::{agent_key, runs::count, tools::read_actions};
use crate::query::{Cache, Query};

/// `None` where the API tells no totals. Each count goes through `cache`, so a side that has ended is read once.
pub fn comparison(cache: Cache, agent: &Id, sides: [Period; 2], origin: Origin) -> Query<Option<BehaviourComparison>> {
    let [before, after] = sides;
    let both = Window { from: before.window.from, to: after.window.to };
    let key =
        format!("{}/behaviour/{}/{}/{}/{}", agent_key(agent), origin.wire(), both.from, after.window.from, both.to);
    let agent = agent.clone();
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let cache = cache.clone();
        async move {
            let actions = read_actions(&client, &cache, &agent, both, origin).await?;
            compare_behaviour(&agent, sides, origin, &actions, async |list| Ok(*cache.fetch(count(&list)).await?)).await
        }
    });
    query.summary().paced()
}
