//! The whole answer to a search of conversations.
//!
//! The API's search gives 50 hits at most, sandboxes included, and cannot filter by state. Where it is cut, the plain
//! list, which can be paged and filtered, is searched here as well.

use std::{cmp::Reverse, collections::HashSet, sync::Arc};

use api::{
    ids::Id,
    paging::Pager,
    topics::{self, MOST_SEARCH_RESULTS, Topic, TopicState},
};

use crate::{
    folding::fold,
    format::{count, counted},
    route::Query,
};

#[derive(Clone, Debug, PartialEq)]
pub struct ConversationsView {
    pub words: Option<String>,
    pub state: Option<TopicState>,
    pub customer: Option<Id>,
    pub with_sandboxes: bool,
}

impl ConversationsView {
    pub fn parse(query: &Query) -> Result<Self, String> {
        Ok(Self {
            words: query.get("q").map(single_spaced),
            state: query.parsed("state", "a conversation's state, such as ACTIVE", TopicState::parse)?,
            customer: query.get("customer").map(Id::from),
            with_sandboxes: query.is("sandbox", "true"),
        })
    }

    /// Everything but the words, for a cache's key.
    pub fn filters(&self) -> Query {
        let state = self.state.map_or("", TopicState::wire);
        let customer = self.customer.as_ref().map_or("", Id::as_str);
        Query::default().with("state", state).with("customer", customer).with("sandbox", self.with_sandboxes)
    }

    pub fn pager(&self, agent: &Id) -> Pager<Topic> {
        topics::list(agent, self.state, self.customer.as_ref())
    }

    /// Whether a row passes the filters, whatever its words.
    pub fn shows(&self, topic: &Topic) -> bool {
        (self.with_sandboxes || !topic.is_sandbox) && self.state.is_none_or(|state| topic.state == state)
    }
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Matches {
    view: ConversationsView,
    seen: HashSet<Id>,
    /// Latest activity first, once the list has added to the search's own hits.
    pub topics: Vec<Arc<Topic>>,
    /// How many rows of the plain list were looked at.
    pub scanned: usize,
    pub is_whole: bool,
}

impl Matches {
    pub fn new(view: ConversationsView, hits: &[Topic]) -> Self {
        let is_whole = hits.len() < MOST_SEARCH_RESULTS;
        let mut matches = Self { view, seen: HashSet::new(), topics: Vec::new(), scanned: 0, is_whole };
        hits.iter().for_each(|topic| matches.add(topic));
        matches
    }

    fn add(&mut self, topic: &Topic) {
        if self.view.shows(topic) && self.seen.insert(topic.id.clone()) {
            self.topics.push(Arc::new(topic.clone()));
        }
    }

    /// Looks through the next rows of the plain list.
    pub fn scan(&mut self, rows: &[Topic], is_last: bool) {
        let needle = fold(self.view.words.as_deref().unwrap_or_default());
        let has_needle = |text: &String| fold(text).contains(&needle);
        for topic in rows.iter().filter(|topic| topic.goal.iter().chain(&topic.outcome_one_liner).any(has_needle)) {
            self.add(topic);
        }
        self.topics.sort_by_key(|topic| Reverse(topic.last_activity_at.or(topic.created_at)));
        self.scanned += rows.len();
        self.is_whole = is_last;
    }

    pub fn summary(&self) -> String {
        let found = counted(self.topics.len(), "conversation");
        match (self.is_whole, self.scanned) {
            (true, _) => format!("{found} found."),
            (false, 0) => {
                format!("{found} so far. The API cut its answer at {MOST_SEARCH_RESULTS}, so there may be more.")
            }
            (false, scanned) => {
                format!(
                    "{found} so far, after a look at the latest {}. Older ones may match too.",
                    count(scanned as u64)
                )
            }
        }
    }
}
