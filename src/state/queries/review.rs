//! What Review reads: the agent's actions, the queues and their items, and Fruxon's own reviewer.

use std::sync::Arc;

use api::{
    conversation_counts,
    error::ApiError,
    ids::Id,
    order::InOrder,
    paging::Bounded,
    reliability::Origin,
    reviewer::{self, CardSources, ConversationReview, ReviewCard, ReviewSettings},
    runs::{self, Run},
};
pub use engine::lists::draw::TurnDraw;
use engine::{
    lists::draw::Population,
    review_item::{read_item, read_record},
};
use itertools::Itertools;
use leptos::prelude::untrack;
use model::{
    actions::usage::{UsedActions, settled},
    reliability::{series::Refusal, view},
    review::{conversations::ConversationSeries, item::ReviewItem, view::ReviewScope},
    route::Params,
};

use super::{
    agent_key,
    tools::{read_actions, read_kinds},
};
use crate::{
    clock::server_now,
    query::{Keep, Listing, ListingQuery, Query, QueryResult},
    session::Session,
};

/// How many turns one step of the sample draws.
const DRAWN_AT_ONCE: usize = 10;

/// `None` for a link that cannot be used, here and below. A window that ends now is worked out anew for each read.
pub fn actions(session: Session, agent: &Id, params: &Params) -> Option<Query<UsedActions>> {
    let agent = agent.clone();
    let params = params.only(&view::WINDOW_KEYS);
    let first_asked = ReviewScope::parse(&params, server_now()).ok()?;
    let cache = session.cache();
    Some(Query::new(format!("{}/actions?{params}", agent_key(&agent)), move |client| {
        let window = ReviewScope::parse(&params, server_now()).unwrap_or(first_asked).window;
        let agent = agent.clone();
        let cache = cache.clone();
        async move { read_actions(&client, &cache, &agent, window, Origin::Production).await }
    }))
}

pub fn conversations(agent: &Id, params: &Params) -> Option<Query<Result<Arc<ConversationSeries>, Refusal>>> {
    let agent = agent.clone();
    let params = params.only(&view::WINDOW_KEYS);
    let first_asked = ReviewScope::parse(&params, server_now()).ok()?;
    Some(Query::new(format!("{}/conversationTimeseries?{params}", agent_key(&agent)), move |client| {
        let window = ReviewScope::parse(&params, server_now()).unwrap_or(first_asked).window;
        let interval = view::automatic_interval(window);
        let read = conversation_counts::timeseries(&agent, interval, window);
        async move { Ok(ConversationSeries::fill(&client.get(read).await?, interval, server_now()).map(Arc::new)) }
    }))
}

/// The runs that called one of `tools`. Without a tool, there are none.
pub fn queue(agent: &Id, params: &Params, tools: &[String]) -> Option<ListingQuery<Run>> {
    let scope = ReviewScope::parse(params, server_now()).ok()?;
    let pagers = (!tools.is_empty()).then(|| runs::calling(agent, scope.filter(), tools));
    let key = format!("{}/queue?{params} of {}", agent_key(agent), tools.iter().in_order().into_iter().join(" "));
    Some(ListingQuery { key, unread: Listing::new(Vec::from_iter(pagers), |_| true) })
}

/// Turns that called none of `actions`. Each `seed` gives a sample of its own.
pub fn sample(agent: &Id, params: &Params, actions: Vec<String>, seed: u64) -> Option<Query<TurnDraw>> {
    let ReviewScope { window, revision } = ReviewScope::parse(params, server_now()).ok()?;
    let window = settled(window, server_now()).unwrap_or(window);
    let population =
        Population { agent: agent.clone(), window, revision, with_tools: Vec::new(), without_tools: actions };
    let query = Query::new(format!("{}/sample?{params} at {seed}", agent_key(agent)), move |client| {
        let population = population.clone();
        async move { TurnDraw::prepare(&client, population, seed).await?.with_more(&client, DRAWN_AT_ONCE).await }
    });
    Some(query.keep(Keep::Always).summary().paced())
}

impl QueryResult<TurnDraw> {
    pub fn draw_more(self) {
        if let Some(draw) = untrack(|| self.data().filter(|_| !self.is_loading())) {
            self.continue_with(move |client| {
                let draw = TurnDraw::clone(&draw);
                async move { draw.with_more(&client, DRAWN_AT_ONCE).await }
            });
        }
    }
}

/// `None` for a run that has aged out. `listed` is its record, where a list has given that.
pub fn item(session: Session, agent: &Id, run: &Id, listed: Option<Arc<Run>>) -> Query<Option<Arc<ReviewItem>>> {
    let agent = agent.clone();
    let key = format!("{}/review item", runs::get(&agent, run).target);
    let run = run.clone();
    let cache = session.cache();
    let may_read_traces = session.allows("traces:read");
    let query = Query::new(key, move |client| {
        let agent = agent.clone();
        let run = run.clone();
        let listed = listed.clone();
        let cache = cache.clone();
        async move {
            let Some(run) = read_record(&client, &agent, &run, listed.as_deref()).await? else { return Ok(None) };
            let kinds = async |integrations| read_kinds(&cache, integrations).await;
            Ok(Some(Arc::new(read_item(&client, &agent, run, may_read_traces, kinds).await?)))
        }
    });
    query.keep(Keep::WhileShown).paced()
}

/// `None` where the caller is no admin of the agent.
pub fn reviewer_settings(agent: &Id) -> Query<Option<ReviewSettings>> {
    let read = reviewer::settings(agent);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move {
            match client.get(read).await {
                Err(ApiError::Status { status: 403, missing_scope: None, .. }) => Ok(None),
                answer => answer.map(Some),
            }
        }
    })
}

pub fn cards(agent: &Id) -> Query<Bounded<ReviewCard>> {
    let pager = reviewer::open_cards(agent);
    Query::new(format!("{}/recommendations", agent_key(agent)), move |client| {
        let pager = pager.clone();
        async move { client.up_to_the_limit(pager).await }
    })
}

pub fn sources(agent: &Id, card: &Id) -> Query<CardSources> {
    Query::of(reviewer::sources(agent, card)).paced()
}

pub fn of_conversation(agent: &Id, topic: &Id) -> Query<ConversationReview> {
    Query::of(reviewer::review_of(agent, topic))
}
