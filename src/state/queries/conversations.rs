//! Conversations, with their messages and episodes.

use api::{
    ids::Id,
    paging::{Bounded, Extent, Pager},
    topics::{self, Episode, Message, Topic, TopicOrigin},
};
use model::search::conversations::ConversationsView;

use super::agent_key;
use crate::query::{Keep, Listing, ListingQuery, Query};

pub fn list(agent: &Id, asked: ConversationsView) -> ListingQuery<Topic> {
    let key = format!("{}/topics?{}", agent_key(agent), asked.filters());
    ListingQuery { key, unread: Listing::new(vec![asked.pager(agent)], move |topic| asked.shows(topic)) }
}

/// The ids of the list, read until one follows `last`, and whether the list goes on after them.
pub fn ids_past(agent: &Id, asked: ConversationsView, last: Id) -> Query<(Vec<Id>, bool)> {
    const MOST_STEPS: usize = 20;
    let ListingQuery { key, unread } = list(agent, asked);
    Query::new(format!("{key} past {last}"), move |client| {
        let mut listing = unread.clone();
        let last = last.clone();
        async move {
            for _ in 0..MOST_STEPS {
                listing = listing.with_more(client.clone()).await?;
                if listing.extent() != Extent::Cut || listing.rows.iter().rev().skip(1).any(|topic| topic.id == last) {
                    break;
                }
            }
            Ok((listing.rows.iter().map(|topic| topic.id.clone()).collect(), listing.extent() == Extent::Cut))
        }
    })
}

pub fn one(agent: &Id, topic: &Id) -> Query<Topic> {
    Query::of(topics::get(agent, topic))
}

/// An older server has no such call.
pub fn origin(agent: &Id, topic: &Id) -> Query<TopicOrigin> {
    let read = topics::origin(agent, topic);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move {
            match client.get(read).await {
                Err(error) if error.status() == Some(404) => Ok(TopicOrigin::default()),
                answer => answer,
            }
        }
    })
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
    let key = place.next()?.target.to_string();
    let place = place.clone();
    let query = Query::new(key, move |client| {
        let mut rest = place.clone();
        async move { Ok(MessagePage { messages: client.next_page(&mut rest).await?, rest }) }
    });
    Some(query.keep(Keep::WhileShown))
}
