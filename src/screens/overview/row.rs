//! One agent in the overview. Its figures load when it comes into view, and its failure stays its own.

use std::sync::Arc;

use api::agents::Agent;
use leptos::prelude::*;
use model::{
    format::{count, listed, or_none, percent, signed},
    reliability::{
        health::{AgentHealth, WINDOW_LABEL},
        statistics::Failures,
        triage::{Attention, Concern, attention},
    },
    route::AgentPage,
};
use state::{
    clock::server_now,
    queries,
    query::{QueryResult, use_query},
    session::use_session,
};
use widgets::{
    button::Button,
    on_sight::OnSight,
    status::{Badge, Skeleton, Tone, TrendBadge},
    table::{Cell, Column},
};

use crate::figures::Figures;

pub const AGENT: Column = Column::main("Agent");
pub const WEEK: Column = Column::text(WINDOW_LABEL);
pub const RUNS: Column = Column::number("Runs");
pub const RATE: Column = Column::number("Error rate");
pub const CHANGE: Column = Column::number("Change");

#[component]
pub fn AgentRow(agent: Arc<Agent>, figures: Figures) -> impl IntoView {
    let session = use_session();
    let in_view = RwSignal::new(false);
    let id = agent.id.clone();
    let is_known = session.cache().peek(&queries::reliability::health(&id)).is_some();
    // A row that is scrolled past before it has an answer gives its place in the queue up.
    let is_answered = RwSignal::new(is_known);
    let health = use_query(move || (in_view.get() || is_answered.get()).then(|| queries::reliability::health(&id)));
    let answered = agent.id.clone();
    Effect::new(move || {
        if !health.is_loading() && (health.data().is_some() || health.error().is_some()) {
            is_answered.set(true);
            figures.note_arrival(&answered, health.error().is_some());
        }
    });

    let linked = agent.id.clone();
    let href = move || {
        let from = health.data().map_or_else(|| AgentHealth::start(server_now()), |health| health.window.from);
        session.link(&linked, AgentPage::Reliability, &AgentHealth::link_query(from))
    };
    let name = agent.name().to_owned();
    let description = agent.description.clone();
    let is_disabled = agent.enabled == Some(false);
    let found = Memo::new(move |_| {
        let health = health.data().filter(|_| health.error().is_none());
        health.map(|health| attention(&agent, &health)).unwrap_or_default()
    });
    let failure = move |cause: String| {
        view! {
            <div class="inline bad-text" role="alert">
                {cause}
                <Button class="small" on_click=move || figures.try_again()>
                    "Try again"
                </Button>
            </div>
        }
    };
    view! {
        <tr>
            <Cell column=AGENT>
                <div class="inline">
                    <OnSight in_view>
                        <a class="title" href=href dir="auto">
                            {name}
                        </a>
                    </OnSight>
                    {is_disabled.then(|| view! { <Badge label="Disabled" tone=Tone::Warn /> })}
                    {move || found.get().into_iter().map(reason).collect_view()}
                </div>
                {description
                    .map(|text| {
                        view! {
                            <p class="note" dir="auto">
                                {text}
                            </p>
                        }
                    })}
                {move || health.data().and_then(|health| gaps(&health)).map(|text| view! { <p class="note warn-text">{text}</p> })}
                {move || health.error().map(|error| failure(error.cause()))}
            </Cell>
            <FigureCell column=WEEK health show=|health| view! { <Sparkline days=health.days.clone() /> }.into_any() />
            <FigureCell column=RUNS health show=|health| count(health.total.runs).into_any() />
            <FigureCell column=RATE health show=|health| or_none(health.total.rate(), percent).into_any() />
            <FigureCell column=CHANGE health show=change />
        </tr>
    }
}

fn reason(found: Attention) -> impl IntoView {
    let tone = match found.concern {
        Concern::Failing | Concern::Stopped | Concern::Broken => Tone::Bad,
        Concern::Slow | Concern::Recovered | Concern::Spent => Tone::Warn,
        Concern::Rose => Tone::Neutral,
        Concern::Fell => Tone::Ok,
    };
    view! { <Badge label=found.reason tone /> }
}

fn gaps(health: &AgentHealth) -> Option<String> {
    let (_, first) = health.gaps().next()?;
    let unread: Vec<&str> = health.gaps().map(|(what, _)| what).collect();
    Some(format!("Its {} could not be checked. {}", listed(&unread)?, first.cause()))
}

#[component]
fn FigureCell(column: Column, health: QueryResult<AgentHealth>, show: fn(&AgentHealth) -> AnyView) -> impl IntoView {
    let content = move || match health.data().filter(|_| health.error().is_none()) {
        Some(health) => show(&health),
        None => health.is_loading().then(|| view! { <Skeleton lines=1 /> }).into_any(),
    };
    view! { <Cell column>{content}</Cell> }
}

fn change(health: &AgentHealth) -> AnyView {
    // A week's figure can still be lower while every run fails.
    if health.is_failing() {
        return view! { <Badge label="Failing now" tone=Tone::Bad /> }.into_any();
    }
    let points = health.change.difference.map(|change| format!("{} pts", signed(change.value * 100.0, 1)));
    view! {
        <div class="inline end">
            {points.map(|points| view! { <span>{points}</span> })} <TrendBadge verdict=health.change.verdict />
        </div>
    }
    .into_any()
}

/// Runs per day, with the errors at each bar's foot.
#[component]
fn Sparkline(days: Vec<Failures>) -> impl IntoView {
    const HEIGHT: f64 = 28.0;
    let most = days.iter().map(|day| day.runs).max().unwrap_or(0).max(1) as f64;
    let bars = |value: fn(&Failures) -> u64| -> String {
        let bar = |(index, day): (usize, &Failures)| {
            let height = (value(day) as f64 / most * HEIGHT).clamp(1.0, HEIGHT);
            format!("M{} {HEIGHT}v-{height:.1}h12V{HEIGHT}z", index * 15)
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
}
