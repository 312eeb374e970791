//! Each step of one attempt in order, with the time of each of its turns.

use leptos::prelude::*;
use model::{
    compare::tools::tool_key,
    fork::{Attempt, AttemptId, Step, Subject, ToolOutcome, Turn},
    format::{count, duration},
};
use platform::text::preview;
use widgets::{
    button::Button,
    message_text::CodeBlock,
    status::{Badge, Tone},
};

use super::context::use_panel;

const LONGEST_SUMMARY: usize = 400;
/// A turn can have thousands of steps, and drawing them all at once would freeze the page.
const STEPS_AT_A_TIME: usize = 100;

#[component]
pub fn Steps(attempt: AttemptId) -> impl IntoView {
    let forks = use_panel().forks;
    let turns = Memo::new(move |_| forks.read_attempt(attempt, |attempt| attempt.turns.len()).unwrap_or(0));
    let name = move |index: usize| {
        let name = forks.read_attempt(attempt, Attempt::name).unwrap_or_default();
        if turns.get() > 1 { format!("{name}, turn {}", index + 1) } else { name }
    };
    view! {
        <For each=move || 0..turns.get() key=|index| *index let:index>
            <TurnSteps attempt index name=move || name(index) />
        </For>
    }
}

#[component]
fn TurnSteps(attempt: AttemptId, index: usize, #[prop(into)] name: Signal<String>) -> impl IntoView {
    let panel = use_panel();
    let limit = RwSignal::new(STEPS_AT_A_TIME);
    let total = Memo::new(move |_| panel.read_turn(attempt, index, |turn| turn.steps().len()).unwrap_or(0));
    let time = move || match panel.read_turn(attempt, index, |turn| turn.reply_ms).flatten() {
        Some(ms) => format!("{} to reply", duration(ms as f64)),
        None => "No time to reply is known".into(),
    };
    view! {
        <div class="steps">
            <p class="inline">
                <span class="title">{name}</span>
                <span class="note">{time}</span>
            </p>
            <For each=move || 0..total.get().min(limit.get()) key=|place| *place let:place>
                <StepLine line=Memo::new(move |_| {
                    panel.read_turn(attempt, index, |turn| line(turn, place)).flatten()
                }) />
            </For>
            <Show when=move || limit.get() < total.get()>
                <div class="inline">
                    <p class="note">
                        {move || {
                            format!("Showing {} of {} steps.", count(limit.get() as u64), count(total.get() as u64))
                        }}
                    </p>
                    <Button class="small" on_click=move || *limit.write() += STEPS_AT_A_TIME>
                        "Show more"
                    </Button>
                </div>
            </Show>
        </div>
    }
}

#[derive(Clone, Default, PartialEq)]
struct Line {
    title: String,
    summary: Option<String>,
    outcome: Option<ToolOutcome>,
    arguments: Option<String>,
}

fn line(turn: &Turn, place: usize) -> Option<Line> {
    let short = |text: &str| preview(text, LONGEST_SUMMARY);
    let titled = |title: &str| Line { title: title.into(), ..Line::default() };
    Some(match turn.steps().get(place)? {
        Step::Tool { name, summary, outcome, .. } => {
            let outcome = outcome.as_ref().map(|outcome| ToolOutcome {
                word: outcome.word.clone(),
                summary: outcome.summary.as_deref().map(short),
            });
            Line { title: tool_key(name), summary: summary.as_deref().map(short), outcome, arguments: None }
        }
        Step::Reply(_) => titled("Reply"),
        Step::Recovered(_) => titled("Reply or blocked send, from the record"),
        Step::Blocked { .. } => titled("Blocked send"),
        Step::Failure(_) => titled("Failure"),
        Step::Gate(id) => match &turn.gate(id)?.subject {
            Subject::Write { arguments, .. } => Line { arguments: arguments.clone(), ..titled("Held for approval") },
            Subject::Consult { .. } => titled("Consult"),
        },
    })
}

#[component]
fn StepLine(line: Memo<Option<Line>>) -> impl IntoView {
    let result = |outcome: ToolOutcome| {
        let state = (!outcome.is_completed()).then(|| view! { <Badge label=outcome.word.clone() tone=Tone::Warn /> });
        let text = outcome.summary.clone().or(outcome.is_completed().then(|| "Completed".into()));
        view! {
            <div class="tool-result" title=text.clone()>
                {state}
                <span dir="auto">{text.clone()}</span>
            </div>
        }
    };
    move || {
        let line = line.get()?;
        Some(view! {
            <div class="tool-step">
                <span class="tool-name" dir="auto">
                    {line.title}
                </span>
                <span dir="auto">{line.summary}</span>
                {line.outcome.map(result)}
                {line.arguments.map(|text| view! { <CodeBlock text /> })}
            </div>
        })
    }
}
