//! Where an attempt's actions differ from the original's. A held write says so on its own card.

use leptos::prelude::*;
use model::{
    compare::actions::{self, ActionChange, ComparedAction},
    fork::{AttemptId, Turn},
};
use widgets::{
    facts::WholeArguments,
    status::{Badge, Tone},
};

use super::context::use_panel;

/// A turn can have thousands of calls.
const MOST_SHOWN: usize = 20;

/// The actions of an attempt's first turn, held ones first and in the order of its gates.
pub fn use_compared_actions(attempt: AttemptId) -> Memo<Vec<ComparedAction>> {
    let panel = use_panel();
    // Going through the steps for each frame would be slow.
    let progress =
        Memo::new(move |_| panel.read_turn(attempt, 0, |turn: &Turn| (turn.state().clone(), turn.gates.clone())));
    Memo::new(move |_| {
        progress.track();
        let original = panel.original.read();
        let kinds = panel.kinds.read();
        let compared = panel.forks.peek(|machine| {
            Some(actions::compare(machine.attempt(attempt)?.turns.first()?, original.tools.as_deref()?, &kinds))
        });
        compared.unwrap_or_default().actions
    })
}

#[component]
pub fn ChangeBadge(change: ActionChange) -> impl IntoView {
    let tone = match change {
        ActionChange::New | ActionChange::OtherArguments | ActionChange::Missing => Tone::Warn,
        ActionChange::Same | ActionChange::SameTool | ActionChange::NotSeen => Tone::Neutral,
    };
    view! { <Badge label=change.label() tone /> }
}

#[component]
pub fn UnheldActions(compared: Memo<Vec<ComparedAction>>) -> impl IntoView {
    let kinds = use_panel().kinds;
    let action = move |ComparedAction { tool, change, arguments, .. }: ComparedAction| {
        let is_lacking = matches!(change, ActionChange::Missing | ActionChange::NotSeen);
        view! {
            <div class="action" class:lacking=is_lacking>
                <div class="inline">
                    <span class="title" dir="auto">{kinds.read().title(&tool)}</span>
                    <ChangeBadge change />
                </div>
                {arguments.filter(|_| change == ActionChange::Missing).map(|text| view! { <WholeArguments text /> })}
            </div>
        }
    };
    move || compared.get().into_iter().filter(|action| !action.was_held).take(MOST_SHOWN).map(action).collect_view()
}
