//! What the parts of the conversation page share: where the reader is, and what they have opened or found.

use std::collections::HashMap;

use api::{
    ids::{Id, MessageId},
    paging::Bounded,
    topics::{self, Episode, Topic, TopicOrigin},
};
use leptos::prelude::*;
use model::{folding::fold, route::Params, transcript::find::Occurrence};
use platform::{
    focus::focus,
    lasting::{Lasting, LastingSignal},
    page::after_render,
};
use state::{
    agent::use_agent,
    navigation::use_navigation,
    queries,
    query::{Cache, QueryResult, QueryStatus, use_query},
    session::use_session,
};

use crate::{
    fork_link::ForkLink,
    messages::{LoadedRows, Messages, Reach},
    turns::ReadTurns,
};

/// What the reader opened in a row. It outlives the row's time in the page.
#[derive(Clone, Default)]
pub struct Opened {
    pub bytes: ArcRwSignal<usize>,
    pub raw: ArcRwSignal<bool>,
    pub tools: ArcRwSignal<bool>,
}

impl Opened {
    fn is_untouched(&self) -> bool {
        self.bytes.get_untracked() == 0 && !self.raw.get_untracked() && !self.tools.get_untracked()
    }
}

#[derive(Clone, Copy)]
pub struct Transcript {
    pub forks: ForkLink,
    pub topic_id: StoredValue<Id>,
    pub query: Lasting<Memo<Params>>,
    pub topic: QueryResult<Topic>,
    pub origin: QueryResult<TopicOrigin>,
    pub episodes: QueryResult<Bounded<Episode>>,
    pub messages: Messages,
    /// The row that a link, a search, a click or the keys last led to.
    pub current: LastingSignal<Option<MessageId>>,
    /// What is typed in Find, the same as it is searched for, and the match that the reader is at.
    pub find_text: RwSignal<String>,
    pub needle: LastingSignal<String>,
    pub found: LastingSignal<Option<Occurrence>>,
    /// Escape has hidden why a row cannot be forked.
    pub reason_dismissed: LastingSignal<bool>,
    pub turns: LastingSignal<ReadTurns>,
    /// Whether Back or Forward led here.
    pub is_return: bool,
    opened: StoredValue<HashMap<MessageId, Opened>>,
}

/// What Back brings back.
#[derive(Default)]
struct Left {
    loaded: Option<LoadedRows>,
    current: Option<MessageId>,
    find_text: String,
    found: Option<Occurrence>,
    opened: HashMap<MessageId, Opened>,
}

pub fn use_transcript() -> Transcript {
    expect_context()
}

impl Transcript {
    pub fn new(topic: Id) -> Self {
        let agent = use_agent();
        let topic_id = StoredValue::new(topic.clone());
        let cache = use_session().cache();
        let entry = use_navigation().page_entry();
        let name =
            move || format!("{}/left at {}", topics::get(&agent.id(), &topic_id.read_value()).target, entry.get());
        let left: Left = cache.take_back(untrack(name)).unwrap_or_default();
        let is_return = left.loaded.is_some();
        let details = use_query(move || Some(queries::conversations::one(&agent.id(), &topic_id.read_value())));
        let transcript = Self {
            forks: ForkLink::default(),
            topic_id,
            query: use_navigation().page_query(),
            messages: Messages::new(&agent.id(), &topic, left.loaded),
            topic: details,
            origin: use_query(move || {
                details
                    .data()?
                    .origin
                    .as_ref()
                    .map(|_| queries::conversations::origin(&agent.id(), &topic_id.read_value()))
            }),
            episodes: use_query(move || Some(queries::conversations::episodes(&agent.id(), &topic_id.read_value()))),
            current: Lasting::new(left.current),
            needle: Lasting::new(fold(&left.find_text)),
            find_text: RwSignal::new(left.find_text),
            found: Lasting::new(left.found),
            reason_dismissed: Lasting::default(),
            turns: Lasting::default(),
            is_return,
            opened: StoredValue::new(left.opened),
        };
        transcript.follow_link();
        transcript.begin_at_the_start_if_finished();
        transcript.add_opening_turn();
        // The agent's own signals may be gone by the time that this page goes.
        let last_name = StoredValue::new(String::new());
        Effect::new(move || last_name.set_value(name()));
        let cache = StoredValue::new_local(cache);
        on_cleanup(move || transcript.leave(&cache.read_value(), last_name.get_value()));
        transcript
    }

    fn leave(self, cache: &Cache, name: String) {
        let loaded = self.messages.loaded();
        let bytes = loaded.rows.bytes();
        let left = Left {
            loaded: Some(loaded).filter(|loaded| !loaded.rows.is_empty()),
            current: self.current.get_untracked(),
            find_text: self.find_text.get_untracked(),
            found: self.found.get_untracked(),
            opened: self.opened.get_value(),
        };
        cache.leave_for_back(name, left, bytes);
    }

