//! Failed runs, and the cause in each one's trace.

use api::{
    ids::Id,
    reliability::{SeriesQuery, timeseries},
    runs,
};
pub use engine::lists::failed_runs::FailedRuns;
use leptos::prelude::*;
use model::{
    failures::{
        reading::{Gap, Reading},
        view::{FailuresView, Kind},
    },
    reliability::series::Series,
    route::Params,
};

use super::{agent_key, reliability::filled};
use crate::{
    clock::server_now,
    query::{Keep, Query},
};

const DATA_KEYS: [&str; 6] = ["from", "to", "range", "revision", "origin", "kind"];

/// `None` for a link that cannot be listed. `listed` counts the runs while their pages come in.
pub fn list(agent: &Id, params: &Params, listed: RwSignal<usize>) -> Option<Query<FailedRuns>> {
    let agent = agent.clone();
    let params = params.only(&DATA_KEYS);
    let first_asked = FailuresView::parse(&params, server_now()).ok()?;
    Some(Query::new(format!("{}/failures?{params}", agent_key(&agent)), move |client| {
        let view = FailuresView::parse(&params, server_now()).unwrap_or(first_asked);
        FailedRuns::read(client, agent.clone(), view, server_now(), move |count| {
            listed.try_set(count);
        })
    }))
}

pub fn series(agent: &Id, asked: SeriesQuery) -> Query<Series> {
    let agent = agent.clone();
    Query::new(timeseries(&agent, asked).target.to_string(), move |client| {
        let agent = agent.clone();
        async move { filled(&client, &agent, asked).await }
    })
}

/// The trace itself is dropped.
pub fn reading(agent: &Id, run: &Id, kind: Kind) -> Query<Reading> {
    let read = runs::trace(agent, run);
    let query = Query::new(format!("{}/{kind:?}", read.target), move |client| {
        let read = read.clone();
        async move {
            match client.get(read).await {
                Ok(answer) => Ok(Reading::of(kind, &answer.trace.map(|trace| trace.traces).unwrap_or_default())),
                Err(error) => Gap::of(&error).map(Reading::Gap).ok_or(error),
            }
        }
    });
    query.keep(Keep::Always).summary().paced()
}
