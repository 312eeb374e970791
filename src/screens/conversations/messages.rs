//! The loaded messages of one conversation: paging back to older ones, and fetching those that came since.

use api::{
    ids::{Id, MessageId},
    paging::{Extent, Pager},
    topics::{self, Message},
};
use leptos::prelude::*;
use model::transcript::rows::Rows;
use platform::lasting::{Lasting, LastingSignal};
use state::{
    queries::conversations::{MessagePage, message_page},
    query::{QueryResult, use_query},
};

use crate::scroller::{Scroller, Spot};

const MOST_ROWS_OF_A_SHORT_ONE: usize = 100;

/// How far back to page.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// As far as the reader scrolls.
    InView,
    Until(MessageId),
    Everything,
}

/// A refresh pages from the newest message until it meets the newest that was loaded before it.
#[derive(Clone)]
struct Refresh {
    place: Pager<Message>,
    until: Option<MessageId>,
}

/// All that is loaded, and where the reader is in it.
pub struct LoadedRows {
    pub rows: Rows,
    oldest_place: Pager<Message>,
    has_gap: bool,
    spot: Option<Spot>,
}

#[derive(Clone, Copy)]
pub struct Messages {
    pub rows: RwSignal<Rows>,
    pub scroller: Scroller,
    pub reach: RwSignal<Reach>,
    start: StoredValue<Pager<Message>>,
    oldest_place: RwSignal<Pager<Message>>,
    pub older: QueryResult<MessagePage>,
    refresh: RwSignal<Option<Refresh>>,
    pub newer: QueryResult<MessagePage>,
    /// A refresh stalled before it met the rows that were loaded, so some between them may be missing.
    pub has_gap: RwSignal<bool>,
    /// Counts the times that rows were added below others, for what assumes that rows are only added above.
    pub additions_below: LastingSignal<u32>,
}

impl Messages {
    pub fn new(agent: &Id, topic: &Id, loaded: Option<LoadedRows>) -> Self {
        let start = topics::messages(agent, topic);
        let nothing = || LoadedRows { rows: Rows::default(), oldest_place: start.clone(), has_gap: false, spot: None };
        let loaded = loaded.unwrap_or_else(nothing);
        let rows = RwSignal::new(loaded.rows);
        let reach = RwSignal::new(Reach::InView);
        let scroller = Scroller::new(rows, loaded.spot);
        let oldest_place = RwSignal::new(loaded.oldest_place);
        let refresh = RwSignal::new(None::<Refresh>);
        let older = use_query(move || {
            let rows = rows.read();
            let is_wanted = match reach.get() {
                Reach::Until(id) if rows.starts_after(id) => true,
                Reach::Everything => true,
                _ => rows.is_empty() || scroller.near_oldest.get(),
            };
            message_page(&oldest_place.read()).filter(|_| is_wanted && !rows.is_full())
        });
        let newer = use_query(move || message_page(&refresh.read().as_ref()?.place));
        let start = StoredValue::new(start);
        let messages = Self {
            rows,
            scroller,
            reach,
            start,
            oldest_place,
            older,
            refresh,
            newer,
            has_gap: RwSignal::new(loaded.has_gap),
            additions_below: Lasting::default(),
        };
        Effect::new(move |_| older.data().map(|page| messages.add_older(&page)));
        Effect::new(move |_| newer.data().map(|page| messages.add_newer(&page)));
        messages
    }

    pub fn loaded(self) -> LoadedRows {
        LoadedRows {
            rows: self.rows.get_untracked(),
            oldest_place: self.oldest_place.get_untracked(),
            has_gap: self.has_gap.get_untracked(),
            spot: self.scroller.spot(),
        }
    }

    pub fn refresh(self) {
        if self.refresh.read_untracked().is_some() {
            return self.newer.refresh();
        }
        self.refresh.set(Some(Refresh { place: self.start.get_value(), until: untrack(|| self.newest()) }));
    }

    pub fn is_refreshing(self) -> bool {
        self.refresh.read().is_some()
    }

    pub fn newest(self) -> Option<MessageId> {
        self.rows.read().iter().next_back().map(|row| row.id)
    }

    pub fn is_complete(self) -> bool {
        self.oldest_place.read().extent() == Extent::Whole && !self.has_gap.get()
    }

    /// Whether the whole conversation is loaded, and is of ordinary length.
    pub fn is_short(self) -> bool {
        self.is_complete() && self.rows.read().len() <= MOST_ROWS_OF_A_SHORT_ONE
    }

    pub fn is_stalled(self) -> bool {
        self.oldest_place.read().extent() == Extent::Stalled
    }

    pub fn has_older(self) -> bool {
        self.oldest_place.read().has_more() && !self.rows.read().is_full()
    }

    /// How many messages the conversation has, if the server says.
    pub fn total(self) -> Option<u64> {
        self.oldest_place.read().total
    }

    fn add_older(self, page: &MessagePage) {
        self.add(&page.messages);
        self.oldest_place.set(page.rest.clone());
    }

    fn add_newer(self, page: &MessagePage) {
        let Some(Refresh { until, .. }) = self.refresh.get_untracked() else { return };
        if self.add(&page.messages) {
            *self.additions_below.write() += 1;
        }
        let has_met = page.messages.iter().any(|message| Some(message.id) <= until);
        if !has_met && page.rest.extent() == Extent::Stalled {
            self.has_gap.set(true);
        }
        self.refresh.set((!has_met && page.rest.has_more()).then(|| Refresh { place: page.rest.clone(), until }));
    }

    /// Says whether any of its rows was new.
    pub fn add(self, messages: &[Message]) -> bool {
        let inserted = self.rows.write().add(messages.to_vec());
        untrack(|| self.scroller.rows_were_inserted(&inserted));
        !inserted.is_empty()
    }
}
