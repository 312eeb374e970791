//! One agent in the overview. Its figures load when it comes into view, and its failure stays its own.

use std::sync::Arc;

use async_lock::Semaphore;
use leptos::prelude::*;

use crate::{
    api::{agents::Agent, error::ApiError},
    model::{
        format::{count, or_none, percent, signed},
        reliability::{health::AgentHealth, statistics::Failures},
        route::{AgentPage, Query},
    },
    ui::{
        browser::clock::now,
        load::Load,
        reactive::{live, nothing},
        reliability::data::filled,
        session::Session,
        widgets::{
            controls::{button, link},
            customer::on_sight,
            status::{Tone, badge, group, note, skeleton, span, verdict_badge},
            table::{Column, row},
        },
    },
};

pub const COLUMNS: [Column; 5] = [
    Column::main("Agent"),
    Column::text("Last 7 days"),
    Column::number("Runs"),
    Column::number("Error rate"),
    Column::number("Change"),
];

#[derive(Clone)]
pub struct HealthRow {
    pub agent: Arc<Agent>,
    pub health: Load<AgentHealth>,
    in_view: RwSignal<bool>,
}

impl HealthRow {
    /// `needs_all` loads the row unseen, as sorting by a figure must.
    pub fn new(session: Session, agent: Agent, requests: Arc<Semaphore>, needs_all: Memo<bool>) -> Self {
        let (in_view, started, id) = (RwSignal::new(false), RwSignal::new(false), agent.id.clone());
        // A row that is scrolled past before its turn gives its place in the queue up.
        let wanted = Memo::new(move |_| started.get() || in_view.get() || needs_all.get());
        let health = Load::when(session, move |client| {
            let (id, requests) = (id.clone(), requests.clone());
            wanted.get().then_some(async move {
                let _permit = requests.acquire().await;
                started.set(true);
                Ok(AgentHealth::of(&filled(&client, &id, AgentHealth::query(now())).await?))
            })
        });
        Self { agent: Arc::new(agent), health, in_view }
    }

    pub fn view(self, session: Session) -> AnyView {
        let Self { agent, health, in_view } = self;
        let href = session.link(&agent.id, AgentPage::Reliability, &Query::default());
        let name = vec![
            on_sight(in_view, link(agent.name().into(), "title", href)),
            (agent.enabled == Some(false)).then(|| badge("Disabled", Tone::Warn)).into_any(),
        ];
        let failed = live(move || {
            let alert = |error: ApiError| {
                let retry = button("Try again", "small", move || health.progress.reload());
                view! { <div class="inline bad-text" role="alert">{error.cause()}{retry}</div> }
            };
            health.progress.error.get().map(alert).into_any()
        });
        let figure = move |show: fn(&AgentHealth) -> AnyView| {
            live(move || match health.get() {
                Some(health) => show(&health),
                None if health.progress.loading.get() && in_view.get() => skeleton(1),
                None => nothing(),
            })
        };
        let cells = vec![
            vec![group("inline", name), agent.description.clone().map(note).into_any(), failed].into_any(),
            figure(|health| sparkline(&health.days)),
            figure(|health| count(health.total.runs).into_any()),
            figure(|health| or_none(health.total.rate(), percent).into_any()),
            figure(|health| {
                let points =
                    health.change.difference.map(|change| span("", format!("{} pts", signed(change.value * 100.0, 1))));
                group("inline end", vec![points.into_any(), verdict_badge(health.change.verdict)])
            }),
        ];
        row(&COLUMNS, cells)
    }
}

/// Runs per day, with the errors at each bar's foot.
fn sparkline(days: &[Failures]) -> AnyView {
    const HEIGHT: f64 = 28.0;
    let most = days.iter().map(|day| day.runs).max().unwrap_or(0).max(1) as f64;
    let bars = |value: fn(&Failures) -> u64| -> String {
        let bar = |(index, day): (usize, &Failures)| {
            format!(
                "M{} {HEIGHT}v-{:.1}h12V{HEIGHT}z",
                index * 15,
                (value(day) as f64 / most * HEIGHT).clamp(1.0, HEIGHT)
            )
        };
        days.iter().enumerate().filter(|(_, day)| value(day) > 0).map(bar).collect()
    };
    let daily: Vec<String> = days.iter().map(|day| count(day.runs)).collect();
    view! {
        <svg class="sparkline" viewBox="0 0 102 28" role="img" aria-label=format!("Runs per day: {}", daily.join("; "))>
            <path class="runs" d=bars(|day| day.runs) />
            <path class="errors" d=bars(|day| day.errors) />
        </svg>
    }
    .into_any()
}
