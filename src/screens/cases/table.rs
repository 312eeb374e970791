//! The cases, with those that need a look first.

use std::sync::Arc;

use api::order::InOrder;
use leptos::prelude::*;
use model::{
    cases::{Case, CaseResult, CaseRun, Check, Standing},
    fork::Side,
    format::{NO_VALUE, counted},
};
use parts::cases::{OpenAsFork, StandingBadge, ToolWarnings};
use platform::text::preview;
use state::navigation::use_navigation;
use widgets::{
    button::Button,
    status::{Badge, Tone},
    table::{Cell, Column, Table},
    windowed::Windowed,
};

use crate::screen::use_screen;

const CASE: Column = Column::main("Case");
const VERDICT: Column = Column::text("Verdict");
const DEPLOYED: Column = Column::text("Deployed");
const DRAFT: Column = Column::text("Draft");
const ACTIONS: Column = Column::number("Actions");
const COLUMNS: &[Column] = &[CASE, VERDICT, DEPLOYED, DRAFT, ACTIONS];
const PREVIEW_BYTES: usize = 160;

/// In the order of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Judged(Standing),
    Running,
    NotRun,
}

#[derive(Clone, PartialEq)]
struct RowResult {
    status: Status,
    deployed: Option<String>,
    draft: Option<String>,
    tools_seen: Vec<String>,
    unplayable: Option<String>,
}

fn status_of(case: &Case, run: &CaseRun) -> Status {
    match run.result_of(case) {
        None => Status::NotRun,
        Some(result) if run.is_working_on(result) => Status::Running,
        Some(result) => Status::Judged(result.standing()),
    }
}

/// The rows of a run keep their places until it ends, so that no button moves from under the pointer.
fn rank_of(case: &Case, run: &CaseRun) -> Status {
    if run.result_of(case).is_some_and(|result| run.includes(result)) { Status::Running } else { status_of(case, run) }
}

pub fn in_table_order(cases: Vec<Arc<Case>>, run: &CaseRun) -> Vec<Arc<Case>> {
    cases.in_order_of(|case| rank_of(case, run))
}

#[component]
pub fn CaseTable() -> impl IntoView {
    let screen = use_screen();
    let rows = screen.listed.0;
    let selected = Memo::new(move |_| screen.selection().len());
    let is_all_selected = Memo::new(move |_| screen.saved.read().len() == selected.get());
    let select_all = move |event| {
        let all = screen.saved.read_untracked().iter().map(|case| case.id.clone()).collect();
        screen.selected.set(if event_target_checked(&event) { all } else { Default::default() });
    };
    view! {
        <section class="panel case-table">
            <div class="panel-head">
                <label class="check">
                    <input
                        type="checkbox"
                        prop:checked=move || is_all_selected.get()
                        prop:indeterminate=move || selected.get() != 0 && !is_all_selected.get()
                        on:change=select_all
                    />
                    "Select all"
                </label>
                <Show when=move || selected.get() != 0>
                    <div class="inline">
                        <span class="muted">{move || format!("{} selected", counted(selected.get(), "case"))}</span>
                        <Button class="small" once=true on_click=move || screen.delete(untrack(|| screen.selection()))>
                            "Delete selected"
                        </Button>
                    </div>
                </Show>
            </div>
            <Table label="Cases" columns=COLUMNS>
                <Windowed tag="tbody" rows key=|case| Arc::as_ptr(case).addr() let:case>
                    <CaseRow case />
                </Windowed>
            </Table>
        </section>
    }
}

#[component]
fn CaseRow(case: Arc<Case>) -> impl IntoView {
    let screen = use_screen();
    let link = use_navigation().link_here(|query| query.with("case", &case.id));
    let name = preview(&case.name, PREVIEW_BYTES);
    let checks = checks_line(&case);
    let on_tools: Vec<_> = case.checks().filter(|check| !check.tools().is_empty()).cloned().collect();
    let case = StoredValue::new(case);
    let outcome = Memo::new(move |_| {
        let run = screen.paced_run.read();
        let case = case.read_value();
        let result = run.result_of(&case);
        RowResult {
            status: status_of(&case, &run),
            deployed: result.map(|result| result.side_line(Side::Deployed)),
            draft: result.filter(|result| result.has_draft).map(|result| result.side_line(Side::Draft)),
            tools_seen: result.map(CaseResult::tools_seen).unwrap_or_default(),
            unplayable: result.and_then(|result| result.unplayable.clone()),
        }
    });
    let select = move |event| {
        let id = case.read_value().id.clone();
        let mut selected = screen.selected.write();
        if event_target_checked(&event) {
            selected.insert(id)
        } else {
            selected.remove(&id)
        };
    };
    let verdict = move || match outcome.read().status {
        Status::Judged(standing) => view! { <StandingBadge standing /> }.into_any(),
        Status::Running => view! { <Badge label="Running" tone=Tone::Accent /> }.into_any(),
        Status::NotRun => view! { <span class="muted">"Not run"</span> }.into_any(),
    };
    let is_opened = move || screen.opened.read().as_ref() == Some(&case.read_value().id);
    let counts = |line: Option<String>| line.map_or(NO_VALUE.into(), |line| preview(&line, PREVIEW_BYTES));
    view! {
        <tr>
            <Cell column=CASE>
                <div class="case-name">
                    <input
                        type="checkbox"
                        aria-label=format!("Select {name}")
                        prop:checked=move || screen.selected.read().contains(&case.read_value().id)
                        on:change=select
                    />
                    <div>
                        <a class="title" href=link dir="auto" aria-current=move || is_opened().then_some("true")>
                            {name.clone()}
                        </a>
                        <p class="note">{checks}</p>
                        {(!on_tools.is_empty())
                            .then(|| {
                                view! {
                                    <ToolWarnings checks=on_tools seen=Memo::new(move |_| outcome.get().tools_seen) />
                                }
                            })}
                        {move || outcome.get().unplayable.map(|why| view! { <p class="note warn-text">{why}</p> })}
                    </div>
                </div>
            </Cell>
            <Cell column=VERDICT>{verdict}</Cell>
            <Cell column=DEPLOYED>{move || counts(outcome.get().deployed)}</Cell>
            <Cell column=DRAFT>{move || counts(outcome.get().draft)}</Cell>
            <Cell column=ACTIONS>
                <div class="inline">
                    <OpenAsFork class="small quiet" case=case.get_value() />
                    <Button class="small quiet" on_click=move || screen.editing.set(Some(case.get_value()))>
                        "Edit"
                    </Button>
                    <Button class="small quiet" once=true on_click=move || screen.delete(vec![case.get_value()])>
                        "Delete"
                    </Button>
                </div>
            </Cell>
        </tr>
    }
}

fn checks_line(case: &Case) -> String {
    let of_turn = |(checks, number): (&[Check], usize)| {
        let checks: Vec<String> = checks.iter().map(ToString::to_string).collect();
        let checks = if checks.is_empty() { "No checks".into() } else { checks.join(" · ") };
        if case.then.is_empty() { checks } else { format!("Turn {number}: {checks}.") }
    };
    preview(&case.turns().zip(1..).map(of_turn).collect::<Vec<_>>().join(" "), PREVIEW_BYTES)
}
