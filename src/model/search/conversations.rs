//! The whole answer to a search of conversations.
//!
//! The API's search gives 50 hits at most, sandboxes included, and cannot filter by state. Where it is cut, the plain
//! list, which can be paged and filtered, is searched here as well.

use std::{cmp::Reverse, collections::HashSet, sync::Arc};

use api::{
    ids::Id,
    order::InOrder,
    paging::{Extent, Pager, STALLED},
    topics::{self, MOST_SEARCH_RESULTS, Topic, TopicState},
};

use super::search_words;
use crate::{
    folding::fold,
    format::{count, counted},
    route::Params,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ConversationsView {
    pub words: Option<String>,
    pub state: Option<TopicState>,
    pub customer: Option<Id>,
    pub with_sandboxes: bool,
}

impl ConversationsView {
    pub fn parse(query: &Params) -> Result<Self, String> {
        Ok(Self {
            words: query.get("q").map(search_words),
            state: query.parsed("state", "a conversation's state, such as ACTIVE", TopicState::parse)?,
            customer: query.get("customer").map(Id::from),
            with_sandboxes: query.is("sandbox", "true"),
        })
    }

    /// Everything but the words, for a cache's key.
    pub fn filters(&self) -> Params {
        let state = self.state.map_or("", TopicState::wire);
        let customer = self.customer.as_ref().map_or("", Id::as_str);
        Params::default().with("state", state).with("customer", customer).with("sandbox", self.with_sandboxes)
    }

    /// Whether a filter may hide what the words would find.
    pub fn is_narrowed(&self) -> bool {
        self.state.is_some() || self.customer.is_some()
    }

    pub fn pager(&self, agent: &Id) -> Pager<Topic> {
        topics::list(agent, self.state, self.customer.as_ref())
    }

    /// Whether a row passes the filters, whatever its words.
    pub fn shows(&self, topic: &Topic) -> bool {
        (self.with_sandboxes || !topic.is_sandbox) && self.state.is_none_or(|state| topic.state == state)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Matches {
    view: ConversationsView,
    seen: HashSet<Id>,
    /// Latest activity first, once the list has added to the search's own hits.
    pub topics: Vec<Arc<Topic>>,
    /// How many rows of the plain list were looked at.
    pub scanned: usize,
    pub extent: Extent,
}

impl Matches {
    pub fn new(view: ConversationsView, hits: &[Topic]) -> Self {
        let extent = if hits.len() < MOST_SEARCH_RESULTS { Extent::Whole } else { Extent::Cut };
        let mut matches = Self { view, seen: HashSet::new(), topics: Vec::new(), scanned: 0, extent };
        hits.iter().for_each(|topic| matches.add(topic));
        matches
    }

    fn add(&mut self, topic: &Topic) {
        if self.view.shows(topic) && self.seen.insert(topic.id.clone()) {
            self.topics.push(Arc::new(topic.clone()));
        }
    }

    /// Looks through the next rows of the plain list. `extent` is that list's, with these rows.
    pub fn scan(&mut self, rows: &[Topic], extent: Extent) {
        let needle = fold(self.view.words.as_deref().unwrap_or_default());
        let has_needle = |text: &String| fold(text).contains(&needle);
        for topic in rows.iter().filter(|topic| topic.goal.iter().chain(&topic.outcome_one_liner).any(has_needle)) {
            self.add(topic);
        }
        self.topics =
            std::mem::take(&mut self.topics).in_order_of(|topic| Reverse(topic.last_activity_at.or(topic.created_at)));
        self.scanned += rows.len();
        self.extent = extent;
    }

    pub fn summary(&self) -> String {
        let found = counted(self.topics.len(), "conversation");
        match (self.extent, self.scanned) {
            (Extent::Whole, _) => format!("{found} found."),
            (Extent::Stalled, _) => format!("{found} so far, and there may be more. {STALLED}"),
            (Extent::Cut, 0) => {
                format!("{found} so far. The API cut its answer at {MOST_SEARCH_RESULTS}, so there may be more.")
            }
            (Extent::Cut, scanned) => {
                format!(
                    "{found} so far, after a look at the latest {}. Older ones may match too.",
                    count(scanned as u64)
                )
            }
        }
    }
}
