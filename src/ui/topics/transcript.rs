//! One conversation's state: the loaded rows, how far back to page, and what the reader has opened or found.

use futures::FutureExt;
use leptos::prelude::*;

use super::scroller::Scroller;
use crate::{
    api::{
        error::ApiError,
        ids::{Id, MessageId},
        paging::Pager,
        topics::{self, Episode, Message},
    },
    model::{
        fork::{Anchor, Click},
        route::Query,
        transcript::{exchange::Exchange, rows::Rows},
    },
    ui::{
        agents::scope::AgentScope,
        browser::page::{after_render, focus},
        lasting::{Lasting, LastingSignal},
        load::{Load, Progress},
        reactive::effect,
    },
};

/// How far back to page.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    OnePage,
    Until(MessageId),
    Everything,
}

/// What the reader opened in a row. It outlives the row's time in the page.
#[derive(Clone, Default)]
pub struct Opened {
    pub bytes: ArcRwSignal<usize>,
    pub tools: ArcRwSignal<bool>,
}

impl Opened {
    fn is_untouched(&self) -> bool {
        self.bytes.get_untracked() == 0 && !self.tools.get_untracked()
    }
}

#[derive(Clone, Copy)]
pub struct Transcript {
    pub agent: AgentScope,
    pub topic: StoredValue<Id>,
    pub query: Lasting<Memo<Query>>,
    pub rows: RwSignal<Rows>,
    pub pager: RwSignal<Pager<Message>>,
    pub reach: RwSignal<Reach>,
    pub progress: Progress,
    pub scroller: Scroller,
    pub episodes: Load<Vec<Episode>>,
    /// The row that a link, a search or the keys last led to.
    pub current: LastingSignal<Option<MessageId>>,
    pub needle: LastingSignal<String>,
    /// Escape has hidden why a row cannot be forked.
    pub reason_dismissed: LastingSignal<bool>,
    /// The row at which the open fork starts, if it is in this conversation.
    pub forked: Lasting<Memo<Option<MessageId>>>,
    opened: StoredValue<Vec<(MessageId, Opened)>>,
}

impl Transcript {
    pub fn new(agent: AgentScope, topic: Id) -> Self {
        let (rows, reach) = (RwSignal::new(Rows::default()), RwSignal::new(Reach::OnePage));
        let (pager, scroller) = (RwSignal::new(topics::messages(&agent.id(), &topic)), Scroller::new(rows));
        let topic = StoredValue::new(topic);
        let page_back = move || {
            let client = agent.session.client();
            let work = async move {
                loop {
                    let mut next = pager.get_untracked();
                    let page = client.next_page(&mut next).await?;
                    let inserted = rows.write().add(page);
                    pager.set(next);
                    scroller.rows_were_inserted(&inserted);
                    let goes_on = match reach.get_untracked() {
                        Reach::OnePage => false,
                        Reach::Until(id) => rows.read_untracked().starts_after(id),
                        Reach::Everything => true,
                    };
                    if !goes_on || pager.read_untracked().is_finished() || rows.read_untracked().is_full() {
                        return Ok::<(), ApiError>(());
                    }
                }
            };
            Some(work.boxed_local())
        };
        let transcript = Self {
            agent,
            topic,
            query: Lasting(agent.app.page_query()),
            rows,
            pager,
            reach,
            progress: Progress::of(agent.session, Box::new(page_back)),
            scroller,
            episodes: Load::new(agent.session, move |client| async move {
                client.all(topics::episodes(&agent.id(), &topic.get_value())).await
            }),
            current: Lasting::new(None),
            needle: Lasting::default(),
            reason_dismissed: Lasting::default(),
            forked: Lasting(Memo::new(move |_| {
                let machine = agent.session.forks.machine.read();
                let anchor = &machine.bench.as_ref()?.anchor;
                (anchor.agent == agent.id() && anchor.topic == *topic.read_value()).then_some(anchor.message)
            })),
            opened: StoredValue::default(),
        };
        transcript.follow_link_and_scrolling();
        transcript
    }

    fn follow_link_and_scrolling(self) {
        let linked = Memo::new(move |_| self.query.read().message().ok().flatten());
        effect(move || {
            let target = linked.get().or(self.forked.get_untracked());
            self.reach.set(target.map_or(Reach::OnePage, Reach::Until));
        });
        effect(move || {
            let (reach, can_page) = (self.reach.get(), self.has_older());
            match reach {
                Reach::Until(id) if !can_page || !self.rows.read().starts_after(id) => {
                    self.reach.set(Reach::OnePage);
                    self.show(id);
                }
                Reach::Everything if !can_page => self.reach.set(Reach::OnePage),
                _ => {
                    let idle = !self.progress.loading.get() && self.progress.error.read().is_none();
                    if idle && can_page && (reach != Reach::OnePage || self.scroller.near_oldest.get()) {
                        self.progress.reload();
                    }
                }
            }
        });
    }

    pub fn has_older(self) -> bool {
        !self.pager.read().is_finished() && !self.rows.read().is_full()
    }

    pub fn show(self, id: MessageId) {
        self.current.set(Some(id));
        self.scroller.reveal(id);
    }

    /// `inside` narrows the focus to something in the row.
    pub fn focus_row(self, id: MessageId, inside: &'static str) {
        after_render(move || {
            if self.current.try_set(Some(id)).is_none() {
                self.scroller.reveal(id);
                after_render(move || focus(&format!("[data-message-id='{id}'] {inside}")));
            }
        });
    }

    pub fn opened(self, id: MessageId) -> Opened {
        on_cleanup(move || {
            self.opened
                .try_update_value(|opened| opened.retain(|(known, state)| *known != id || !state.is_untouched()));
        });
        let mut opened = self.opened.write_value();
        let known = opened.iter().find(|(known, _)| *known == id).map(|(_, state)| state.clone());
        known.unwrap_or_else(|| opened.push_mut((id, Opened::default())).1.clone())
    }

    /// The run that the link matched to this row by time.
    pub fn linked_run(self, id: MessageId) -> Option<Id> {
        let query = self.query.read();
        query.get("run").filter(|_| query.message() == Ok(Some(id))).map(Id::from)
    }

    pub fn fork_at(self, id: MessageId) {
        let (forks, linked_run) = (self.agent.session.forks, untrack(|| self.linked_run(id)));
        let production = Exchange::at(&self.rows.read_untracked(), id, linked_run.clone());
        let open = forks.machine.read_untracked().bench.as_ref().map(|bench| bench.anchor.clone());
        let same = open.filter(|open| {
            self.forked.get_untracked() == Some(id) && (linked_run.is_none() || linked_run == open.linked_run)
        });
        let loses_work = same.is_none() && forks.machine.read_untracked().has_work();
        let anchor =
            same.unwrap_or(Anchor { agent: self.agent.id(), topic: self.topic.get_value(), message: id, linked_run });
        let fork = move || {
            forks.click(Click::Fork(anchor.clone(), production.clone()));
            forks.show_panel();
            self.show(id);
        };
        if loses_work {
            let text =
                "One fork is open at a time. The open one's results are discarded, and its held writes are rejected.";
            self.agent.app.dialogs.confirm("Replace the open fork?", text.into(), "Discard it and fork", fork);
        } else {
            fork();
        }
    }
}
