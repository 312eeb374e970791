//! The sentence that the screen opens with, and what it rests on.

use leptos::prelude::*;
use model::{
    backtest::SampleCoverage,
    format::{counted, dollars, listed},
    quoting::in_quotes,
};
use parts::moment::Moment;
use state::settings::use_settings;
use widgets::{disclosure::Disclosure, status::Alert};

use crate::screen::use_page;

#[component]
pub fn Finding() -> impl IntoView {
    let page = use_page();
    view! {
        <div class="backtest-finding">
            <Show when=move || page.summary.read().total() != 0 fallback=Introduction>
                <Found />
            </Show>
        </div>
        <WritesThatRan />
    }
}

#[component]
fn Introduction() -> impl IntoView {
    view! {
        <h2 class="cases-finding">"What else would your draft change?"</h2>
        <p class="muted">
            "A backtest replays recent turns of real customers on your draft. It reports where the draft acts \
             differently than the deployed revision: a refund more or less, another amount, a lost hand-off, a failure."
        </p>
    }
}

#[component]
fn Found() -> impl IntoView {
    let page = use_page();
    let settings = use_settings();
    let is_running = Memo::new(move |_| page.run.read().is_running());
    let headline = move || {
        let summary = page.summary.read();
        match (is_running.get(), summary.changed()) {
            (true, 0) => format!("Replaying {} on the draft…", counted(summary.total(), "turn")),
            (true, changed) => format!("So far, the draft acts differently in {}…", counted(changed, "turn")),
            (false, _) => summary.headline(),
        }
    };
    let reservations = move || page.summary.read().reservations().filter(|_| !is_running.get());
    let coverage = move || {
        let coverage = SampleCoverage::of(&*(!is_running.get()).then(|| page.run.read())?)?;
        Some(coverage.with_its_limits(&page.summary.read(), settings.zone(), in_quotes))
    };
    let played = move || {
        let run = page.run.read();
        let cost = run.state().spending.so_far().map(|cost| format!(", for about {}", dollars(cost)));
        let effort = format!(", in {}{}", counted(run.attempts_done(), "attempt"), cost.unwrap_or_default());
        format!("Played on {}{}. It began ", run.state().versions, if is_running.get() { "" } else { &effort })
    };
    let started_at = Memo::new(move |_| page.run.read().state().started_at);
    // It matters most where nothing was found. Otherwise the changes come first.
    let limits = move || {
        let text = coverage()?;
        Some(match page.summary.read().changes.is_empty() {
            true => view! { <p>{text}</p> }.into_any(),
            false => view! {
                <Disclosure summary="What it covers">
                    <p>{text.clone()}</p>
                </Disclosure>
            }
            .into_any(),
        })
    };
    view! {
        <h2 class="cases-finding">{headline}</h2>
        {move || reservations().map(|text| view! { <p>{text}</p> })}
        <p class="muted">{played} {move || view! { <Moment at=Some(started_at.get()) /> }} "."</p>
        {limits}
    }
}

#[component]
fn WritesThatRan() -> impl IntoView {
    let run = use_page().run;
    let messages = Memo::new(move |_| {
        let run = run.read();
        let turns = run.turns().into_iter().filter(|turn| turn.made_a_write());
        listed(&turns.map(|turn| turn.real.message.to_string()).collect::<Vec<_>>())
    });
    move || {
        let cause = format!(
            "It was approved elsewhere before Retake could reject it, in a replay of message {}.",
            messages.get()?
        );
        Some(view! { <Alert title="A write ran" cause /> })
    }
}
