//! Starting and stopping a backtest, and what it does for real.

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::{
    backtest::{DEFAULT_RANGE, MOST_TURNS, WHAT_IS_REAL, report, typed_turns},
    cases::Phase,
    format::capitalised,
    route::{AgentPage, Params},
};
use parts::{
    running::{CapField, Obstacles, RunCost, RunProgress},
    window::{WindowControl, ends_of},
};
use state::{
    agent::use_agent, clock::server_now, forks::Forks, navigation::use_navigation, running::RunRequest,
    session::use_session,
};
use widgets::{
    button::{Button, CopyButton},
    fields::{Checkbox, CountField},
    status::Notice,
};

use crate::{estimate::Estimate, form::SampleForm, screen::use_page};

#[component]
pub fn StartControls() -> impl IntoView {
    let page = use_page();
    let backtest = page.backtest;
    let agent = use_agent();
    let session = use_session();
    let navigation = use_navigation();
    let forks = Forks::of(session);
    let form = SampleForm::new(backtest);
    let cost = RunCost::follow(backtest.typed_cap);
    let is_going = Memo::new(move |_| backtest.is_going());
    let has_a_draft = Memo::new(move |_| page.versions.data().map(|versions| versions.draft.is_some()));
    let cannot_start = Signal::derive(move || {
        cost.holds_back.get() || !session.allows(SCOPE) || form.order().is_err() || has_a_draft.get() != Some(true)
    });
    let start = move || {
        if let Some((order, limit)) = untrack(|| form.order()).ok().zip(cost.limit()) {
            backtest.request(RunRequest::Start(order, limit), forks);
        }
    };
    let go_on = move || cost.limit().into_iter().for_each(|limit| backtest.request(RunRequest::GoOn(limit), forks));
    let can_go_on = Memo::new(move |_| page.run.read().can_go_on());
    let is_halted = Memo::new(move |_| can_go_on.get() && page.run.read().state().phase != Phase::Finished);
    // A new start replaces turns that were paid for, so it is the main action only where none are waiting.
    let start_button = move || {
        view! {
            <Button
                class=if is_halted.get() { "" } else { "primary" }
                once=true
                unavailable=cannot_start
                on_click=start
            >
                "Start backtest"
            </Button>
        }
    };
    let report = move |()| {
        let link = navigation.shareable(&agent.link(AgentPage::Backtest, &Params::default()));
        report::markdown(&agent.id(), &untrack(|| backtest.run.get()), &link)
    };
    view! {
        <section class="panel run-controls" aria-label="Run a backtest">
            <div class="toolbar">
                <Show when=move || !is_going.get()>
                    <SampleFields form />
                    <CapField typed=backtest.typed_cap />
                </Show>
                {start_button}
                <Show when=move || can_go_on.get()>
                    <Button
                        class=if is_halted.get_untracked() { "primary" } else { "" }
                        once=true
                        unavailable=cost.holds_back
                        on_click=go_on
                    >
                        {move || if is_halted.get() { "Continue" } else { "Try the unknown turns again" }}
                    </Button>
                </Show>
                <Show when=move || is_going.get()>
                    <Button once=true on_click=move || backtest.stop()>
                        "Stop"
                    </Button>
                </Show>
                <Show when=move || page.summary.read().decided() != 0 && !is_going.get()>
                    <div class="actions">
                        <CopyButton label="Copy report" text=report />
                    </div>
                </Show>
            </div>
            <Show when=move || is_going.get()>
                <Progress />
            </Show>
            <Show when=move || !is_going.get() && has_a_draft.get() != Some(false)>
                <SampleChoices form />
                <Estimate form cost />
                <p class="note">{WHAT_IS_REAL.join(" ")}</p>
            </Show>
            <Show when=move || has_a_draft.get() == Some(false)>
                <Notice text="You have no draft of this agent. Save one first, and a backtest compares it with the deployed revision.">
                    <a class="button small" href=agent.link(AgentPage::Prompt, &Params::default())>
                        "Edit the prompt"
                    </a>
                </Notice>
            </Show>
            <Obstacles runner=*backtest versions=page.versions />
        </section>
    }
}

#[component]
fn SampleFields(form: SampleForm) -> impl IntoView {
    view! {
        <WindowControl ends=move || ends_of(form.scope.read().window(server_now()).ok()) default_range=DEFAULT_RANGE />
        <CountField
            label="Turns"
            most=MOST_TURNS
            start=form.typed_turns.get_untracked()
            is_invalid=move || typed_turns(&form.typed_turns.read()).is_err()
            on_input=move |text| form.typed_turns.set(text)
        />
    }
}

#[component]
fn SampleChoices(form: SampleForm) -> impl IntoView {
    view! {
        <div class="sample-choices">
            <Checkbox
                label="Leave out turns with a hand-off".to_owned()
                checked=form.leaves_out_hand_offs
                on_change=move |is_on| form.leaves_out_hand_offs.set(is_on)
            />
            <Show when=move || form.fitting_sample.read().is_some()>
                <Checkbox
                    label="Pick a new sample".to_owned()
                    checked=form.wants_other_turns
                    on_change=move |is_on| form.wants_other_turns.set(is_on)
                />
            </Show>
        </div>
    }
}

#[component]
fn Progress() -> impl IntoView {
    let page = use_page();
    let backtest = page.backtest;
    let preparing = move || view! { <p role="status">{move || capitalised(&backtest.progress())} "…"</p> };
    view! {
        <Show when=move || !backtest.is_preparing() fallback=preparing>
            <RunProgress
                runner=*backtest
                run=page.run
                label="Finished so far"
                counts=move || (page.summary.read().decided(), page.summary.read().total())
                text=move || page.summary.read().progress()
            />
        </Show>
    }
}
