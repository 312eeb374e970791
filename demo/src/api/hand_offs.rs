//! Conversations that went to a person: the console's list of them, and their series.

use std::collections::BTreeMap;

use axum::{
    Json,
    extract::{Path, State},
};
use serde::Deserialize;
use serde_json::json;

use super::{extract::Query, paging::Paging, reliability::SeriesQuery};
use crate::{
    clock::{DAY, HOUR, MINUTE, floor_to, now_ms},
    problem::Answer,
    state::Demo,
    workspace::{Agent, Origin, Run, random_id, seeded},
};

/// Conversations have been counted for fewer days than runs have.
const COUNTED_DAYS: i64 = 45;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Filter {
    agent_id: String,
    opened_after_ms: Option<i64>,
    opened_before_ms: Option<i64>,
}

fn handing_off(agent: &Agent) -> impl DoubleEndedIterator<Item = &Run> {
    agent.listable_runs().iter().filter(|run| run.origin == Origin::Production && run.hands_off())
}

/// One that is under eight hours old still waits. Of the others, nobody took one in five.
pub async fn list(State(demo): State<Demo>, Query(filter): Query<Filter>, Query(paging): Query<Paging>) -> Answer {
    let world = demo.lock();
    let window = filter.opened_after_ms.unwrap_or(0)..=filter.opened_before_ms.unwrap_or(i64::MAX);
    let opened = |run: &Run| run.start + run.duration;
    let runs = handing_off(world.workspace.agent(&filter.agent_id)?).rev().filter(|run| window.contains(&opened(run)));
    paging.page(runs.collect::<Vec<_>>(), |run| {
        let mut rng = seeded((run.id, "hand-off"));
        let (state, taken_at) = match rng.u8(0..5) {
            _ if now_ms() - opened(run) < 8 * HOUR => ("OPEN", None),
            0 => ("EXPIRED", None),
            _ => ("RESOLVED", Some(opened(run) + 4 * MINUTE)),
        };
        json!({
            "id": random_id(&mut rng),
            "state": state,
            "agentRevision": run.revision,
            "customerParticipantId": run.participant,
            "openedAt": opened(run),
            "humanObservedAt": taken_at,
        })
    })
}

pub async fn timeseries(
    State(demo): State<Demo>,
    Path(agent): Path<String>,
    Query(query): Query<SeriesQuery>,
) -> Answer {
    let world = demo.lock();
    let agent = world.workspace.agent(&agent)?;
    let (interval, step, window) = query.resolved()?;
    let counted_from = agent.today - COUNTED_DAYS * DAY;
    let escalated: Vec<_> = handing_off(agent).filter_map(|run| run.episode).collect();
    let mut buckets = BTreeMap::<i64, [u32; 3]>::new();
    for topic in &agent.topics {
        if !topic.is_sandbox && topic.created >= counted_from && window.contains(&topic.created) {
            let [conversations, hand_offs, dead_ends] = buckets.entry(floor_to(topic.created, step)).or_default();
            *conversations += 1;
            *hand_offs += u32::from(topic.episodes.iter().any(|episode| escalated.contains(&episode.id)));
            *dead_ends += u32::from(topic.state == "ABANDONED");
        }
    }
    let point = |(start, [conversations, hand_offs, dead_ends]): (i64, [u32; 3])| {
        json!({
            "bucketStartMs": start,
            "conversations": conversations,
            "escalated": hand_offs,
            "deadEnded": dead_ends,
        })
    };
    Ok(Json(json!({
        "interval": interval,
        "window": { "fromMs": window.start, "toMs": window.end },
        "countedFromMs": counted_from,
        "points": buckets.into_iter().map(point).collect::<Vec<_>>(),
    })))
}
