//! Conversations, with their messages and episodes.

use std::sync::Arc;

use api::{
    ids::Id,
    paging::{Bounded, Pager},
    topics::{self, Episode, Message, Topic, TopicState},
};

use super::agent_key;
use crate::query::{Keep, Listed, Listing, Query};

impl Listed for Topic {
    fn id(&self) -> &Id {
        &self.id
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TopicFilter {
    pub state: Option<TopicState>,
    pub with_sandboxes: bool,
}

impl TopicFilter {
    pub fn shows(self, topic: &Topic) -> bool {
        (self.with_sandboxes || !topic.is_sandbox) && self.state.is_none_or(|state| topic.state == state)
    }
}

pub fn list(agent: &Id, filter: TopicFilter) -> Listing<Topic> {
    let state = filter.state.map_or("", TopicState::wire);
    let key = format!("{}/topics?state={state}&sandbox={}", agent_key(agent), filter.with_sandboxes);
    Listing::new(key, vec![topics::list(agent, filter.state, None)], move |topic| filter.shows(topic))
}

pub fn search(agent: &Id, words: &str) -> Query<Vec<Arc<Topic>>> {
    let read = topics::search(agent, words);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move { Ok(client.get(read).await?.items.into_iter().map(Arc::new).collect()) }
    })
}

pub fn one(agent: &Id, topic: &Id) -> Query<Topic> {
    Query::of(topics::get(agent, topic))
}

pub fn episodes(agent: &Id, topic: &Id) -> Query<Bounded<Episode>> {
    let pager = topics::episodes(agent, topic);
    Query::new(format!("{}/sessions", topics::get(agent, topic).target), move |client| {
        let pager = pager.clone();
        async move { client.up_to_the_limit(pager).await }
    })
}

pub struct MessagePage {
    /// Newest first.
    pub messages: Vec<Message>,
    /// The place after this page.
    pub rest: Pager<Message>,
}

/// The page at `place`. A transcript keeps the rows itself, so the cache does not hold them a second time.
pub fn message_page(place: &Pager<Message>) -> Option<Query<MessagePage>> {
    let (key, place) = (place.next()?.target.to_string(), place.clone());
    let query = Query::new(key, move |client| {
        let mut rest = place.clone();
        async move { Ok(MessagePage { messages: client.next_page(&mut rest).await?, rest }) }
    });
    Some(query.keep(Keep::WhileShown))
}
