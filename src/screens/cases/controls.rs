//! Starting and stopping a run, and what it will cost.

use std::sync::Arc;

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::{
    cases::{Case, CostLimit, REJECTED_WRITES_CAVEAT, report},
    route::{AgentPage, Params},
};
use parts::{attempts::AttemptsField, cases::use_known_tools, loaded::LoadFailure};
use state::{
    agent::use_agent,
    cases::{Preflight, RunRequest, use_cases},
    forks::Forks,
    navigation::use_navigation,
    queries,
    query::use_query,
    session::use_session,
};
use widgets::{
    button::{Button, CopyButton},
    disclosure::Disclosure,
    status::{Alert, Notice, Tone},
    text_line::TextLine,
};

use crate::{
    cost::{Cost, SpentSoFar},
    role_question::RoleQuestion,
    screen::use_screen,
};

const USUAL_ATTEMPTS: u8 = 3;

#[component]
pub fn RunControls() -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let session = use_session();
    let forks = Forks::of(session);
    let all_agents = use_cases();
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
    let is_busy = Memo::new(move |_| all_agents.busy_runner().is_some());
    let has_run = Memo::new(move |_| !run.read().results().is_empty());
    let price = use_query(move || Some(queries::cases::run_price(&agent.id())));
    let cap = Memo::new(move |_| CostLimit::typed_cap(&runner.typed_cap.read()));
    let limit = move || {
        let likely_price = untrack(|| *price.data()?).map(|price| price.dollars);
        Some(CostLimit { cap: cap.get_untracked().ok()?, likely_price })
    };
    // A cap is kept by the likely price until the run's own costs are known.
    let waits_for_the_price = move || matches!(cap.get(), Ok(Some(_))) && price.is_loading() && price.data().is_none();
    let cannot_go_on = Signal::derive(move || is_busy.get() || cap.read().is_err() || waits_for_the_price());
    let cannot_start = Signal::derive(move || {
        cannot_go_on.get() || !session.allows(SCOPE) || attempts.get().is_none() || !screen.versions.status.has_data()
    });
    let start = move |cases: Vec<Arc<Case>>| {
        if let (Some(attempts), Some(announced), Some(limit)) =
            (attempts.get_untracked(), untrack(|| screen.versions.data()), limit())
        {
            let cases = cases.into_iter().map(Arc::unwrap_or_clone).collect();
            runner.request(RunRequest::Start { cases, attempts_each: attempts, announced: *announced, limit }, forks);
        }
    };
    let go_on = move || limit().into_iter().for_each(|limit| runner.request(RunRequest::GoOn(limit), forks));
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
                    <div class="cost-cap">
                        <TextLine label="Cost cap in $" value=runner.typed_cap on_submit=|| () />
                    </div>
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
                    <Button once=true unavailable=cannot_go_on on_click=go_on>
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
            <Show when=move || is_running.get() fallback=move || view! { <Cost attempts selection failed price cap /> }>
                <div class="run-progress">
                    <progress
                        aria-label="Attempts that are done"
                        max=move || run.read().attempts_done() + run.read().attempts_left()
                        value=move || run.read().attempts_done()
                    ></progress>
                    <span>{move || run.read().progress()}</span>
                    <SpentSoFar />
                </div>
                <WhyItIsSlow />
            </Show>
            <Disclosure summary="Reads run for real, and no write does">
                <p class="note">{REJECTED_WRITES_CAVEAT}</p>
            </Disclosure>
            <Obstacles />
            <RoleQuestion />
        </section>
    }
}

#[component]
fn WhyItIsSlow() -> impl IntoView {
    let screen = use_screen();
    let reason = Memo::new(move |_| {
        if screen.cases.runner.is_paused.get() {
            Some("The API's rate limit was reached. The run waits for it to pass, and then goes on.")
        } else if screen.paced_run.read().is_role_in_doubt() {
            Some("One attempt is played at a time, until Retake has seen that this token can reject a write.")
        } else {
            None
        }
    });
    move || reason.get().map(|reason| view! { <p role="status">{reason}</p> })
}

/// Why a run cannot start, or did not.
#[component]
fn Obstacles() -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let session = use_session();
    let all_agents = use_cases();
    let other_agent = Memo::new(move |_| Some(all_agents.busy_runner()?.agent()).filter(|other| *other != agent.id()));
    let preflight = move || match screen.cases.runner.preflight.get() {
        Preflight::Idle | Preflight::Reading | Preflight::LacksAdminRole(_) => None,
        Preflight::Failed(error) => Some(view! { <Alert title="The run did not start" cause=error.to_string() /> }),
        Preflight::FoundDraft => Some(view! {
            <Alert
                title="The run did not start"
                cause="You now have a draft, so each case is played on both sides. That doubles the runs. \
                 Start it again to go ahead."
            />
        }),
    };
    view! {
        <Show when=move || !session.allows(SCOPE)>
            <Notice
                tone=Tone::Warn
                text=format!(
                    "Running cases needs the {SCOPE} scope, which this token lacks. The developer preset has it.",
                )
            />
        </Show>
        {move || {
            other_agent
                .get()
                .map(|other| {
                    view! { <Notice text=format!("The cases of {other} are running. One run goes at a time.") /> }
                })
        }}
        <LoadFailure query=screen.versions what="your draft" />
        {preflight}
    }
}
