//! What the parts of the Review page share.

use std::{cmp::Reverse, sync::Arc};

use api::{order::InOrder, reliability::Window, wire::Millis};
use leptos::prelude::*;
use model::{
    actions::usage::UsedActions,
    reliability::view::ends_now,
    review::{
        marks::ReviewMark,
        view::{QueueKind, ReviewList, ReviewScope, SCOPE_KEYS},
    },
    route::Params,
};
use parts::on_demand::Module;
use platform::lasting::Lasting;
use state::{
    agent::use_agent,
    clock::server_now,
    navigation::use_navigation,
    queries,
    query::{QueryResult, use_query},
    review::Marks,
    session::use_session,
};

use crate::guards::GoodTurns;

#[derive(Clone, Copy)]
pub struct ReviewPage {
    pub query: Lasting<Memo<Params>>,
    /// The part of the query that decides which runs are reviewed.
    pub scope_params: Memo<Params>,
    pub scope: Memo<Result<ReviewScope, String>>,
    pub actions: QueryResult<UsedActions>,
    pub marks: Marks,
    pub guarding: &'static Module<GoodTurns>,
}

pub fn use_page() -> ReviewPage {
    expect_context()
}

impl ReviewPage {
    pub fn new(guarding: &'static Module<GoodTurns>) -> Self {
        let agent = use_agent();
        let session = use_session();
        let query = use_navigation().page_query();
        let scope_params = Memo::new(move |_| query.read().only(&SCOPE_KEYS));
        // A window that ends now stays as it is until other runs are asked for.
        let scope = Memo::new(move |_| ReviewScope::parse(&scope_params.read(), server_now()));
        Self {
            query,
            scope_params,
            scope,
            actions: use_query(move || queries::review::actions(session, &agent.id(), &scope_params.read())),
            marks: Marks::open(),
            guarding,
        }
    }

    pub fn list(self) -> ReviewList {
        ReviewList::of(&self.query.read())
    }

    /// The key of the tool that the list is filtered by. A sample has no action to filter by.
    pub fn tool(self) -> Option<String> {
        let tool = self.query.read().get("tool").map(str::to_owned);
        tool.filter(|_| self.list() != ReviewList::Queue(QueueKind::Sample))
    }

    /// Those of this window, revision and tool, in no order.
    pub fn marks_in_view(self) -> Vec<Arc<ReviewMark>> {
        let Ok(mut scope) = self.scope.get() else { return Vec::new() };
        if ends_now(&self.query.read(), server_now()) {
            scope.window = Window { to: Millis::MAX, ..scope.window };
        }
        let tool = self.tool();
        self.marks.all.with(|all| all.values().filter(|mark| mark.is_within(scope, tool.as_deref())).cloned().collect())
    }

    /// The same, with the latest run first.
    pub fn marks_in_order(self) -> Vec<Arc<ReviewMark>> {
        self.marks_in_view().in_order_of(|mark| (Reverse(mark.started_at), mark.run.to_string()))
    }
}
