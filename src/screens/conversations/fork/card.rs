//! One result: an attempt, or several that did the same. Its actions and its reply come first, and its steps are a click away.

use leptos::prelude::*;
use model::{
    compare::summary::group_name,
    fork::{Attempt, AttemptId, Click, Gate, Mark, Outcome, Turn, TurnState},
};
use widgets::{
    button::Button,
    disclosure::Disclosure,
    status::{Badge, Tone},
};

use super::{
    context::{Panel, use_panel},
    findings::{AttemptVerdict, SuggestChecks},
    follow_up::FollowUp,
    steps::Steps,
    turn::TurnView,
};

/// The card shows `first`, which stands for all of `members`.
#[component]
pub fn Card(
    first: AttemptId,
    members: Memo<Vec<AttemptId>>,
    #[prop(into)] on_its_side: Signal<usize>,
) -> impl IntoView {
    let Panel { forks, checks, resting, .. } = use_panel();
    let name = Memo::new(move |_| forks.read_attempts(&members.read(), group_name));
    let turns = Memo::new(move |_| forks.read_attempt(first, |attempt| attempt.turns.len()).unwrap_or(0));
    let state = Memo::new(move |_| {
        forks.read_attempt(first, |attempt| attempt.turns.last().map(|turn| (turn.state_label(), tone(turn))))?
    });
    let size = move || members.read().len();
    let share = Memo::new(move |_| (size() > 1).then(|| format!("{} of {}", size(), on_its_side.get())));
    let has_steps = Memo::new(move |_| {
        forks.read_attempt(first, |attempt| attempt.turns.first().is_some_and(Turn::may_have_arrived)) == Some(true)
    });
    let own_name = Memo::new(move |_| forks.read_attempt(first, Attempt::name).unwrap_or_default());
    // Good and Bad come first, and give way to the checks once there are some.
    let suggests_checks = move || {
        let resting = resting.read();
        let own = resting.iter().find(|resting| resting.id == first);
        has_steps.get() && own.is_some_and(|own| own.mark == Some(Mark::Good) || !checks.read().is_empty())
    };
    let was_continued = move || turns.get() > 1 && resting.read().iter().any(|resting| resting.id == first);
    view! {
        <div class="card attempt" role="group" aria-label=move || name.get() data-attempts=size tabindex="-1">
            <div class="card-head">
                <h5>{move || name.get()}</h5>
                {move || share.get().map(|label| view! { <Badge label tone=Tone::Accent /> })}
                {move || state.get().map(|(label, tone)| view! { <Badge label tone /> })}
                <AttemptVerdict attempt=first />
                <Show when=move || has_steps.get() && checks.read().is_empty()>
                    <div class="actions">
                        <div class="joined">
                            <MarkButton members mark=Mark::Good />
                            <MarkButton members mark=Mark::Bad />
                        </div>
                    </div>
                </Show>
            </div>
            <For each=move || 0..turns.get() key=|index| *index let:index>
                <TurnView attempt=first index name />
            </For>
            <Show when=was_continued>
                <p class="note">
                    "Only the first turn is compared with the original. Save as case lets you check further turns."
                </p>
            </Show>
            <div class="card-foot">
                <Show when=move || has_steps.get()>
                    <Disclosure summary="Steps and timings">
                        <For each=move || members.get() key=|id| *id let:attempt>
                            <Steps attempt />
                        </For>
                    </Disclosure>
                </Show>
                <FollowUp members />
                <Show when=suggests_checks>
                    <SuggestChecks name=own_name />
                </Show>
            </div>
        </div>
    }
}

/// A reply is not good for being one, so only a check or a mark makes anything green.
fn tone(turn: &Turn) -> Tone {
    match turn.state() {
        TurnState::Running | TurnState::Waiting if turn.gates.iter().any(Gate::is_open) => Tone::Warn,
        TurnState::Unknown(_) => Tone::Warn,
        TurnState::Posting | TurnState::Running | TurnState::Waiting => Tone::Accent,
        TurnState::Ended(Outcome::Failed | Outcome::NeverRan { .. })
        | TurnState::NotSent(Some(_))
        | TurnState::SendFailed(_) => Tone::Bad,
        TurnState::Queued { .. } | TurnState::NotSent(None) | TurnState::Ended(_) => Tone::Neutral,
    }
}

#[component]
fn MarkButton(members: Memo<Vec<AttemptId>>, mark: Mark) -> impl IntoView {
    let panel = use_panel();
    let (label, class) = match mark {
        Mark::Good => ("Good", "small good"),
        Mark::Bad => ("Bad", "small poor"),
    };
    let is_marked = move |attempt: &&Attempt| attempt.mark == Some(mark);
    let is_set = Memo::new(move |_| panel.forks.read_attempts(&members.read(), |all| all.iter().all(is_marked)));
    let toggle = move || {
        let mark = (!is_set.get_untracked()).then_some(mark);
        members.get_untracked().into_iter().for_each(|attempt| panel.click(Click::Mark(attempt, mark)));
    };
    view! {
        <Button class pressed=is_set on_click=toggle>
            {label}
        </Button>
    }
}
