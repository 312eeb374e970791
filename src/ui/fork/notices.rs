//! What is said about forks outside the panel: the way back to one, discarded ones, and news for screen readers.

use leptos::prelude::*;

use super::{driver::Forks, hold_card::answer_failure, panel::anchor_link};
use crate::{
    model::{
        calendar::MINUTE,
        fork::{Answer, Attempt, Click, DISCARD_WATCH, Gate, Hold, Phase},
        format::counted,
        route::{AgentPage, Page},
    },
    ui::{
        app::App,
        browser::clock::now,
        reactive::{live, nothing, text, when},
        session::{Session, Sessions},
        widgets::{
            controls::{Button, button},
            status::{Tone, alert, group, notice},
        },
    },
};

pub fn open_fork(session: Session) -> AnyView {
    let (app, forks) = (session.app, session.forks);
    let anchor = Memo::new(move |_| forks.machine.read().bench.as_ref().map(|bench| bench.anchor.clone()));
    let is_here = move || {
        anchor
            .get()
            .is_some_and(|anchor| app.route.read().page == Page::Agent(anchor.agent, AgentPage::Topic(anchor.topic)))
    };
    let state = text(move || match forks.machine.read().held_writes() {
        0 if forks.machine.read().is_busy() => "A fork is running.".into(),
        0 => "A fork is open.".into(),
        held => format!("A fork is open, with {} waiting for your answer.", counted(held, "held write")),
    });
    let show = move || {
        if let Some(anchor) = anchor.get_untracked().filter(|_| !untrack(is_here)) {
            app.go(&anchor_link(session, &anchor));
        }
        forks.show_panel();
    };
    when(
        move || anchor.read().is_some() && !(is_here() && forks.panel_open.get()),
        move || notice(Tone::Accent, state, button("Show it", "small", show)),
    )
}

pub fn discarded(sessions: Sessions) -> AnyView {
    let all = move || sessions.all.read().iter().map(|(session, _)| session.forks).collect::<Vec<_>>();
    let running = move |held: bool, tone: Tone, fate: String| {
        let runs = move |attempt: &Attempt| {
            attempt.holds_writes() == held && attempt.may_hold_unseen(now()) && stranded(attempt).is_empty()
        };
        when(
            move || all().iter().any(|forks| forks.machine.read().discarded().any(runs)),
            move || notice(tone, format!("A discarded fork may still be running. {fate}"), nothing()),
        )
    };
    let rejected = format!(
        "Keep this tab open: its writes are rejected until its turn ends, for {} minutes at most.",
        DISCARD_WATCH / MINUTE
    );
    let unstoppable = "Holding was off for its turn, so its writes run without approval and cannot be stopped.".into();
    let left_behind = live(move || {
        let of_session = |forks: Forks| {
            let attempts = Memo::new(move |_| {
                forks
                    .machine
                    .read()
                    .discarded()
                    .filter(|attempt| !stranded(attempt).is_empty() || attempt.unchecked_because().is_some())
                    .cloned()
                    .collect::<Vec<_>>()
            });
            live(move || {
                attempts
                    .read()
                    .iter()
                    .map(|attempt| stranded_alert(sessions.app, forks, attempt))
                    .collect::<Vec<_>>()
                    .into_any()
            })
        };
        all().into_iter().map(of_session).collect::<Vec<_>>().into_any()
    });
    vec![running(true, Tone::Neutral, rejected), running(false, Tone::Bad, unstoppable), left_behind].into_any()
}

/// The writes whose rejection failed.
fn stranded(attempt: &Attempt) -> Vec<&Hold> {
    attempt.holds().filter(|hold| hold.tool().is_some() && hold.gate == Gate::Open && hold.error.is_some()).collect()
}

fn stranded_alert(app: App, forks: Forks, attempt: &Attempt) -> AnyView {
    let (id, holds) = (attempt.id, stranded(attempt));
    let dismiss = button("Dismiss", "quiet", move || forks.click(Click::Dismiss(id)));
    if let Some(error) = attempt.unchecked_because().filter(|_| holds.is_empty()) {
        let check = button("Check again", "", move || forks.click(Click::CheckAgain(id)));
        return alert(
            "A discarded fork may have left a write in the approval queue",
            error.to_string(),
            group("actions", vec![check, dismiss]),
        );
    }
    let describe = |hold: &&Hold| {
        Some(format!("{} (request {}). {}", hold.tool()?, hold.id, answer_failure(app, hold, hold.error.as_ref()?)))
    };
    let cause = holds.iter().filter_map(describe).collect::<Vec<_>>().join(" ");
    let ids: Vec<_> = holds.iter().map(|hold| hold.id.clone()).collect();
    let reject = Button::new("Reject again", "").once().on(move || {
        ids.iter().for_each(|hold| {
            forks.click(Click::Answer { attempt: id, hold: hold.clone(), answer: Answer::Reject, confirmed: false })
        });
    });
    let actions = group("actions", vec![reject, dismiss]);
    alert("A discarded fork's write may still be in the approval queue", cause, actions)
}

/// Tells screen readers of each new reply and held write, on whatever page the reader is.
pub fn announce(session: Session) {
    let news = Memo::new(move |_| session.forks.machine.read().results().flat_map(news_of).collect::<Vec<_>>());
    Effect::new(move |told: Option<Vec<(usize, String)>>| {
        let fresh: Vec<String> = news
            .get()
            .into_iter()
            .filter(|item| told.as_ref().is_some_and(|told| !told.contains(item)))
            .map(|(_, text)| text)
            .collect();
        if !fresh.is_empty() || news.read().is_empty() {
            session.app.announcement.set(fresh.join(" "));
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
