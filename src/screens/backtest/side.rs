//! What the original or one side's attempts did: the actions with their arguments, and the reply.

use std::sync::Arc;

use api::excerpt::excerpt;
use leptos::prelude::*;
use model::{
    actions::kinds::{ToolKind, ToolKinds},
    backtest::{TurnTrial, TurnVerdict, Way},
    cases::{Deed, Evidence},
    compare::particulars,
    fork::Side,
    format::{counted, listed},
    transcript::{
        find::mark,
        markdown::{Node, with_tables_as_lines},
    },
};
use widgets::{
    disclosure::Disclosure,
    facts::ArgumentList,
    message_text::MessageText,
    status::{Badge, Tone},
};

/// A turn can have thousands of calls.
const MOST_SHOWN_ACTIONS: usize = 10;

#[component]
pub fn Original(turn: Arc<TurnTrial>) -> impl IntoView {
    let real = &turn.real;
    let revision = real.revision.map_or("Revision not known".into(), |number| format!("Revision {number}"));
    let is_the_control = turn.attempts_on(Side::Deployed).is_empty();
    let unlike = turn.replies().filter(|_| is_the_control).map(|(_, draft)| draft.to_owned());
    view! {
        <div class="turn-side">
            <p class="note">{revision}</p>
            <Conduct turn=real.original.clone() unlike />
        </div>
    }
}

#[component]
pub fn Attempts(turn: Arc<TurnTrial>, side: Side) -> impl IntoView {
    let all = turn.attempts_on(side).len();
    let unlike = turn.replies().map(|(control, draft)| if side == Side::Draft { control } else { draft }.to_owned());
    let mut ways = turn.ways(side).into_iter();
    let Some(usual) = ways.next() else {
        let is_stood_in_for = side == Side::Deployed
            && turn.verdict().is_some_and(|verdict| !matches!(verdict, TurnVerdict::NotKnown(_)));
        let why = if is_stood_in_for { ", since the deployed revision wrote the original" } else { "" };
        return view! { <p class="note">{format!("Not played{why}.")}</p> }.into_any();
    };
    let share = move |attempts: usize| format!("{attempts} of {}", counted(all, "attempt"));
    let usual_brief = usual.example.in_brief();
    let other = move |Way { example, attempts }: Way| {
        let titles: Vec<String> =
            example.compared_actions().iter().map(|deed| ToolKinds::default().title(&deed.tool)).collect();
        let what = listed(&titles).unwrap_or_else(|| example.without_actions());
        let difference = if !titles.is_empty() && example.in_brief() == usual_brief { ", in another way" } else { "" };
        let summary = format!("{}: {}{difference}", share(attempts), excerpt(&what));
        view! {
            <Disclosure summary>
                <Conduct turn=example.clone() unlike=None />
            </Disclosure>
        }
    };
    view! {
        <div class="turn-side">
            <p class="note">{share(usual.attempts)}</p>
            <Conduct turn=usual.example unlike />
            {ways.map(other).collect_view()}
        </div>
    }
    .into_any()
}

/// `unlike` is the reply that its amounts, dates and ids are compared with.
#[component]
fn Conduct(turn: Evidence, unlike: Option<String>) -> impl IntoView {
    let actions: Vec<Deed> = turn.compared_actions().into_iter().take(MOST_SHOWN_ACTIONS).cloned().collect();
    let without_actions = actions.is_empty().then(|| view! { <p class="title">{turn.without_actions()}</p> });
    let adapt = Callback::new(move |nodes: Vec<Node>| {
        let mut nodes = with_tables_as_lines(nodes);
        if let Some(other) = &unlike {
            mark(&mut nodes, &|shown| particulars::lacking_in(shown, other));
        }
        nodes
    });
    // After a rejected write, the agent says what production would not.
    let reply = Some(turn.reply.clone()).filter(|reply| !reply.is_empty() && !turn.was_refused);
    view! {
        <div class="turn-side conduct" role="group" aria-label="What it did" tabindex="0">
            {without_actions}
            {actions.into_iter().map(|deed| view! { <Action deed /> }).collect_view()}
            {turn
                .reason
                .map(|why| {
                    view! {
                        <p class="muted" dir="auto">
                            {why}
                        </p>
                    }
                })}
            {reply.map(|text| view! { <MessageText text adapt /> })}
        </div>
    }
}

#[component]
fn Action(deed: Deed) -> impl IntoView {
    let title = ToolKinds::default().title(&deed.tool);
    let kind = if deed.is_a_hand_off() { ToolKind::HandOff } else { deed.kind };
    view! {
        <div class="action" role="group" aria-label=format!("{}: {title}", kind.label())>
            <div class="inline">
                <Badge label=kind.label() tone=Tone::Accent />
                <bdi class="title" title=deed.tool>
                    {title.clone()}
                </bdi>
            </div>
            {deed.arguments.map(|text| view! { <ArgumentList text /> })}
        </div>
    }
}
