//! What is said about forks outside the panel: the way back to one, discarded ones, and news for screen readers.

use leptos::prelude::*;
use model::{
    calendar::MINUTE,
    fork::{Answer, Attempt, Click, DISCARD_WATCH, Gate, Hold, Phase},
    format::counted,
    route::{AgentPage, Page},
};
use platform::clock::now;
use state::{
    announcer::{Announcer, use_announcer},
    forks::{Forks, use_forks},
    navigation::use_navigation,
    session::use_session,
    settings::use_settings,
};
use widgets::{
    button::Button,
    status::{Alert, Notice, Tone},
};

use super::{anchor_link, hold_card::answer_failure, show_panel};

#[component]
pub fn ForkBanner() -> impl IntoView {
    let (session, navigation, forks) = (use_session(), use_navigation(), use_forks());
    announce(forks, use_announcer());
    let anchor = Memo::new(move |_| forks.machine.read().fork.as_ref().map(|fork| fork.anchor.clone()));
    let is_here = move || {
        anchor.get().is_some_and(|anchor| {
            navigation.route.read().page == Page::Agent(anchor.agent, AgentPage::Topic(anchor.topic))
        })
    };
    let text = move || match forks.machine.read().held_writes() {
        0 if forks.machine.read().is_busy() => "A fork is running.".into(),
        0 => "A fork is open.".into(),
        held => format!("A fork is open, with {} waiting for your answer.", counted(held, "held write")),
    };
    let show = move || {
        if let Some(anchor) = anchor.get_untracked().filter(|_| !untrack(is_here)) {
            navigation.go(&anchor_link(session, &anchor));
        }
        show_panel(forks);
    };
    view! {
        <Show when=move || anchor.read().is_some() && !(is_here() && forks.panel_open.get())>
            <Notice tone=Tone::Accent text><Button class="small" on_click=show>"Show it"</Button></Notice>
        </Show>
    }
}

#[component]
pub fn DiscardedForks() -> impl IntoView {
    let machine = use_forks().machine;
    let may_be_running = move |held: bool| {
        let runs = |attempt: &Attempt| {
            attempt.holds_writes() == held && attempt.may_hold_unseen(now()) && stranded(attempt).is_empty()
        };
        machine.read().discarded().any(runs)
    };
    let left_behind = Memo::new(move |_| {
        let has_trouble = |attempt: &&Attempt| !stranded(attempt).is_empty() || attempt.unchecked_because().is_some();
        machine.read().discarded().filter(has_trouble).cloned().collect::<Vec<_>>()
    });
    let rejected = format!(
        "A discarded fork may still be running. Keep this tab open: its writes are rejected until its turn ends, for {} minutes at most.",
        DISCARD_WATCH / MINUTE
    );
    let unstoppable = "A discarded fork may still be running. Holding was off for its turn, so its writes run without approval and cannot be stopped.";
    view! {
        <Show when=move || may_be_running(true)><Notice text=rejected.clone() /></Show>
        <Show when=move || may_be_running(false)><Notice tone=Tone::Bad text=unstoppable /></Show>
        {move || left_behind.get().into_iter().map(|attempt| view! { <LeftBehind attempt /> }).collect_view()}
    }
}

/// The writes whose rejection failed.
fn stranded(attempt: &Attempt) -> Vec<&Hold> {
    attempt.holds().filter(|hold| hold.tool().is_some() && hold.gate == Gate::Open && hold.error.is_some()).collect()
}

#[component]
fn LeftBehind(attempt: Attempt) -> impl IntoView {
    let (forks, settings, id, holds) = (use_forks(), use_settings(), attempt.id, stranded(&attempt));
    let dismiss =
        move || view! { <Button class="quiet" on_click=move || forks.click(Click::Dismiss(id))>"Dismiss"</Button> };
    if let Some(error) = attempt.unchecked_because().filter(|_| holds.is_empty()) {
        return view! {
            <Alert title="A discarded fork may have left a write in the approval queue" cause=error.to_string()>
                <div class="actions"><Button on_click=move || forks.click(Click::CheckAgain(id))>"Check again"</Button>{dismiss()}</div>
            </Alert>
        }
        .into_any();
    }
    let describe = |hold: &&Hold| {
        Some(format!(
            "{} (request {}). {}",
            hold.tool()?,
            hold.id,
            answer_failure(settings, hold, hold.error.as_ref()?)
        ))
    };
    let cause = holds.iter().filter_map(describe).collect::<Vec<_>>().join(" ");
    let ids: Vec<_> = holds.iter().map(|hold| hold.id.clone()).collect();
    let reject = move || {
        for hold in ids.clone() {
            forks.click(Click::Answer { attempt: id, hold, answer: Answer::Reject, confirmed: false });
        }
    };
    view! {
        <Alert title="A discarded fork's write may still be in the approval queue" cause>
            <div class="actions"><Button once=true on_click=reject>"Reject again"</Button>{dismiss()}</div>
        </Alert>
    }
    .into_any()
}

/// Tells screen readers of each new reply and held write, on whatever page the reader is.
fn announce(forks: Forks, announcer: Announcer) {
    let news = Memo::new(move |_| forks.machine.read().results().flat_map(news_of).collect::<Vec<_>>());
    Effect::new(move |told: Option<Vec<(usize, String)>>| {
        let fresh: Vec<String> = news
            .get()
            .into_iter()
            .filter(|item| told.as_ref().is_some_and(|told| !told.contains(item)))
            .map(|(_, text)| text)
            .collect();
        if !fresh.is_empty() || news.read().is_empty() {
            announcer.say(fresh.join(" "));
        }
        news.get()
    });
}

/// Each sentence comes with a number that tells it from an earlier one with the same words.
fn news_of(attempt: &Attempt) -> Vec<(usize, String)> {
    let name = attempt.name();
    let asks = attempt.holds().enumerate().map(|(index, hold)| match hold.tool() {
        Some(tool) => (index, format!("{name} holds a write for your approval: {tool}.")),
        None => (index, format!("{name} has a question for you.")),
    });
    let ends = attempt.turns.iter().enumerate().filter(|(_, turn)| matches!(turn.phase, Phase::Ended(_)));
    asks.chain(ends.map(|(index, turn)| {
        (index, format!("{name}, turn {}: {}.", index + 1, turn.state_label().to_ascii_lowercase()))
    }))
    .collect()
}
