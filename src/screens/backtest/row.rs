//! One turn: the customer's words, and the original, Deployed and Draft side by side.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    backtest::{ArgumentShift, ChangeKind, TurnChange, TurnTrial, TurnVerdict},
    cases::Trial,
    fork::Side,
    route::{AgentPage, Params},
};
use parts::{cases::OpenAsFork, moment::Moment};
use state::agent::use_agent;
use widgets::{
    message_text::PlainText,
    status::{Badge, Tone},
    table::{Cell, Column},
};

use crate::{
    intent::IntentButtons,
    side::{Attempts, Original},
};

const TURN: Column = Column::main("Turn");
const ORIGINAL: Column = Column::text("Original");
const DEPLOYED: Column = Column::text("Deployed");
const DRAFT: Column = Column::text("Draft");
pub const COLUMNS: &[Column] = &[TURN, ORIGINAL, DEPLOYED, DRAFT];
const MOST_SHIFTS: usize = 8;

#[component]
pub fn TurnRow(turn: TurnTrial) -> impl IntoView {
    let turn = StoredValue::new(Arc::new(turn));
    view! {
        <tr>
            <Cell column=TURN>
                <Asked turn=turn.get_value() />
            </Cell>
            <Cell column=ORIGINAL>
                <Original turn=turn.get_value() />
            </Cell>
            <Cell column=DEPLOYED>
                <Attempts turn=turn.get_value() side=Side::Deployed />
            </Cell>
            <Cell column=DRAFT>
                <Attempts turn=turn.get_value() side=Side::Draft />
            </Cell>
        </tr>
    }
}

/// A change may be the one that was wanted, so it is amber and not red.
#[component]
pub fn ChangeName(change: TurnChange) -> impl IntoView {
    let tone = if change.kind == ChangeKind::NowFails { Tone::Bad } else { Tone::Warn };
    view! {
        <Badge label=change.kind.label() tone />
        {change
            .tool_title()
            .map(|title| {
                view! {
                    <bdi class="title" title=change.tool>
                        {title}
                    </bdi>
                }
            })}
    }
}

#[component]
fn Asked(turn: Arc<TurnTrial>) -> impl IntoView {
    let real = &turn.real;
    let verdict = turn.verdict().cloned();
    let change = verdict.as_ref().and_then(TurnVerdict::change).cloned();
    let is_a_change = change.is_some();
    let name = match change {
        Some(change) => view! { <ChangeName change /> }.into_any(),
        None => verdict.as_ref().map(|verdict| view! { <Badge label=verdict.label() /> }).into_any(),
    };
    let remark = verdict.as_ref().and_then(TurnVerdict::remark).map(str::to_owned);
    let shifts = if is_a_change { turn.argument_shifts() } else { Vec::new() };
    let row = use_agent().link(AgentPage::Topic(real.topic.clone()), &Params::default().with("message", real.message));
    let at = real.at;
    let case = Arc::new(turn.case());
    view! {
        <div class="turn-side">
            <div class="inline">{name}</div>
            {remark
                .map(|text| {
                    view! {
                        <p class="note" dir="auto">
                            {text}
                        </p>
                    }
                })}
            <Shifts shifts />
            <div class="message customer">
                <p class="note">
                    "The customer wrote " <a href=row title="Open the conversation">
                        <Moment at />
                    </a>
                </p>
                <PlainText text=real.original.sent.clone() />
            </div>
            {turn
                .is_shrunk
                .then(|| {
                    view! { <p class="note">"Long texts were cut, since the tab's storage had no room for them."</p> }
                })}
            <div class="inline">
                {is_a_change.then(|| view! { <IntentButtons turn=turn.clone() /> })}
                <OpenAsFork class="small quiet" case />
            </div>
        </div>
    }
}

#[component]
fn Shifts(shifts: Vec<ArgumentShift>) -> impl IntoView {
    let others = shifts.len().saturating_sub(MOST_SHIFTS);
    let line = |ArgumentShift { name, deployed, draft }| {
        view! {
            <li>
                <bdi class="tool-name">{name}</bdi>
                " was "
                <bdi class="amount">{deployed}</bdi>
                ", and is now "
                <bdi class="amount">{draft}</bdi>
            </li>
        }
    };
    (!shifts.is_empty()).then(|| {
        view! {
            <ul class="shifts">
                {shifts.into_iter().take(MOST_SHIFTS).map(line).collect_view()}
                {(others > 0).then(|| view! { <li class="muted">{format!("and {others} more")}</li> })}
            </ul>
        }
    })
}
