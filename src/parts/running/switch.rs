//! The way between the two screens of the Cases tab.

use leptos::prelude::*;
use model::route::Params;
use state::{agent::use_agent, running::RunKind};

#[component]
pub fn RunKindSwitch(current: RunKind) -> impl IntoView {
    let agent = use_agent();
    let link = |(kind, label): (RunKind, &'static str)| {
        view! {
            <a href=agent.link(kind.page(), &Params::default()) aria-current=(kind == current).then_some("true")>
                {label}
            </a>
        }
    };
    view! {
        <nav class="run-kinds" aria-label="Ways to test">
            {[(RunKind::Cases, "Saved cases"), (RunKind::Backtest, "Backtest")].map(link)}
        </nav>
    }
}
