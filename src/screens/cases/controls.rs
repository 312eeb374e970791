//! Starting and stopping a run, and what it will cost.

use std::sync::Arc;

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::{
    cases::{Case, REJECTED_WRITES_CAVEAT, USUAL_ATTEMPTS, report},
    route::{AgentPage, Params},
};
use parts::{
    attempts::AttemptsField,
    cases::use_known_tools,
    running::{CapField, Obstacles, RunCost, RunProgress},
};
use state::{
    agent::use_agent,
    cases::CaseOrder,
    forks::Forks,
    navigation::use_navigation,
    running::{RunRequest, use_opened_runs},
    session::use_session,
};
use widgets::{
    button::{Button, CopyButton},
    disclosure::Disclosure,
};

use crate::{cost::Cost, screen::use_screen};

#[component]
pub fn RunControls() -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let session = use_session();
    let forks = Forks::of(session);
    let runs = use_opened_runs();
    let runner = screen.cases.runner;
    let run = screen.paced_run;
    let navigation = use_navigation();
    let attempts = RwSignal::new(Some(USUAL_ATTEMPTS));
    let selection = Memo::new(move |_| screen.selection());
    let failed = Memo::new(move |_| {
        let run = run.read();
        let has_failed =
            |case: &&Arc<Case>| run.result_of(case).is_some_and(|result| result.standing().is_worth_another_run());
        screen.saved.read().iter().filter(has_failed).cloned().collect::<Vec<_>>()
    });
    let is_running = Memo::new(move |_| run.read().is_running());
    let is_busy = Memo::new(move |_| runs.busy().is_some());
    let has_run = Memo::new(move |_| !run.read().results().is_empty());
    let cost = RunCost::follow(runner.typed_cap);
    let cannot_start = Signal::derive(move || {
        cost.holds_back.get()
            || !session.allows(SCOPE)
            || attempts.get().is_none()
            || !screen.versions.status.has_data()
    });
    let start = move |cases: Vec<Arc<Case>>| {
        if let (Some(attempts), Some(announced), Some(limit)) =
            (attempts.get_untracked(), untrack(|| screen.versions.data()), cost.limit())
        {
            let cases = cases.into_iter().map(Arc::unwrap_or_clone).collect();
            runner.request(
                RunRequest::Start(CaseOrder { cases, attempts_each: attempts, announced: *announced }, limit),
                forks,
            );
        }
    };
    let go_on = move || cost.limit().into_iter().for_each(|limit| runner.request(RunRequest::GoOn(limit), forks));
    let known = use_known_tools(move || {
        screen.saved.read().iter().flat_map(|case| case.checks()).any(|check| !check.tools().is_empty())
    });
    let report = move |()| {
        let cases: Vec<Case> = screen.saved.get_untracked().into_iter().map(Arc::unwrap_or_clone).collect();
        let link = navigation.shareable(&agent.link(AgentPage::Cases, &Params::default()));
        report::markdown(&agent.id(), &cases, &untrack(|| runner.run.get()), untrack(|| known.data()).as_deref(), &link)
    };
    view! {
        <section class="panel run-controls" aria-label="Run the cases">
            <div class="toolbar">
                <AttemptsField start=USUAL_ATTEMPTS on_change=move |typed| attempts.set(typed) />
                <Show when=move || !is_running.get()>
                    <CapField typed=runner.typed_cap />
                </Show>
                <Button
                    class="primary"
                    once=true
                    unavailable=cannot_start
                    on_click=move || start(screen.saved.get_untracked())
                >
                    "Run all"
                </Button>
                <Show when=move || !selection.read().is_empty()>
                    <Button once=true unavailable=cannot_start on_click=move || start(selection.get_untracked())>
                        "Run selected"
                    </Button>
                </Show>
                <Show when=move || !is_busy.get() && !failed.read().is_empty()>
                    <Button once=true unavailable=cannot_start on_click=move || start(failed.get_untracked())>
                        "Run failed again"
                    </Button>
                </Show>
                <Show when=move || run.read().can_go_on()>
                    <Button once=true unavailable=cost.holds_back on_click=go_on>
                        "Continue"
                    </Button>
                </Show>
                <Show when=move || is_running.get()>
                    <Button once=true on_click=move || runner.stop()>
                        "Stop"
                    </Button>
                </Show>
                <Show when=move || has_run.get()>
                    <div class="actions">
                        <CopyButton label="Copy report" text=report />
                    </div>
                </Show>
            </div>
            <Show when=move || is_running.get() fallback=move || view! { <Cost attempts selection failed cost /> }>
                <RunProgress
                    runner=*runner
                    run
                    label="Attempts that are done"
                    counts=move || (run.read().attempts_done(), run.read().attempts_done() + run.read().attempts_left())
                    text=move || run.read().progress()
                />
            </Show>
            <Disclosure summary="Reads run for real, and no write does">
                <p class="note">{REJECTED_WRITES_CAVEAT}</p>
            </Disclosure>
            <Obstacles runner=*runner versions=screen.versions />
        </section>
    }
}
