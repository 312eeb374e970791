//! Failed runs, and the cause in each one's trace.

use std::collections::HashSet;

use crate::clock::server_now;
use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    paging::MOST_PAGES,
    reliability::{SeriesQuery, timeseries},
    runs::{self, Run},
};
use leptos::prelude::*;
use model::{
    failures::{
        reading::{Gap, Reading},
        sample::MOST_RUNS,
        view::{FailuresView, Kind},
    },
    reliability::series::Series,
    route,
};

use super::{agent_key, reliability::filled};
use crate::query::{Keep, Query};

const DATA_KEYS: [&str; 6] = ["from", "to", "range", "revision", "origin", "kind"];

pub struct FailedRuns {
    pub view: FailuresView,
    /// Newest first.
    pub runs: Vec<Run>,
    /// Whether the window has more runs than these.
    pub is_cut: bool,
    /// It is cut by the server, and not by the limit.
    pub is_stalled: bool,
    pub total: Option<u64>,
}

/// `None` for a link that cannot be listed. `listed` counts the runs while their pages come in.
pub fn list(agent: &Id, query: &route::Query, listed: RwSignal<usize>) -> Option<Query<FailedRuns>> {
    let (agent, query) = (agent.clone(), query.only(&DATA_KEYS));
    let first_asked = FailuresView::parse(&query, server_now()).ok()?;
    Some(Query::new(format!("{}/failures?{query}", agent_key(&agent)), move |client| {
        read_list(client, agent.clone(), FailuresView::parse(&query, server_now()).unwrap_or(first_asked), listed)
    }))
}

async fn read_list(
    client: Client,
    agent: Id,
    view: FailuresView,
    listed: RwSignal<usize>,
) -> Result<FailedRuns, ApiError> {
    let (mut pager, mut seen, mut runs) = (view.pager(&agent), HashSet::new(), Vec::new());
    for _ in 0..MOST_PAGES {
        listed.try_set(runs.len());
        runs.extend(client.next_page(&mut pager).await?.into_iter().filter(|run| seen.insert(run.id.clone())));
        if pager.is_finished() || runs.len() >= MOST_RUNS {
            break;
        }
    }
    let is_cut = !pager.has_read_all() || runs.len() > MOST_RUNS;
    runs.truncate(MOST_RUNS);
    Ok(FailedRuns { view, runs, is_cut, is_stalled: pager.is_stalled(), total: pager.total })
}

pub fn series(agent: &Id, asked: SeriesQuery) -> Query<Series> {
    let agent = agent.clone();
    Query::new(timeseries(&agent, asked).target.to_string(), move |client| {
        let agent = agent.clone();
        async move { filled(&client, &agent, asked).await }
    })
}

/// The trace itself is dropped. A rate limit fails this at once, so that the reader of many can slow down.
pub fn reading(agent: &Id, run: &Id, kind: Kind) -> Query<Reading> {
    let read = runs::trace(agent, run);
    let query = Query::new(format!("{}/{kind:?}", read.target), move |client| {
        let read = read.clone();
        async move {
            match client.stopping_at_rate_limits().get(read).await {
                Ok(answer) => Ok(Reading::of(kind, &answer.trace.map(|trace| trace.traces).unwrap_or_default())),
                Err(error) => Gap::of(&error).map(Reading::Gap).ok_or(error),
            }
        }
    });
    query.keep(Keep::Always).summary()
}