    /// Such a conversation is read as a story. In any other, what matters is its latest turn.
    fn begin_at_the_start_if_finished(self) {
        Effect::new(move || {
            if self.topic.data().is_some_and(|topic| topic.state.is_finished()) && self.messages.is_short() {
                untrack(|| self.messages.scroller.prefer_the_start());
            }
        });
    }

    /// It comes last, since paging back asks whether older rows than the first loaded one can still come.
    fn add_opening_turn(self) {
        Effect::new(move || {
            let origin = self.origin.data().filter(|_| self.messages.is_complete());
            if let Some(turn) = origin.as_ref().and_then(|origin| origin.opening_turn.as_ref()) {
                self.messages.add(&turn.messages);
            }
        });
    }

    /// Whether an opening turn may yet be added to the rows.
    pub fn awaits_opening_turn(self) -> bool {
        let rows = self.messages.rows.read();
        let origin = self.origin.data();
        let mut opening = origin.iter().flat_map(|origin| &origin.opening_turn).flat_map(|turn| &turn.messages);
        let is_unread = |query: QueryStatus| query.is_loading() && !query.has_data();
        is_unread(self.topic.status)
            || is_unread(self.origin.status)
            || (self.messages.is_complete() && opening.any(|message| rows.index_of(message.id).is_none()))
    }

    /// After Back, the reader's place counts for more than the link that first led here.
    fn follow_link(self) {
        let messages = self.messages;
        let reach = self.messages.reach;
        let linked = Memo::new(move |_| self.query.read().message().ok().flatten());
        Effect::new(move |has_run: Option<()>| {
            let target = linked.get();
            if self.is_return && has_run.is_none() {
                return;
            }
            reach.set(target.map_or(Reach::InView, Reach::Until));
            // The message may have been written since this page was opened.
            if untrack(|| messages.newest()).is_some_and(|newest| Some(newest) < target) {
                self.refresh();
            }
        });
        Effect::new(move || match reach.get() {
            _ if messages.is_refreshing() => {}
            Reach::Until(id) if messages.rows.read().starts_after(id) && self.awaits_opening_turn() => {}
            Reach::Until(id) if !messages.has_older() || !messages.rows.read().starts_after(id) => {
                reach.set(Reach::InView);
                untrack(|| self.show(id));
            }
            Reach::Everything if !messages.has_older() => reach.set(Reach::InView),
            _ => {}
        });
    }

    pub fn refresh(self) {
        self.messages.refresh();
        self.topic.refresh();
        self.episodes.refresh();
    }

    pub fn show(self, id: MessageId) {
        self.current.set(Some(id));
        self.messages.scroller.reveal(id);
    }

    pub fn choose(self, id: MessageId) {
        if self.current.get_untracked() != Some(id) {
            self.current.set(Some(id));
        }
    }

    /// `inside` narrows the focus to something in the row.
    pub fn focus_row(self, id: MessageId, inside: &'static str) {
        after_render(move || {
            if !self.current.0.is_disposed() {
                self.show(id);
                after_render(move || focus(&format!("[data-message-id='{id}'] {inside}")));
            }
        });
    }

    /// For the row's own view. What the reader has not touched is forgotten when that view goes.
    pub fn opened(self, id: MessageId) -> Opened {
        on_cleanup(move || {
            self.opened.try_update_value(|opened| {
                if opened.get(&id).is_some_and(Opened::is_untouched) {
                    opened.remove(&id);
                }
            });
        });
        self.opened.write_value().entry(id).or_default().clone()
    }

    /// The run that the link matched to this row by time, unless it has written a row since.
    pub fn linked_run(self, id: MessageId) -> Option<Id> {
        let query = self.query.read();
        let run = query.get("run").filter(|_| query.message() == Ok(Some(id))).map(Id::from)?;
        let has_written = self.messages.rows.read().iter().any(|row| row.run.as_ref() == Some(&run));
        (!has_written).then_some(run)
    }

    /// Runs `work` once the row with this id is in the page.
    pub fn once_loaded(self, id: MessageId, work: impl FnOnce() + Send + Sync + 'static) {
        let work = StoredValue::new(Some(work));
        Effect::new(move || {
            if self.messages.rows.read().index_of(id).is_some() {
                after_render(move || work.try_update_value(Option::take).flatten().into_iter().for_each(|work| work()));
            }
        });
    }

    pub fn fork_at(self, id: MessageId) {
        self.forks.wanted.set(Some(id));
    }
}
