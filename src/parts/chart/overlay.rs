//! What lies over a chart's canvas: deploy markers, the crosshair and the readout.

use api::{agents::Deploy, reliability::Window};
use leptos::prelude::*;
use model::{
    chart::{
        plot::{Chart, Measure},
        scene::{BOTTOM, LEFT, RIGHT, TOP},
    },
    reliability::{
        deploys::{self, Marker},
        series::Series,
    },
};
use platform::keys::on_press;
use state::{
    agent::{CurrentAgent, use_agent},
    query::QueryResult,
    settings::use_settings,
};

use super::Cursor;

/// Markers closer than this, in CSS pixels, merge.
const MARKER_SPACING: f64 = 120.0;

fn share(fraction: f64) -> String {
    format!("{}%", fraction * 100.0)
}

/// Where `span` starts and ends, as shares of the axis.
fn place(series: &Series, span: Window) -> (f64, f64) {
    let domain = series.domain();
    let along = |at: i64| (at - domain.from) as f64 / domain.length() as f64;
    (along(span.from), along(span.to))
}

fn described(agent: CurrentAgent, deploy: &Deploy) -> String {
    let comment = agent.comment(deploy.target_revision).map(|comment| format!(": {comment}"));
    deploys::title(deploy) + &comment.unwrap_or_default()
}

#[component]
pub fn Overlay(
    chart: Chart,
    cursor: Cursor,
    deploys: QueryResult<Vec<Deploy>>,
    readings: Callback<usize, AnyView>,
    enter_hint: &'static str,
    width: Memo<f64>,
) -> impl IntoView {
    let markers = Memo::new(move |_| {
        let least_gap = MARKER_SPACING / width.get().max(1.0);
        cursor.with_series(|series| Some(deploys::markers(&deploys.data()?, series, least_gap))).unwrap_or_default()
    });
    let crosshair = move || {
        let (from, to) = cursor.with_series(|series| Some(place(series, cursor.highlighted()?)))?;
        Some(view! { <div class="crosshair" style:left=share(from) style:width=share(to - from)></div> })
    };
    let readout = move || {
        cursor.with_series(|series| {
            let (_, index) = cursor.at.get().filter(|(active, _)| *active == chart)?;
            readout(series, index, &deploys.data().unwrap_or_default(), readings.run(index))
        })
    };
    view! {
        <div
            class="plot-area"
            style:inset=format!("{TOP}px {RIGHT}px {BOTTOM}px {LEFT}px")
            tabindex="0"
            role="application"
            aria-label=format!("{} over time. Arrow keys move between periods. {enter_hint}", chart.title())
            on:pointerdown=move |event| cursor.on_down(chart, &event)
            on:pointermove=move |event| cursor.on_move(chart, &event)
            on:pointerup=move |_| cursor.on_up()
            on:pointercancel=move |_| cursor.cancel()
            on:pointerleave=move |event| {
                if event.pointer_type() != "touch" {
                    cursor.leave(chart);
                }
            }
            on:blur=move |_| cursor.leave(chart)
            on:keydown=on_press(move |press| cursor.on_key(chart, &press))
        >
            {move || {
                let with_flag = matches!(chart, Chart::Runs | Chart::Conversations);
                markers.get().into_iter().map(|marker| view! { <DeployMarker marker with_flag /> }).collect_view()
            }}
            {crosshair}
            <div aria-live="polite">{readout}</div>
        </div>
    }
}

#[component]
fn DeployMarker(marker: Marker, with_flag: bool) -> impl IntoView {
    let agent = use_agent();
    let position = marker.position;
    let label = marker.label();
    let has_failed = marker.has_only_failures();
    let at = marker.anchor().map(|deploy| deploy.created_at.to_string());
    let title = move || marker.deploys.iter().map(|deploy| described(agent, deploy)).collect::<Vec<_>>().join("\n");
    view! {
        <div class=if has_failed { "marker failed" } else { "marker" } style:left=share(position) aria-hidden="true">
            {with_flag
                .then(|| {
                    view! {
                        <span title=title data-at=at style:translate=share(-position)>
                            {label}
                        </span>
                    }
                })}
        </div>
    }
}

fn readout(series: &Series, index: usize, all: &[Deploy], readings: AnyView) -> Option<impl IntoView + use<>> {
    let agent = use_agent();
    let slot = series.slots.get(index)?;
    let deployed = deploys::within(all, series.clipped(slot));
    let notes = deployed.iter().take(3).map(|deploy| {
        view! {
            <p class="note" dir="auto">
                {described(agent, deploy)}
            </p>
        }
    });
    let (from, to) = place(series, slot.span);
    let (side, edge) = if from + to > 1.0 { ("readout before", from) } else { ("readout after", to) };
    Some(view! {
        <div class=side style=("--edge", share(edge))>
            <p class="title">{series.label(slot, use_settings().zone())}</p>
            {readings}
            {notes.collect_view()}
            <p class="note touch-only">"Tap again to open it"</p>
        </div>
    })
}

#[component]
pub fn Reading(measure: Measure, value: String) -> impl IntoView {
    view! {
        <div class="reading">
            <Swatch measure />
            <span>{measure.label()}</span>
            <span class="value">{value}</span>
        </div>
    }
}

/// A measure's name in the URL's `hide`, and in the stylesheet.
pub fn slug(measure: Measure) -> &'static str {
    match measure {
        Measure::Runs | Measure::Conversations => "runs",
        Measure::Errors => "errors",
        Measure::Rate => "rate",
        Measure::Confidence => "band",
        Measure::Average => "avg",
        Measure::Median => "p50",
        Measure::P95 => "p95",
        Measure::HandOffs | Measure::DeadEnds => "part",
    }
}

#[component]
pub fn Swatch(measure: Measure) -> impl IntoView {
    view! { <span class=format!("swatch colour-{} {}", measure.colour(), slug(measure))></span> }
}
