//! The changed turns, and behind disclosures all the others.

use api::{ids::Id, order::InOrder};
use leptos::prelude::*;
use model::{
    backtest::{BacktestRun, TurnTrial, TurnVerdict},
    cases::Trial,
    format::counted,
};
use parts::cases::UnsavedAlert;
use state::{agent::use_agent, cases::Library, session::use_session};
use widgets::{disclosure::Disclosure, table::Table, windowed::Windowed};

use crate::{
    row::{COLUMNS, ChangeName, TurnRow},
    screen::use_page,
};

/// A decided turn changes only when it is played anew, and then it leaves its table first.
#[derive(Clone, PartialEq, Eq, Hash)]
struct RowIdentity {
    id: Id,
    run_number: u32,
    attempts: usize,
}

fn listed(turns: Vec<&TurnTrial>) -> Vec<RowIdentity> {
    let row = |turn: &TurnTrial| RowIdentity {
        id: turn.id().clone(),
        run_number: turn.run_number(),
        attempts: turn.attempts_done(),
    };
    turns.into_iter().map(row).collect()
}

fn with_verdict(run: &BacktestRun, is_wanted: fn(&TurnVerdict) -> bool) -> Vec<&TurnTrial> {
    run.turns().into_iter().filter(|turn| turn.verdict().is_some_and(is_wanted)).collect()
}

#[component]
pub fn BacktestResults() -> impl IntoView {
    let summary = use_page().summary;
    view! {
        <UnsavedAlert library=Library::of(use_session(), &use_agent().id()) />
        <Show when=move || !summary.read().changes.is_empty()>
            <Changes />
        </Show>
        <OtherTurns
            label="Unstable turns"
            count=move || summary.read().unstable
            about="The agent did not act the same way each time. That can be chance, or a change that shows only now and then. Open a turn as a fork to play it more often."
            turns=|run| with_verdict(run, |verdict| *verdict == TurnVerdict::Unstable)
        />
        <OtherTurns
            label="Turns whose result is not known"
            count=move || summary.read().not_known
            about="They could not be compared, so the draft may act differently in them."
            turns=|run| with_verdict(run, |verdict| matches!(verdict, TurnVerdict::NotKnown(_)))
        />
        <OtherTurns
            label="Turns with the same actions"
            count=move || summary.read().same
            about="Other wording is no change. Amounts, dates and ids that only one of two replies has are marked, and those turns come first."
            turns=|run| {
                let same = with_verdict(run, TurnVerdict::is_same);
                if run.is_running() { same } else { same.in_order_of(|turn| !turn.has_other_particulars()) }
            }
        />
    }
}

#[component]
fn Changes() -> impl IntoView {
    let page = use_page();
    // They are grouped only at the end, so that no button moves from under the pointer each time a group grows.
    let turns: fn(&BacktestRun) -> Vec<&TurnTrial> = |run| match run.is_running() {
        true => with_verdict(run, |verdict| verdict.change().is_some()),
        false => run.changed_turns(),
    };
    let groups = move || {
        let group = |(change, turns)| {
            view! {
                <li>
                    <ChangeName change />
                    <span class="muted">{counted(turns, "turn")}</span>
                </li>
            }
        };
        page.summary.get().changes.into_iter().map(group).collect_view()
    };
    view! {
        <section class="panel backtest-turns" aria-labelledby="changes-title">
            <div class="panel-head">
                <h2 id="changes-title">"Changes"</h2>
                <ul class="change-groups">{groups}</ul>
            </div>
            <TurnTable label="Changes" turns />
        </section>
    }
}

#[component]
fn OtherTurns(
    label: &'static str,
    #[prop(into)] count: Signal<usize>,
    about: &'static str,
    turns: fn(&BacktestRun) -> Vec<&TurnTrial>,
) -> impl IntoView {
    view! {
        <Show when=move || count.get() != 0>
            <section class="panel backtest-turns">
                <Disclosure summary=move || format!("{label} ({})", count.get())>
                    <p class="note">{about}</p>
                    <TurnTable label turns />
                </Disclosure>
            </section>
        </Show>
    }
}

#[component]
fn TurnTable(label: &'static str, turns: fn(&BacktestRun) -> Vec<&TurnTrial>) -> impl IntoView {
    let run = use_page().run;
    let rows = Memo::new(move |_| listed(turns(&run.read())));
    let row = move |listed: RowIdentity| {
        let turn = untrack(|| run.read().results().get(&listed.id).cloned());
        turn.map(|turn| view! { <TurnRow turn /> })
    };
    view! {
        <Table label columns=COLUMNS>
            <Windowed tag="tbody" rows key=RowIdentity::clone children=row />
        </Table>
    }
}
