//! Runs, their traces, and the way from a run to its conversation.

use api::{
    ids::Id,
    paging::Pager,
    runs::{self, Run, TraceStep},
    wire::Millis,
};
use engine::{
    locate::locate,
    turns::{read_trace, read_words},
};
use model::{
    route::Params,
    runs::{
        list::RunsView,
        locate::{NoPlace, Place},
        words::RunWords,
    },
};

use super::agent_key;
use crate::query::{Keep, Listing, ListingQuery, Query};

/// `None` for a link that cannot be listed.
pub fn list(agent: &Id, params: &Params, now: Millis) -> Option<ListingQuery<Run>> {
    let asked = RunsView::parse(params, now).ok()?;
    let key = format!("{}/executionRecords?{params}", agent_key(agent));
    Some(ListingQuery { key, unread: Listing::new(asked.pagers(agent), move |run| asked.shows(run)) })
}

/// `None` where the API tells no total.
pub fn count(list: &Pager<Run>) -> Query<Option<u64>> {
    let read = list.count();
    let query = Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move { Ok(client.get(read).await?.list_length()) }
    });
    query.summary().paced()
}

pub fn one(agent: &Id, run: &Id) -> Query<Run> {
    Query::of(runs::get(agent, run))
}

/// `None` where the server has no trace, which is not the same as a run that called no tool.
pub type Steps = Option<Vec<TraceStep>>;

pub fn trace(agent: &Id, run: &Id) -> Query<Steps> {
    let key = runs::trace(agent, run).target.to_string();
    let agent = agent.clone();
    let run = run.clone();
    Query::new(key, move |client| {
        let agent = agent.clone();
        let run = run.clone();
        async move { read_trace(&client, &agent, &run).await }
    })
}

/// The run's row in a conversation, or why there is none.
pub fn place(agent: &Id, run: &Run) -> Query<Result<Place, NoPlace>> {
    let agent = agent.clone();
    let run = run.clone();
    let key = format!("{}/place", runs::get(&agent, &run.id).target);
    Query::new(key, move |client| locate(client, agent.clone(), run.clone())).keep(Keep::WhileShown)
}

/// `None` where the run's row is no longer among the conversation's latest.
pub fn words(agent: &Id, place: &Place) -> Query<Option<RunWords>> {
    let key = format!("{}/messages/{}/words", agent_key(agent), place.message);
    let agent = agent.clone();
    let place = place.clone();
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let place = place.clone();
        async move { read_words(&client, &agent, &place).await }
    });
    query.summary()
}
