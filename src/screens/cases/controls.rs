//! Starting and stopping a run, and what it will cost.

use std::sync::Arc;

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::{
    cases::{Case, REJECTED_WRITES_CAVEAT, cost, report},
    fork::MOST_ATTEMPTS,
    format::counted,
    route::{AgentPage, Params},
};
use parts::{attempts::AttemptsField, loaded::LoadFailure};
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
};

use crate::{role_question::RoleQuestion, screen::use_screen};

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
        let has_failed = |case: &&Arc<Case>| run.result_of(case).is_some_and(|result| !result.standing().is_good());
        screen.saved.read().iter().filter(has_failed).cloned().collect::<Vec<_>>()
    });
    let is_running = Memo::new(move |_| run.read().is_running());
    let is_busy = Memo::new(move |_| all_agents.busy_runner().is_some());
    let has_run = Memo::new(move |_| !run.read().results().is_empty());
    let cannot_start = Signal::derive(move || {
        is_busy.get() || !session.allows(SCOPE) || attempts.get().is_none() || !screen.versions.status.has_data()
    });
    let start = move |cases: Vec<Arc<Case>>| {
        if let (Some(attempts), Some(announced)) = (attempts.get_untracked(), untrack(|| screen.versions.data())) {
            let cases = cases.into_iter().map(Arc::unwrap_or_clone).collect();
            runner.request(RunRequest::Start { cases, attempts_each: attempts, announced: *announced }, forks);
        }
    };
    let report = move |()| {
        let cases: Vec<Case> = screen.saved.get_untracked().into_iter().map(Arc::unwrap_or_clone).collect();
        let link = navigation.shareable(&agent.link(AgentPage::Cases, &Params::default()));
        report::markdown(&agent.id(), &cases, &untrack(|| runner.run.get()), &link)
    };
    view! {
        <section class="panel run-controls" aria-label="Run the cases">
            <div class="toolbar">
                <AttemptsField start=USUAL_ATTEMPTS on_change=move |typed| attempts.set(typed) />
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
                    <Button once=true unavailable=is_busy on_click=move || runner.request(RunRequest::GoOn, forks)>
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
            <Show when=move || is_running.get() fallback=move || view! { <Cost attempts selection failed /> }>
                <div class="run-progress">
                    <progress
                        aria-label="Attempts that are done"
                        max=move || run.read().attempts_done() + run.read().attempts_left()
                        value=move || run.read().attempts_done()
                    ></progress>
                    <span>{move || run.read().progress()}</span>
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

/// The real runs behind each button, and the budget that pays for them.
#[component]
fn Cost(
    attempts: RwSignal<Option<u8>>,
    selection: Memo<Vec<Arc<Case>>>,
    failed: Memo<Vec<Arc<Case>>>,
) -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let budgets = use_query(move || Some(queries::cases::budgets(&agent.id())));
    move || {
        let Some(attempts) = attempts.get().map(usize::from) else {
            let why = format!("Attempts must be a whole number from 1 to {MOST_ATTEMPTS}.");
            return view! {
                <p class="bad-text" role="alert">
                    {why}
                </p>
            }
            .into_any();
        };
        let Some(versions) = screen.versions.data() else {
            let is_loading = screen.versions.is_loading();
            return is_loading
                .then(|| {
                    view! {
                        <p class="muted" role="status" aria-label="Loading">
                            "Looking for your draft…"
                        </p>
                    }
                })
                .into_any();
        };
        let all = cost::runs(screen.saved.read().iter().map(AsRef::as_ref), attempts, *versions);
        let mut sentences = vec![format!("Run all starts {all}")];
        let per_case = attempts * if versions.draft.is_some() { 2 } else { 1 };
        let run = screen.paced_run.read();
        for (button, runs) in [
            ("Run selected", selection.read().len() * per_case),
            ("Run failed again", failed.read().len() * per_case),
            ("Continue", if run.can_go_on() { run.attempts_left() } else { 0 }),
        ] {
            if runs > 0 {
                sentences.push(format!("{button} starts {}.", counted(runs, "run")));
            }
        }
        sentences.extend(budgets.data().and_then(|budgets| cost::budget_left(&budgets)));
        view! { <p>{sentences.join(" ")}</p> }.into_any()
    }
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
