//! Searches for conversations and for customers.

use api::{
    customers::{self, Customer},
    ids::Id,
    topics,
    wire::Millis,
};
use engine::lists::conversations::{ConversationSearch, hits};
use leptos::prelude::untrack;
use model::search::conversations::ConversationsView;

use super::agent_key;
use crate::query::{Query, QueryResult};

pub fn customers(words: &str) -> Query<Vec<Customer>> {
    let read = customers::search(words);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move { Ok(client.get(read).await?.items) }
    })
}

/// When this customer's latest conversation with the agent was last active.
pub fn last_activity(agent: &Id, customer: &Id) -> Query<Option<Millis>> {
    let key = format!("{}/topics/last active of {customer}", agent_key(agent));
    let pager = topics::list(agent, None, Some(customer));
    let query = Query::new(key, move |client| {
        let mut pager = pager.clone();
        async move {
            let topics = client.next_page(&mut pager).await?;
            Ok(topics
                .iter()
                .filter(|topic| !topic.is_sandbox)
                .find_map(|topic| topic.last_activity_at.or(topic.created_at)))
        }
    });
    query.summary().paced()
}

/// The hits of the API's own search. `None` for a view without words.
pub fn conversations(agent: &Id, asked: ConversationsView) -> Option<Query<ConversationSearch>> {
    let read = hits(agent, &asked)?;
    let agent = agent.clone();
    Some(Query::new(format!("{}&{}", read.target, asked.filters()), move |client| {
        let read = read.clone();
        let agent = agent.clone();
        let asked = asked.clone();
        async move { Ok(ConversationSearch::from_hits(&agent, asked, &client.get(read).await?.items)) }
    }))
}

impl QueryResult<ConversationSearch> {
    pub fn search_further(self) {
        if let Some(search) = untrack(|| self.data()) {
            self.continue_with(move |client| ConversationSearch::clone(&search).searched_further(client));
        }
    }
}
