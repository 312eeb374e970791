//! Before the start: which turns will be played, and what that will cost.

use leptos::prelude::*;
use model::{backtest::RunEstimate, format::counted};
use parts::running::RunCost;
use state::{agent::use_agent, queries, query::use_query, settings::use_settings};
use widgets::status::Mistake;

use crate::{form::SampleForm, screen::use_page};

#[component]
pub fn Estimate(form: SampleForm, cost: RunCost) -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let settings = use_settings();
    let counts = use_query(move || {
        queries::backtest::turn_counts(&agent.id(), &form.scope.read(), page.versions.data()?.deployed)
    });
    move || {
        let wanted = match form.order().and_then(|order| Ok(cost.cap.get().map(|_| order.turns)?)) {
            Ok(wanted) => wanted,
            Err(text) => return view! { <Mistake text /> }.into_any(),
        };
        let Some(versions) = page.versions.data().filter(|_| counts.data().is_some() || counts.error().is_some())
        else {
            let is_waiting = page.versions.error().is_none();
            return is_waiting
                .then(|| {
                    view! {
                        <p class="muted" role="status" aria-label="Loading">
                            "Counting the turns…"
                        </p>
                    }
                })
                .into_any();
        };
        let (all, by_deployed) = counts.data().map(|counts| (counts.all, counts.by_deployed)).unwrap_or_default();
        let kept = form.replayed_sample();
        let estimate = RunEstimate::of(wanted, kept.as_ref(), versions.deployed, all, by_deployed);
        let sample = match kept {
            Some(kept) => {
                let again = kept.runs.len().min(wanted);
                let more = if estimate.turns > again { ", and draws more" } else { "" };
                format!(
                    "The next backtest replays the {} drawn on {}{more}.",
                    counted(again, "turn"),
                    settings.moment(kept.drawn_at)
                )
            }
            None if estimate.turns == 0 => {
                return view! { <p>"No customer's turn is recorded in this window. Pick a longer one."</p> }.into_any();
            }
            None if estimate.turns < wanted => format!("This window has only {}.", counted(estimate.turns, "turn")),
            None => "About half of the turns will be ones with a write or a hand-off, if the window has enough.".into(),
        };
        view! {
            <p class="run-cost">
                {sample} " " {cost.sentences(|price| estimate.sentences(price))} " "
                <span class="warn-text">{cost.early_end("The backtest", estimate.likely())}</span>
            </p>
        }
        .into_any()
    }
}
