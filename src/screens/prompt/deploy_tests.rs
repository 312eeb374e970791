//! The tests of the revision in the Deploy dialog: what its comment says, and what this browser knows.

use api::{excerpt::excerpt_of, payload::Payload};
use leptos::prelude::*;
use model::authoring::{
    revision_tests::RevisionTests,
    test_line::tells_of_a_regression,
    test_records::{TestRecord, TestRecords},
};
use platform::page::{after_render, on_window};
use state::{agent::use_agent, query::QueryResult, running::use_opened_runs};
use widgets::status::{Notice, Tone};

use crate::{backtest_notice::BacktestNotice, screen::use_page};

const LONGEST_LINE: usize = 400;

/// Cases or a backtest may finish while a dialog is open, in this tab or another.
pub fn use_test_records() -> ReadSignal<TestRecords> {
    let draft = use_page().draft;
    let (records, set_records) = signal(draft.test_records());
    on_window("storage", move |_| set_records.set(draft.test_records()));
    let runs = use_opened_runs();
    Effect::new(move || {
        if runs.busy().is_none() {
            // The run's own effect stores its record, and may come after this one.
            after_render(move || drop(set_records.try_set(draft.test_records())));
        }
    });
    records
}

/// `None` while the revision or the draft is still being read.
pub fn use_revision_tests(revision: u32, payload: QueryResult<Payload>) -> Memo<Option<RevisionTests>> {
    let page = use_page();
    let agent = use_agent();
    let records = use_test_records();
    Memo::new(move |_| {
        let draft = page.draft.source();
        if (payload.is_loading() && payload.data().is_none()) || (page.draft_reading.is_loading() && draft.is_none()) {
            return None;
        }
        let listed = agent.revisions.data();
        let listed = listed.as_ref().map(|listed| &listed[..]).unwrap_or_default();
        let draft = draft.as_ref().map(|source| &source.payload);
        Some(RevisionTests::gather(revision, payload.data().as_deref(), listed, draft, &records.read()))
    })
}

#[component]
pub fn KnownTests(revision: u32, tests: RevisionTests, is_rollback: bool) -> impl IntoView {
    let none = tests.is_empty().then(|| {
        let text = format!(
            "No test of revision {revision} is known. \
             Its comment names none, and this browser has no result for its text."
        );
        view! { <Notice text tone=if is_rollback { Tone::Neutral } else { Tone::Warn } /> }
    });
    // A rollback is in a hurry, so it is offered no backtest.
    let backtest = tests.backtest().cloned();
    let backtest = (backtest.is_some() || !is_rollback)
        .then(|| view! { <BacktestNotice record=backtest is_the_draft=tests.is_the_draft /> });
    // Anyone can write a comment, so it is never green.
    let comment = tests.line.map(|line| {
        let copied = tests
            .same_comment_as
            .map(|other| format!(" Revision {other} has the same comment, so this may have been copied from there."));
        let text = format!("Its comment says: “{}”.{}", excerpt_of(&line, LONGEST_LINE), copied.unwrap_or_default());
        view! { <Notice text tone=if tells_of_a_regression(&line) { Tone::Bad } else { Tone::Neutral } /> }
    });
    let record = |record: TestRecord| {
        let tone = match (record.has_a_regression(), record.is_all_good()) {
            (true, _) => Tone::Bad,
            (_, true) => Tone::Ok,
            _ => Tone::Warn,
        };
        record.sentence().map(|text| view! { <Notice text tone /> })
    };
    view! {
        <h3>{format!("Tests of revision {revision}")}</h3>
        {none}
        {comment}
        {tests.records.into_iter().map(record).collect_view()}
        {backtest}
    }
}
