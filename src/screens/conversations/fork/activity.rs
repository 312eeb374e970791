//! The bar at the foot of the panel, which stays in sight however far the results are scrolled.

use leptos::prelude::*;
use model::{
    fork::{Answer, Attempt, Click, Gate},
    format::counted,
};
use platform::focus::focus;
use widgets::button::Button;

use super::context::use_panel;

#[component]
pub fn Activity() -> impl IntoView {
    let panel = use_panel();
    let forks = panel.forks;
    let id = panel.id;
    let held = Memo::new(move |_| {
        let can_be_rejected = |gate: &&Gate| gate.is_write() && gate.accepts(&Answer::Reject);
        forks.read(|machine| machine.attempts_of(id).flat_map(Attempt::gates).filter(can_be_rejected).count())
    });
    // It counts the latest Send, and earlier attempts that are still going.
    let progress = Memo::new(move |_| {
        forks.read(|machine| {
            let attempts = machine.attempts_of(id);
            let latest = attempts.clone().map(|attempt| attempt.round).max();
            let unfinished = attempts.clone().filter(|attempt| attempt.is_unfinished()).count();
            let has_ended = |attempt: &&Attempt| {
                !attempt.is_unfinished() && attempt.turns.last().is_some_and(|turn| turn.outcome().is_some())
            };
            let counted = attempts.filter(|attempt| attempt.is_unfinished() || Some(attempt.round) == latest);
            let ended = counted.clone().filter(has_ended).count();
            (unfinished > 0).then(|| format!("{ended} of {} finished", counted.count()))
        })
    });
    view! {
        <div class="activity" class:idle=move || progress.read().is_none()>
            <span role="status">{move || progress.get()}</span>
            <div class="actions">
                <Show when=move || held.get() != 0>
                    <Button class="small" on_click=|| focus(".gate.write:not(.settled)")>
                        {move || format!("Go to {}", counted(held.get(), "held write"))}
                    </Button>
                    <Button class="small" once=true on_click=move || panel.click(Click::RejectAll(id))>
                        "Reject all"
                    </Button>
                </Show>
                <Show when=move || forks.read(|machine| machine.can_stop(id))>
                    <Button class="small" once=true on_click=move || panel.click(Click::Stop(id))>
                        "Stop"
                    </Button>
                </Show>
            </div>
        </div>
    }
}
