//! The notices about discarded attempts: that one may still be running, and whatever could not be cleaned up.

use leptos::prelude::*;
use model::{
    calendar::MINUTE,
    fork::{Attempt, AttemptId, Click, DISCARD_WATCH, Leftover, Origin},
};
use state::{
    forks::use_forks,
    settings::{Settings, use_settings},
};
use widgets::{
    button::Button,
    status::{Alert, Notice, Tone},
};

use super::gate_card::refusal;

const UNSTOPPABLE: &str = "may still be running. Holding was off for its turn, so its writes run without approval and \
                           cannot be stopped.";

const FORK: &str = "A discarded fork";
const CASE: &str = "A case";
const CLOSED_TAB: &str = "An abandoned attempt";
const RETRY: &str = "Retake tries again by itself while this notice stands.";

/// Leftovers of one kind share a notice, since one cause often leaves the same behind in twenty attempts.
#[derive(Clone, PartialEq)]
struct Trouble {
    title: String,
    sentences: Vec<String>,
    /// The label of the button that tries the clean-up again.
    action: Option<&'static str>,
    attempts: Vec<AttemptId>,
}

#[component]
pub fn DiscardedForks() -> impl IntoView {
    let forks = use_forks();
    let settings = use_settings();
    let is_running = move |unheld: bool, subject: &'static str| {
        let fits = move |attempt: &Attempt| {
            attempt.is_winding_down()
                && attempt.turns.last().is_some_and(|turn| turn.ran_unheld == unheld)
                && subject_of(attempt) == subject
        };
        move || forks.read(|machine| machine.discarded().any(fits))
    };
    let watched = |subject: &str| {
        format!(
            "{subject} may still be running. Keep this tab open: its writes are rejected until its turn ends, for {} \
             minutes at most.",
            DISCARD_WATCH / MINUTE
        )
    };
    let troubles = Memo::new(move |_| forks.read(|machine| troubles(settings, machine.discarded())));
    view! {
        <Show when=is_running(false, FORK)>
            <Notice text=watched(FORK) />
        </Show>
        <Show when=is_running(false, CASE)>
            <Notice text=watched("A stopped attempt at a case") />
        </Show>
        <Show when=is_running(false, CLOSED_TAB)>
            <Notice text=watched(CLOSED_TAB) />
        </Show>
        <AdoptedWrites />
        <Show when=is_running(true, FORK)>
            <Notice tone=Tone::Bad text=format!("{FORK} {UNSTOPPABLE}") />
        </Show>
        <Show when=is_running(true, CLOSED_TAB)>
            <Notice tone=Tone::Bad text=format!("{CLOSED_TAB} {UNSTOPPABLE}") />
        </Show>
        <For
            each=move || troubles.get()
            key=|trouble| (trouble.title.clone(), trouble.sentences.clone(), trouble.attempts.clone())
            let:trouble
        >
            <TroubleNotice trouble />
        </For>
    }
}

#[component]
fn AdoptedWrites() -> impl IntoView {
    let forks = use_forks();
    let news =
        Memo::new(move |_| forks.read(|machine| machine.news_of_adopted_writes("A closed tab or an earlier session")));
    view! {
        <Show when=move || news.read().is_some()>
            <Notice text=move || news.get().unwrap_or_default()>
                <Button class="small" on_click=move || forks.click(Click::DismissAdopted)>
                    "Dismiss"
                </Button>
            </Notice>
        </Show>
    }
}

#[component]
fn TroubleNotice(trouble: Trouble) -> impl IntoView {
    let forks = use_forks();
    let attempts = StoredValue::new(trouble.attempts);
    let click_each = move |click: fn(AttemptId) -> Click| {
        move || attempts.get_value().into_iter().for_each(|attempt| forks.click(click(attempt)))
    };
    view! {
        <Alert title=trouble.title cause=trouble.sentences.join(" ")>
            <div class="actions">
                {trouble
                    .action
                    .map(|label| {
                        view! {
                            <Button once=true on_click=click_each(Click::CleanUpAgain)>
                                {label}
                            </Button>
                        }
                    })}
                <Button class="quiet" once=true on_click=click_each(Click::Dismiss)>
                    "Dismiss"
                </Button>
            </div>
        </Alert>
    }
}

fn troubles<'a>(settings: Settings, discarded: impl Iterator<Item = &'a Attempt>) -> Vec<Trouble> {
    let mut troubles: Vec<Trouble> = Vec::new();
    for attempt in discarded {
        for leftover in attempt.leftovers() {
            let mut new = describe(settings, attempt, leftover);
            let Some(known) = troubles.iter_mut().find(|known| known.title == new.title) else {
                troubles.push(new);
                continue;
            };
            // The shared cause stays last, after the writes that it applies to.
            new.sentences.retain(|sentence| !known.sentences.contains(sentence));
            known.sentences.splice(0..0, new.sentences);
            if !known.attempts.contains(&attempt.id) {
                known.attempts.push(attempt.id);
            }
        }
    }
    troubles
}

fn subject_of(attempt: &Attempt) -> &'static str {
    match attempt.origin {
        Origin::Fork(_) => FORK,
        Origin::Unattended { .. } => CASE,
        Origin::Adopted => CLOSED_TAB,
    }
}

fn describe(settings: Settings, attempt: &Attempt, leftover: Leftover) -> Trouble {
    let subject = subject_of(attempt);
    let (title, sentences, action) = match leftover {
        Leftover::Ran { tool, request, was_approved: true } => {
            let how = "was approved outside this tab before it could be rejected, so the write ran";
            (format!("{subject}'s write ran"), vec![format!("{tool} (request {request}) {how}.")], None)
        }
        Leftover::Ran { tool, request, was_approved: false } => {
            let how = "is no longer pending, and the server does not say how it was answered";
            (format!("{subject}'s write may have run"), vec![format!("{tool} (request {request}) {how}.")], None)
        }
        Leftover::Pending { tool, request, error, expires_at, will_be_retried } => {
            let cause = error
                .map_or("Fruxon accepted the rejection, but still lists the write as waiting.".into(), |error| {
                    refusal(settings, &error, expires_at)
                });
            let title = format!("{subject}'s write may still be in the approval queue");
            let mut sentences = vec![format!("{tool} (request {request})."), cause];
            sentences.extend(will_be_retried.then(|| RETRY.to_owned()));
            (title, sentences, Some("Reject again"))
        }
        Leftover::Unchecked(error) => {
            let title = format!("{subject} may have left a write in the approval queue");
            (title, vec![error.to_string()], Some("Check again"))
        }
        Leftover::StillRunning => {
            let what = "Its sandbox was closed before its turn was seen to end, so it could still hold a write. While \
                        this notice stands, Retake looks for one and rejects it.";
            (format!("{subject} may still be running"), vec![what.into()], Some("Check again"))
        }
        Leftover::NotClosed(error) => {
            let mut sentences = vec![error.to_string()];
            sentences.extend(attempt.will_be_closed_again().then(|| RETRY.to_owned()));
            (format!("{subject}'s sandbox could not be closed"), sentences, Some("Try again"))
        }
    };
    Trouble { title, sentences, action, attempts: vec![attempt.id] }
}
