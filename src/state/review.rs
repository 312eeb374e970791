//! What Review keeps between pages: the operator's marks, and the reviews that were asked of Fruxon's reviewer.

use std::collections::HashMap;

use api::{
    ids::Id,
    reviewer::{self, ConversationReview},
};
use engine::review_marks::{MarksByRun, ReviewMarks};
use leptos::prelude::*;
use model::review::marks::ReviewMark;
use platform::{page::on_window, task::Throttle};

use crate::{
    agent::use_agent,
    followed::Followed,
    mutation::Mutation,
    queries::{self, agent_key},
    session::{Service, use_session},
    storage,
};

/// Another tab's deletion changes a key for each mark, and those are read in one go.
const SETTLE_MS: u32 = 100;

#[derive(Clone, Copy)]
pub struct Marks {
    store: StoredValue<ReviewMarks, LocalStorage>,
    pub all: Followed<MarksByRun>,
}

impl Marks {
    /// The current agent's, for as long as the calling view exists.
    pub fn open() -> Self {
        let store = ReviewMarks::open(storage::device(), use_session().workspace(), use_agent().id());
        let marks = Self { all: Followed::new(&store.all), store: StoredValue::new_local(store) };
        let settling = Throttle::default();
        on_window("storage", move |_| settling.after(SETTLE_MS, move || marks.store.get_value().read_again()));
        marks
    }

    pub fn set(self, mark: ReviewMark) -> Result<(), String> {
        self.store.get_value().set(mark)
    }

    pub fn remove(self, runs: &[Id]) {
        self.store.get_value().remove(runs);
    }
}

/// It outlives its page, so that leaving and coming back does not allow a second request beside the first.
#[derive(Clone, Copy)]
pub struct ReviewRequest {
    subject: StoredValue<(Id, Id)>,
    pub mutation: Mutation<ConversationReview>,
}

impl ReviewRequest {
    /// Call it from a click.
    pub fn send(self) {
        let (agent, topic) = self.subject.get_value();
        let cards = format!("{}/recommendations", agent_key(&agent));
        let outdates = vec![queries::review::of_conversation(&agent, &topic).key(), cards];
        self.mutation.run(outdates, |writer| async move { writer.send(reviewer::review_now(&agent, &topic)).await });
    }
}

#[derive(Clone, Copy)]
struct ReviewRequests {
    by_subject: StoredValue<HashMap<(Id, Id), ReviewRequest>>,
}

pub fn use_review_request(agent: Id, topic: Id) -> ReviewRequest {
    let session = use_session();
    let requests = session.service(|| ReviewRequests { by_subject: StoredValue::default() });
    *requests.by_subject.write_value().entry((agent, topic)).or_insert_with_key(|subject| {
        session
            .lasting(|| ReviewRequest { subject: StoredValue::new(subject.clone()), mutation: Mutation::new(session) })
    })
}

impl Service for ReviewRequests {}
