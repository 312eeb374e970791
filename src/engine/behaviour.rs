//! The reads that count what an agent did on each side of a deploy.

use api::{
    error::ApiError,
    ids::Id,
    paging::Pager,
    reliability::Origin,
    runs::{self, Run, RunFilter},
};
use futures::future::try_join_all;
use model::{
    actions::usage::UsedActions,
    reliability::{
        behaviour::{Behaviour, BehaviourComparison, MOST_COMPARED_TOOLS},
        deploys::Period,
        statistics::Failures,
    },
};

/// `count` gives a list's length. `None` where the API tells none. Every count comes from the same list of runs, so a
/// share's two numbers fit each other.
pub async fn compare_behaviour(
    agent: &Id,
    sides: [Period; 2],
    origin: Origin,
    actions: &UsedActions,
    count: impl AsyncFn(Pager<Run>) -> Result<Option<u64>, ApiError>,
) -> Result<Option<BehaviourComparison>, ApiError> {
    let filters = sides.map(|side| RunFilter::within(side.window, Some(side.revision), origin));
    let compared = actions.known().take(MOST_COMPARED_TOOLS);
    let behaviours = compared.map(|action| Behaviour::Action { key: action.key.clone(), title: action.title.clone() });
    let behaviours: Vec<Behaviour> = behaviours.chain([Behaviour::ToolError]).collect();
    let showing = |behaviour: &Behaviour| {
        filters.map(|filter| match behaviour {
            Behaviour::Action { key, .. } => runs::calling(agent, filter, std::slice::from_ref(key)),
            Behaviour::ToolError => runs::with_tool_errors(agent, filter, &[]),
        })
    };
    let lists = filters.map(|filter| runs::list(agent, filter)).into_iter().chain(behaviours.iter().flat_map(showing));
    let lengths: Option<Vec<u64>> = try_join_all(lists.map(|list| count(list))).await?.into_iter().collect();
    let Some(([[before, after], parts @ ..], _)) = lengths.as_deref().map(<[u64]>::as_chunks::<2>) else {
        return Ok(None);
    };
    let shares = parts.iter().map(|[earlier, later]| {
        [Failures { runs: *before, errors: *earlier }, Failures { runs: *after, errors: *later }]
    });
    let left_out = actions.0.len() + 1 - behaviours.len();
    Ok(Some(BehaviourComparison::of(behaviours.into_iter().zip(shares).collect(), left_out)))
}
