//! What lies over a chart's canvas: deploy markers, the crosshair and the readout.

use std::sync::Arc;

use api::{agents::Deploy, reliability::Window};
use leptos::prelude::*;
use model::{
    chart::{
        plot::Chart,
        scene::{BOTTOM, LEFT, RIGHT, TOP},
    },
    reliability::{
        deploys::{self, Marker},
        series::Slot,
    },
};
use platform::keys::on_press;
use state::{
    agent::{CurrentAgent, use_agent},
    queries::reliability::Charts,
    settings::use_settings,
};

use crate::{
    cursor::Cursor,
    data::use_reliability,
    readings::{MEASURES, Swatch, bucket_note, reading},
};

/// Markers closer than this, in CSS pixels, merge.
const MARKER_SPACING: f64 = 120.0;

fn share(fraction: f64) -> String {
    format!("{}%", fraction * 100.0)
}

/// Where `span` starts and ends, as shares of the axis.
fn place(shown: &Charts, span: Window) -> (f64, f64) {
    let domain = shown.series.domain();
    let along = |at: i64| (at - domain.from) as f64 / domain.length() as f64;
    (along(span.from), along(span.to))
}

fn described(agent: CurrentAgent, deploy: &Deploy) -> String {
    let comment = agent.comment(deploy.target_revision).map(|comment| format!(": {comment}"));
    deploys::title(deploy) + &comment.unwrap_or_default()
}

#[component]
pub fn Overlay(chart: Chart, cursor: Cursor, width: Memo<f64>) -> impl IntoView {
    let page = use_reliability();
    let markers = Memo::new(move |_| {
        let (Some(shown), Some(all)) = (page.shown(), page.deploys.data()) else { return Vec::new() };
        deploys::markers(&all, &shown.series, MARKER_SPACING / width.get().max(1.0))
    });
    let crosshair = move || {
        let (from, to) = place(&*page.shown()?, cursor.highlighted()?);
        Some(view! { <div class="crosshair" style:left=share(from) style:width=share(to - from)></div> })
    };
    let readout = move || {
        let (shown, (_, index)) = (page.shown()?, cursor.at.get().filter(|(active, _)| *active == chart)?);
        let bucket = *shown.series.slots.get(index)?;
        Some(view! { <Readout shown bucket /> })
    };
    view! {
        <div
            class="plot-area"
            style:inset=format!("{TOP}px {RIGHT}px {BOTTOM}px {LEFT}px")
            tabindex="0"
            role="application"
            aria-label=format!(
                "{} over time. Arrow keys move between periods. Enter opens a period's failures, or its runs if none failed.",
                chart.title(),
            )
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
                let with_flag = chart == Chart::Runs;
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

#[component]
fn Readout(shown: Arc<Charts>, bucket: Slot) -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let measures = MEASURES.into_iter().take(if bucket.failures.runs == 0 { 1 } else { MEASURES.len() });
    let readings = measures.map(|measure| {
        view! {
            <div class="reading">
                <Swatch measure />
                <span>{measure.label()}</span>
                <span class="value">{reading(measure, &bucket)}</span>
            </div>
        }
    });
    let deployed =
        page.deploys.data().map(|all| deploys::within(&all, shown.series.clipped(&bucket))).unwrap_or_default();
    let notes = bucket_note(&bucket)
        .map(String::from)
        .into_iter()
        .chain(deployed.iter().take(3).map(|deploy| described(agent, deploy)));
    let (from, to) = place(&shown, bucket.span);
    let (side, edge) = if from + to > 1.0 { ("readout before", from) } else { ("readout after", to) };
    view! {
        <div class=side style=("--edge", share(edge))>
            <p class="title">{shown.series.label(&bucket, use_settings().zone())}</p>
            {readings.collect_view()}
            {notes
                .map(|note| {
                    view! {
                        <p class="note" dir="auto">
                            {note}
                        </p>
                    }
                })
                .collect_view()}
            <p class="note touch-only">"Tap again to open it"</p>
        </div>
    }
}
