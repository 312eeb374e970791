//! The attempts, grouped by the Send that started them, with counts per side.

use leptos::prelude::*;
use model::{
    compare::summary::{Round, SideSummary, marks, rounds},
    fork::AttemptId,
    format::{duration, or_none},
};
use platform::text::preview;
use widgets::{
    diff::Layout,
    fields::{Choices, Radio, RadioGroup, Select},
    table::{Cell, Column, Table},
};

use super::{attempt::AttemptCard, context::use_panel, follow};

const COLUMNS: [Column; 7] = [
    Column::main("Side"),
    Column::number("Replied"),
    Column::number("Silent"),
    Column::number("Failed"),
    Column::number("Unknown"),
    Column::number("Writes asked"),
    Column::number("Median time"),
];

/// A round as the page shows it.
#[derive(Clone, PartialEq)]
struct RoundView {
    number: u32,
    text: String,
    attempts: Vec<AttemptId>,
    sides: Vec<SideSummary>,
    /// The attempts that gave one and the same reply, with their names.
    alike: Vec<Vec<(AttemptId, String)>>,
}

impl From<Round<'_>> for RoundView {
    fn from(round: Round<'_>) -> Self {
        let groups = round.reply_groups().into_iter().filter(|(_, attempts)| attempts.len() > 1);
        Self {
            number: round.number,
            text: round.text.into(),
            attempts: round.attempts.iter().map(|(attempt, _)| attempt.id).collect(),
            sides: round.sides(),
            alike: groups
                .map(|(_, attempts)| attempts.iter().map(|attempt| (attempt.id, attempt.name())).collect())
                .collect(),
        }
    }
}

impl RoundView {
    /// The name of an earlier attempt that gave the very same reply.
    fn twin_of(&self, id: AttemptId) -> Option<String> {
        let alike = self.alike.iter().find(|alike| alike.iter().skip(1).any(|(member, _)| *member == id))?;
        alike.first().map(|(_, name)| name.clone())
    }
}

#[component]
pub fn Results() -> impl IntoView {
    let machine = use_panel().forks.machine;
    let all = Memo::new(move |_| rounds(&machine.read()).into_iter().map(RoundView::from).collect::<Vec<_>>());
    let numbers = move || all.read().iter().map(|round| round.number).collect::<Vec<_>>();
    view! {
        <Show when=move || !all.read().is_empty()>
            <Comparing />
        </Show>
        <For each=numbers key=u32::clone let:number>
            {follow(move || all.read().iter().find(|round| round.number == number).cloned())
                .map(|round| view! { <OneRound round /> })}
        </For>
    }
}

#[component]
fn Comparing() -> impl IntoView {
    let panel = use_panel();
    let baselines = move || -> Choices {
        let machine = panel.forks.machine.read();
        let replied =
            machine.results().filter(|attempt| attempt.turns.first().is_some_and(|turn| turn.reply().is_some()));
        let attempts: Choices = replied.map(|attempt| (attempt.id.0.to_string(), attempt.name())).collect();
        let with_production = panel.fork.read().production.reply.is_some() || attempts.is_empty();
        with_production.then(|| (String::new(), "Production".into())).into_iter().chain(attempts).collect()
    };
    let layout = move |label: &'static str, layout: Layout| {
        view! { <Radio label checked=move || panel.layout.get() == layout on_choose=move || panel.layout.set(layout) /> }
    };
    view! {
        <div class="results-head">
            <h3>"Results"</h3>
            <div class="toolbar">
                <Select
                    label="Compare with"
                    choices=baselines
                    value=move || panel.baseline.read().attempt.map(|id| id.0.to_string()).unwrap_or_default()
                    on_change=move |id: String| panel.compare_with.set(id.parse().ok().map(AttemptId))
                />
                <RadioGroup legend="Diff">
                    {layout("Side by side", Layout::SideBySide)}
                    {layout("Inline", Layout::Inline)}
                    {layout("No diff", Layout::NoDiff)}
                </RadioGroup>
            </div>
        </div>
    }
}

#[component]
fn OneRound(round: Memo<RoundView>) -> impl IntoView {
    view! {
        <div class="round">
            <div class="answered">
                <span class="muted">"In answer to"</span>
                <span class="quote" dir="auto">{move || preview(&round.read().text, 400)}</span>
            </div>
            {move || Some(round.get()).filter(|round| !round.sides.is_empty()).map(|round| view! { <Summary round /> })}
            <For each=move || round.read().attempts.clone() key=|id| id.0 let:id>
                <AttemptCard id twin=Memo::new(move |_| round.read().twin_of(id)) />
            </For>
        </div>
    }
}

#[component]
fn Summary(round: RoundView) -> impl IntoView {
    let marked = marks(&round.sides).map(|marks| view! { <p class="title">{format!("Marked {marks}")}</p> });
    let identical = |alike: &Vec<(AttemptId, String)>| {
        let names: Vec<&str> = alike.iter().map(|(_, name)| name.as_str()).collect();
        view! { <p class="note">{format!("Identical replies: {}", names.join(", "))}</p> }
    };
    let foot = (marked.is_some() || !round.alike.is_empty())
        .then(|| view! { <div class="summary-foot">{marked} {round.alike.iter().map(identical).collect_view()}</div> });
    view! {
        <div class="panel summary">
            <Table label="Summary" columns=&COLUMNS>
                <tbody>{round.sides.into_iter().map(|side| view! { <SideRow side /> }).collect_view()}</tbody>
            </Table>
            {foot}
        </div>
    }
}

#[component]
fn SideRow(side: SideSummary) -> impl IntoView {
    let counts =
        [side.replied, side.silent, side.failed, side.unknown].map(|number| format!("{number} of {}", side.attempts));
    let writes = format!("{}{}", side.writes_asked, if side.some_unheld { ", and unheld" } else { "" });
    let figures = counts.into_iter().chain([writes, or_none(side.median_reply_ms.map(|ms| ms as f64), duration)]);
    let [name, columns @ ..] = COLUMNS;
    view! {
        <tr>
            <Cell column=name><span class="title">{side.side.label()}</span></Cell>
            {columns.into_iter().zip(figures).map(|(column, figure)| view! { <Cell column>{figure}</Cell> }).collect_view()}
        </tr>
    }
}
