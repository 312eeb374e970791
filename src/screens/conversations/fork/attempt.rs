//! One attempt's card: its turns, its reply beside the baseline, its mark, and a further turn.

use leptos::prelude::*;
use model::{
    fork::{Attempt, AttemptId, Click, Mark, Outcome, Phase, Turn},
    format::duration,
};
use widgets::{
    button::Button,
    diff::{TextDiff, ToolDiff},
    disclosure::Disclosure,
    message_text::MessageText,
    status::{Badge, Tone},
    text_fields::TextBox,
};

use super::{
    context::use_panel,
    follow,
    steps::{Steps, TurnState},
};

/// `twin` names an earlier attempt that gave the very same reply.
#[component]
pub fn AttemptCard(id: AttemptId, twin: Memo<Option<String>>) -> impl IntoView {
    let machine = use_panel().forks.machine;
    let attempt = follow(move || machine.read().attempt(id).cloned())?;
    let state =
        Memo::new(move |_| attempt.read().turns.last().map(|turn| (turn.state_label(), tone(turn), turn.reply_ms)));
    let was_sent = move || {
        !matches!(attempt.read().turns.first().map(|turn| &turn.phase), Some(Phase::Queued | Phase::NotSent(_)))
    };
    let is_continued = RwSignal::new(!attempt.read_untracked().follow_up.is_empty());
    let turn = move |index: usize| {
        let turn = follow(move || attempt.read().turns.get(index).cloned())?;
        Some(match index {
            0 => view! { <FirstTurn attempt turn twin /> }.into_any(),
            _ => view! { <FurtherTurn attempt turn /> }.into_any(),
        })
    };
    Some(view! {
        <div class="card attempt" role="group" aria-label=move || attempt.read().name() tabindex="-1">
            <div class="card-head">
                <h4>{move || attempt.read().name()}</h4>
                {move || {
                    let (label, tone, reply_ms) = state.get()?;
                    Some(view! { <Badge label tone /> {reply_ms.map(|ms| view! { <span class="note">{duration(ms as f64)}</span> })} })
                }}
                <div class="actions">
                    <Show when=was_sent>
                        <div class="joined">
                            <MarkButton label="Good" class="small good" mark=Mark::Good attempt />
                            <MarkButton label="Bad" class="small poor" mark=Mark::Bad attempt />
                        </div>
                    </Show>
                </div>
            </div>
            <For each=move || 0..attempt.read().turns.len() key=usize::clone children=turn />
            <Show when=move || attempt.read().can_continue()>
                <Disclosure summary="Continue this attempt" open=is_continued><FollowUp attempt /></Disclosure>
            </Show>
        </div>
    })
}

fn tone(turn: &Turn) -> Tone {
    match turn.phase {
        _ if turn.is_unknown() || turn.holds().any(|hold| !hold.is_settled()) => Tone::Warn,
        Phase::Ended(Outcome::Replied) => Tone::Ok,
        Phase::Ended(Outcome::Failed) | Phase::NotSent(Some(_)) => Tone::Bad,
        Phase::Posting | Phase::Running | Phase::Suspended => Tone::Accent,
        _ => Tone::Neutral,
    }
}

#[component]
fn MarkButton(label: &'static str, class: &'static str, mark: Mark, attempt: Memo<Attempt>) -> impl IntoView {
    let (panel, id) = (use_panel(), attempt.read_untracked().id);
    let is_set = move || attempt.read().mark == Some(mark);
    view! { <Button class pressed=is_set on_click=move || panel.click(Click::Mark(id, (!untrack(is_set)).then_some(mark)))>{label}</Button> }
}

#[component]
fn FirstTurn(attempt: Memo<Attempt>, turn: Memo<Turn>, twin: Memo<Option<String>>) -> impl IntoView {
    let (panel, id) = (use_panel(), attempt.read_untracked().id);
    let (reply, name) = (Memo::new(move |_| turn.read().reply()), Memo::new(move |_| attempt.read().name()));
    let comparison = move || {
        let (new, baseline) = (reply.get()?, panel.baseline.get());
        Some(match baseline.reply.filter(|_| baseline.attempt != Some(id)) {
            Some(old) => {
                view! { <TextDiff old_name=baseline.name old new_name=name.get() new layout=panel.layout.get() /> }
                    .into_any()
            }
            None => view! { <MessageText text=new /> }.into_any(),
        })
    };
    let called = Memo::new(move |_| {
        turn.with(|turn| matches!(turn.phase, Phase::Ended(_)).then(|| (turn.tool_names(), turn.gap.is_some())))
    });
    let tools = move || {
        let ((ours, may_lack_some), chosen) = (called.get()?, panel.baseline.get());
        // Production's calls still count where it left no reply to compare.
        let is_chosen =
            chosen.attempt.is_some() && chosen.attempt == panel.compare_with.get() && chosen.attempt != Some(id);
        let (baseline, theirs) =
            if is_chosen { (chosen.name, chosen.tools) } else { ("production".into(), panel.production.get().tools) };
        Some(view! { <ToolDiff baseline theirs ours may_lack_some /> })
    };
    view! {
        <Steps attempt=id turn />
        <Show when=move || twin.read().is_some() fallback=move || comparison>
            <Disclosure summary=move || format!("The same reply as {}", twin.get().unwrap_or_default())>{comparison}</Disclosure>
        </Show>
        <TurnState attempt turn />
        {tools}
    }
}

#[component]
fn FurtherTurn(attempt: Memo<Attempt>, turn: Memo<Turn>) -> impl IntoView {
    let reply = Memo::new(move |_| turn.read().reply());
    view! {
        <div class="further">
            <div class="answered">
                <span class="muted">"Then the customer"</span>
                <span class="quote" dir="auto">{move || turn.read().text.clone()}</span>
            </div>
            <Steps attempt=attempt.read_untracked().id turn />
            {move || reply.get().map(|text| view! { <MessageText text /> })}
            <TurnState attempt turn />
        </div>
    }
}

#[component]
fn FollowUp(attempt: Memo<Attempt>) -> impl IntoView {
    let (panel, id) = (use_panel(), attempt.read_untracked().id);
    let edit = move |text: String| panel.click(Click::EditFollowUp(id, text));
    let send = move || panel.click(Click::SendFollowUp(id));
    let follow_ups_sent = attempt.read_untracked().turns.len().saturating_sub(1);
    let real_next = panel.fork.read_untracked().production.later_messages.get(follow_ups_sent).cloned();
    view! {
        <div class="stack">
            <TextBox label="Next message" value=move || attempt.read().follow_up.clone() on_edit=edit on_submit=send />
            <div class="inline">
                <Button class="primary" once=true unavailable=move || attempt.read().follow_up.trim().is_empty() on_click=send>"Continue"</Button>
                {real_next.map(|text| view! { <Button on_click=move || edit(text.clone())>"Use the customer's real next message"</Button> })}
                <p class="note">"Starts 1 real run."</p>
            </div>
        </div>
    }
}
