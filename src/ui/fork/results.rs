//! The attempts, grouped by the Send that started them, with counts per side.

use leptos::prelude::*;

use super::{
    attempt,
    workbench::{Layout, Workbench},
};
use crate::{
    model::{
        compare::summary::{Round, SideSummary, marks, rounds},
        fork::AttemptId,
        format::{duration, or_none},
    },
    ui::{
        browser::text::preview,
        reactive::{flag, follow, keyed, live, text, when},
        widgets::{
            controls::{Choice, Choices, radios, select},
            status::{group, note, paragraph, span},
            table::{Column, row, table},
        },
    },
};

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
    number: u64,
    text: String,
    attempts: Vec<u64>,
    sides: Vec<SideSummary>,
    /// The attempts that gave one and the same reply, with their names.
    alike: Vec<Vec<(AttemptId, String)>>,
}

impl From<Round<'_>> for RoundView {
    fn from(round: Round<'_>) -> Self {
        let groups = round.reply_groups().into_iter().filter(|(_, attempts)| attempts.len() > 1);
        Self {
            number: round.number.into(),
            text: round.text.into(),
            attempts: round.attempts.iter().map(|(attempt, _)| attempt.id.0.into()).collect(),
            sides: round.sides(),
            alike: groups
                .map(|(_, attempts)| attempts.iter().map(|attempt| (attempt.id, attempt.name())).collect())
                .collect(),
        }
    }
}

pub fn view(work: Workbench) -> AnyView {
    let all =
        Memo::new(move |_| rounds(&work.forks.machine.read()).into_iter().map(RoundView::from).collect::<Vec<_>>());

    let listed = keyed(
        move || all.read().iter().map(|round| round.number).collect(),
        move |number| {
            follow(move || all.read().iter().find(|round| round.number == number).cloned())
                .map(|round| one(work, round))
                .into_any()
        },
    );
    vec![when(move || !all.read().is_empty(), move || comparing(work)), listed].into_any()
}

fn comparing(work: Workbench) -> AnyView {
    let baselines = Signal::derive(move || {
        let machine = work.forks.machine.read();
        let replied =
            machine.results().filter(|attempt| attempt.turns.first().is_some_and(|turn| turn.reply().is_some()));
        let attempts: Choices = replied.map(|attempt| (attempt.id.0.to_string(), attempt.name())).collect();
        let with_production = work.bench.read().production.reply.is_some() || attempts.is_empty();
        with_production.then(|| (String::new(), "Production".into())).into_iter().chain(attempts).collect()
    });
    let baseline = select(
        "Compare with",
        baselines,
        text(move || work.baseline.read().attempt.map(|id| id.0.to_string()).unwrap_or_default()),
        Callback::new(move |id: String| work.compare_with.set(id.parse().ok().map(AttemptId))),
    );
    let layout = |(label, layout): (&'static str, Layout)| Choice {
        label,
        checked: flag(move || work.layout.get() == layout),
        disabled: false.into(),
        choose: Callback::new(move |()| work.layout.set(layout)),
    };
    let layouts = [("Side by side", Layout::SideBySide), ("Inline", Layout::Inline), ("No diff", Layout::NoDiff)];
    view! { <div class="results-head"><h3>"Results"</h3>{group("toolbar", vec![baseline, radios("Diff", layouts.map(layout).into())])}</div> }.into_any()
}

fn one(work: Workbench, round: Memo<RoundView>) -> AnyView {
    let label = live(move || {
        group("answered", vec![span("muted", "In answer to".into()), span("quote", preview(&round.read().text, 400))])
    });
    let cards = keyed(
        move || round.read().attempts.clone(),
        move |key| {
            let id = AttemptId(key as u32);
            let twin = Memo::new(move |_| {
                let alike = round
                    .read()
                    .alike
                    .iter()
                    .find(|alike| alike.iter().skip(1).any(|(member, _)| *member == id))?
                    .clone();
                alike.into_iter().next().map(|(_, name)| name)
            });
            attempt::view(work, id, twin)
        },
    );
    group("round", vec![label, live(move || summary(&round.read())), cards])
}

fn summary(round: &RoundView) -> AnyView {
    let line = |side: &SideSummary| {
        let writes =
            if side.some_unheld { format!("{}, and unheld", side.writes_asked) } else { side.writes_asked.to_string() };
        let mut cells = vec![span("title", side.side.label().into())];
        cells.extend(
            [side.replied, side.silent, side.failed, side.unknown]
                .map(|number| format!("{number} of {}", side.attempts).into_any()),
        );
        cells.extend([writes.into_any(), or_none(side.median_reply_ms.map(|ms| ms as f64), duration).into_any()]);
        row(&COLUMNS, cells)
    };
    let alike = round.alike.iter().map(|alike| {
        note(format!(
            "Identical replies: {}",
            alike.iter().map(|(_, name)| name.as_str()).collect::<Vec<_>>().join(", ")
        ))
    });
    let foot: Vec<AnyView> = marks(&round.sides)
        .map(|marks| paragraph("title", format!("Marked {marks}")))
        .into_iter()
        .chain(alike)
        .collect();
    let counts = table("Summary", &COLUMNS, round.sides.iter().map(line).collect::<Vec<_>>().into_any());
    (!round.sides.is_empty())
        .then(|| {
            group("panel summary", vec![counts, (!foot.is_empty()).then(|| group("summary-foot", foot)).into_any()])
        })
        .into_any()
}
