//! A search of conversations: the API's own hits first, and then the plain list where those are cut.

use api::{
    call::Read,
    client::Client,
    error::ApiError,
    ids::Id,
    paging::{ListPage, Pager},
    topics::{self, Topic},
};
use model::search::conversations::{ConversationsView, Matches};

const MOST_PAGES_AT_ONCE: usize = 20;

#[derive(Clone)]
pub struct ConversationSearch {
    pub matches: Matches,
    /// The part of the plain list that is not searched yet.
    rest: Pager<Topic>,
}

/// The API's own search. `None` for a view without words.
pub fn hits(agent: &Id, asked: &ConversationsView) -> Option<Read<ListPage<Topic>>> {
    let words = asked.words.as_ref()?;
    Some(match &asked.customer {
        Some(customer) => topics::search_of_customer(agent, words, customer),
        None => topics::search(agent, words),
    })
}

impl ConversationSearch {
    pub fn from_hits(agent: &Id, asked: ConversationsView, hits: &[Topic]) -> Self {
        Self { rest: asked.pager(agent), matches: Matches::new(asked, hits) }
    }

    pub async fn searched_further(mut self, client: Client) -> Result<Self, ApiError> {
        for _ in 0..MOST_PAGES_AT_ONCE {
            let page = client.next_page(&mut self.rest).await?;
            self.matches.scan(&page, self.rest.extent());
            if !self.rest.has_more() {
                break;
            }
        }
        Ok(self)
    }
}
