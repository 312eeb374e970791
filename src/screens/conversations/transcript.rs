//! What the parts of the conversation page share: where the reader is, and what they have opened or found.

use std::collections::HashMap;

use api::{
    ids::{Id, MessageId},
    paging::Bounded,
    topics::{Episode, Topic},
};
use leptos::prelude::*;
use model::{
    fork::{Anchor, ForkId},
    route::{AgentPage, Page, Params},
    transcript::exchange::Exchange,
};
use platform::{
    focus::focus,
    lasting::{Lasting, LastingSignal},
    page::{after_render, media_matches},
};
use state::{
    agent::{CurrentAgent, use_agent},
    forks::{Forks, use_forks},
    navigation::use_navigation,
    queries,
    query::{QueryResult, use_query},
};

use crate::{
    fork::{notices::fork_of_page, show_panel},
    messages::{Messages, Reach},
};

/// The same condition as in `fork.css`.
const PANEL_COVERS_TRANSCRIPT: &str = "(width < 960px)";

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
    agent: CurrentAgent,
    forks: Forks,
    pub topic_id: StoredValue<Id>,
    pub query: Lasting<Memo<Params>>,
    pub topic: QueryResult<Topic>,
    pub episodes: QueryResult<Bounded<Episode>>,
    pub messages: Messages,
    /// The row that a link, a search or the keys last led to.
    pub current: LastingSignal<Option<MessageId>>,
    pub needle: LastingSignal<String>,
    /// Escape has hidden why a row cannot be forked.
    pub reason_dismissed: LastingSignal<bool>,
    /// The fork of this conversation that the panel shows.
    pub fork: Lasting<Memo<Option<ForkId>>>,
    opened: StoredValue<HashMap<MessageId, Opened>>,
}

pub fn use_transcript() -> Transcript {
    expect_context()
}

impl Transcript {
    pub fn new(topic: Id) -> Self {
        let agent = use_agent();
        let forks = use_forks();
        let topic_id = StoredValue::new(topic.clone());
        let page = Page::Agent(agent.id(), AgentPage::Topic(topic.clone()));
        let fork = Memo::new(move |_| forks.read(|machine| fork_of_page(machine, &page).map(|fork| fork.id)));
        let transcript = Self {
            agent,
            forks,
            topic_id,
            query: use_navigation().page_query(),
            messages: Messages::new(&agent.id(), &topic),
            topic: use_query(move || Some(queries::conversations::one(&agent.id(), &topic_id.read_value()))),
            episodes: use_query(move || Some(queries::conversations::episodes(&agent.id(), &topic_id.read_value()))),
            current: Lasting::new(None),
            needle: Lasting::default(),
            reason_dismissed: Lasting::default(),
            fork: Lasting(fork),
            opened: StoredValue::default(),
        };
        transcript.follow_link();
        transcript
    }

    fn follow_link(self) {
        let messages = self.messages;
        let reach = self.messages.reach;
        let linked = Memo::new(move |_| self.query.read().message().ok().flatten());
        Effect::new(move || {
            let forked = || self.forks.read_fork(self.fork.get()?, |fork| fork.anchor.message);
            let target = linked.get().or_else(|| untrack(forked));
            reach.set(target.map_or(Reach::InView, Reach::Until));
            // On a narrow screen the panel is a sheet over the transcript, and would hide the row.
            if target != untrack(forked) && untrack(|| media_matches(PANEL_COVERS_TRANSCRIPT)) {
                self.forks.panel_open.set(false);
            }
            // The message may have been written since this page was opened.
            if untrack(|| messages.newest()).is_some_and(|newest| Some(newest) < target) {
                self.refresh();
            }
        });
        Effect::new(move || match reach.get() {
            _ if messages.is_refreshing() => {}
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

    pub fn fork_at(self, id: MessageId) {
        let linked_run = untrack(|| self.linked_run(id));
        let original = Exchange::at(&self.messages.rows.read_untracked(), id, linked_run.clone());
        let anchor = Anchor { agent: self.agent.id(), topic: self.topic_id.get_value(), message: id, linked_run };
        if self.forks.open(anchor, original, None) {
            show_panel(self.forks);
            self.show(id);
        }
    }
}
