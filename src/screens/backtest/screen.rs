//! The screen: what the last backtest found, the controls, and its turns.

use leptos::prelude::*;
use model::{
    backtest::{BacktestSummary, TurnTrial},
    cases::Versions,
};
use parts::{
    on_demand::{Module, OnDemand},
    running::{PacedRun, RunKindSwitch, RunNotices},
};
use platform::page::on_window;
use state::{
    agent::use_agent,
    backtest::Backtest,
    queries,
    query::{QueryResult, use_query},
    running::RunKind,
    session::use_session,
};

use crate::finding::Finding;

/// The controls bring the code of forks, which must not hold up the last result.
const PAINT_MS: u32 = 50;

/// What the parts of this screen share.
#[derive(Clone, Copy)]
pub struct BacktestPage {
    pub backtest: Backtest,
    pub run: PacedRun<TurnTrial>,
    pub summary: Memo<BacktestSummary>,
    /// What a backtest that started now would compare.
    pub versions: QueryResult<Versions>,
}

pub fn use_page() -> BacktestPage {
    expect_context()
}

/// The modules hold [`crate::StartControls`], which needs all the code of forks, and [`crate::BacktestResults`].
#[component]
pub fn BacktestScreen(controls: &'static Module, results: &'static Module) -> impl IntoView {
    let agent = use_agent();
    agent.set_title(|| "Backtest".into());
    let backtest = Backtest::of(use_session(), &agent.id());
    let versions = use_query(move || Some(queries::cases::versions(&agent.id())));
    // The reader may be back from the console's editor, and the result then be for an older text.
    on_window("focus", move |_| versions.refresh());
    let run = PacedRun::follow(backtest.run);
    let summary = Memo::new(move |_| BacktestSummary::of(&run.read()));
    provide_context(BacktestPage { backtest, run, summary, versions });
    view! {
        <div class="page backtest">
            <RunKindSwitch current=RunKind::Backtest />
            <Finding />
            <RunNotices runner=*backtest versions />
            <OnDemand module=controls props=() what="the controls" delay_ms=PAINT_MS />
            <Show when=move || summary.read().decided() != 0>
                <OnDemand module=results props=() what="the turns" skeleton=false />
            </Show>
        </div>
    }
}
