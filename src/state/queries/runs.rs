//! Runs, their traces, and the way from a run to its conversation.

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    reliability::Origin,
    runs::{self, Run, TraceStep},
    topics,
    wire::Millis,
};
use model::{
    route,
    runs::{
        list::RunsView,
        locate::{Locator, MOST_MESSAGE_PAGES, MOST_TOPIC_PAGES, NoPlace, Place, origin_filter},
    },
};

use super::agent_key;
use crate::query::{Keep, Listed, Listing, Query};

impl Listed for Run {
    fn id(&self) -> &Id {
        &self.id
    }
}

/// `None` for a link that cannot be listed.
pub fn list(agent: &Id, query: &route::Query, now: Millis) -> Option<Listing<Run>> {
    let asked = RunsView::parse(query, now).ok()?;
    let key = format!("{}/executionRecords?{query}", agent_key(agent));
    Some(Listing::new(key, asked.pagers(agent), move |run| asked.shows(run)))
}

pub fn one(agent: &Id, run: &Id) -> Query<Run> {
    Query::of(runs::get(agent, run))
}

/// `None` where the server has no trace, which is not the same as a run that called no tool.
pub type Steps = Option<Vec<TraceStep>>;

pub fn trace(agent: &Id, run: &Id) -> Query<Steps> {
    let read = runs::trace(agent, run);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move {
            match client.get(read).await {
                Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(None),
                answer => Ok(answer?.trace.map(|trace| trace.traces).filter(|steps| !steps.is_empty())),
            }
        }
    })
}

/// The run's row in a conversation, or why there is none.
pub fn place(agent: &Id, run: &Run) -> Query<Result<Place, NoPlace>> {
    let (agent, run) = (agent.clone(), run.clone());
    let key = format!("{}/place", runs::get(&agent, &run.id).target);
    Query::new(key, move |client| locate(client, agent.clone(), run.clone())).keep(Keep::WhileShown)
}

async fn origin_of(client: &Client, agent: &Id, run: &Run) -> Result<Origin, ApiError> {
    for filter in Origin::KNOWN.iter().filter_map(|origin| origin_filter(run, *origin)) {
        if client.next_page(&mut runs::list(agent, filter)).await?.iter().any(|listed| listed.id == run.id) {
            return Ok(filter.origin);
        }
    }
    Ok(Origin::Unknown)
}

pub(super) async fn locate(client: Client, agent: Id, run: Run) -> Result<Result<Place, NoPlace>, ApiError> {
    let mut locator = Locator::new(&run, origin_of(&client, &agent, &run).await?);
    let (mut known, mut pages_left) = (Vec::new(), MOST_MESSAGE_PAGES);
    for customer in run.customers().take(MOST_TOPIC_PAGES) {
        let mut pager = topics::list(&agent, None, Some(customer));
        for _ in 0..MOST_TOPIC_PAGES {
            known.append(&mut client.next_page(&mut pager).await?);
        }
    }
    for topic in locator.candidates(known) {
        let mut pager = topics::messages(&agent, &topic);
        while pages_left > 0 && !pager.is_finished() && !locator.is_certain() {
            pages_left -= 1;
            if !locator.look(&topic, client.next_page(&mut pager).await?) {
                break;
            }
        }
    }
    Ok(locator.best().map_err(|why| if why == NoPlace::NotFound && pages_left == 0 { NoPlace::OverLimit } else { why }))
}
