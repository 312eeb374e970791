//! Searches for conversations and for customers.

use api::{
    client::Client,
    customers::{self, Customer},
    error::ApiError,
    ids::Id,
    paging::Pager,
    topics::{self, Topic},
};
use leptos::prelude::untrack;
use model::search::conversations::{ConversationsView, Matches};

use crate::query::{Query, QueryResult};

const MOST_PAGES_AT_ONCE: usize = 20;

pub fn customers(words: &str) -> Query<Vec<Customer>> {
    let read = customers::search(words);
    Query::new(read.target.to_string(), move |client| {
        let read = read.clone();
        async move { Ok(client.get(read).await?.items) }
    })
}

#[derive(Clone)]
pub struct Found {
    pub matches: Matches,
    /// The part of the plain list that is not searched yet.
    rest: Pager<Topic>,
}

/// The hits of the API's own search. `None` for a view without words.
pub fn conversations(agent: &Id, asked: ConversationsView) -> Option<Query<Found>> {
    let (words, rest) = (asked.words.as_ref()?, asked.pager(agent));
    let read = match &asked.customer {
        Some(customer) => topics::search_of_customer(agent, words, customer),
        None => topics::search(agent, words),
    };
    Some(Query::new(format!("{}&{}", read.target, asked.filters()), move |client| {
        let (read, asked, rest) = (read.clone(), asked.clone(), rest.clone());
        async move { Ok(Found { matches: Matches::new(asked, &client.get(read).await?.items), rest }) }
    }))
}

impl Found {
    async fn searched_further(mut self, client: Client) -> Result<Self, ApiError> {
        for _ in 0..MOST_PAGES_AT_ONCE {
            let page = client.next_page(&mut self.rest).await?;
            self.matches.scan(&page, self.rest.has_read_all());
            if self.matches.is_whole {
                break;
            }
        }
        Ok(self)
    }
}

impl QueryResult<Found> {
    pub fn search_further(self) {
        if let Some(found) = untrack(|| self.data()) {
            self.continue_with(move |client| Found::clone(&found).searched_further(client));
        }
    }
}
