//! What lies over a chart's canvas: deploy markers, the crosshair and the readout.

use leptos::prelude::*;

use super::{
    chart::swatch,
    cursor::Cursor,
    data::{Reliability, Shown},
    slot_table::{MEASURES, bucket_notes, reading},
};
use crate::{
    api::{agents::Deploy, reliability::Window},
    model::{
        chart::{
            plot::{Chart, Measure},
            scene::{BOTTOM, LEFT, RIGHT, TOP},
        },
        reliability::{
            deploys::{self, Marker},
            series::Slot,
        },
    },
    ui::{
        reactive::live,
        widgets::status::{group, note, paragraph, span},
    },
};

/// Markers closer than this, in CSS pixels, merge.
const MARKER_SPACING: f64 = 92.0;

fn share(fraction: f64) -> String {
    format!("{}%", fraction * 100.0)
}

/// Where `span` starts and ends, as shares of the axis.
fn place(shown: &Shown, span: Window) -> (f64, f64) {
    let domain = shown.series.domain();
    let along = |at: i64| (at - domain.from) as f64 / domain.length() as f64;
    (along(span.from), along(span.to))
}

pub fn view(page: Reliability, cursor: Cursor, chart: Chart, width: Memo<f64>) -> AnyView {
    let markers = live(move || {
        let markers = page
            .shown()
            .zip(page.deploys.get())
            .map(|(shown, all)| deploys::markers(&all, shown.series.domain(), MARKER_SPACING / width.get().max(1.0)));
        markers
            .into_iter()
            .flatten()
            .map(|found| marker(page, &found, chart == Chart::Runs))
            .collect::<Vec<_>>()
            .into_any()
    });
    let crosshair = live(move || {
        let band = |(from, to): (f64, f64)| view! { <div class="crosshair" style:left=share(from) style:width=share(to - from)></div> };
        page.shown().zip(cursor.highlighted()).map(|(shown, span)| band(place(&shown, span))).into_any()
    });
    let readout = live(move || {
        let shown = cursor.at.get().filter(|(active, _)| *active == chart).zip(page.shown());
        shown.and_then(|((_, index), shown)| Some(readout(page, &shown, shown.series.slots.get(index)?))).into_any()
    });
    view! {
        <div
            class="plot-area"
            style:inset=format!("{TOP}px {RIGHT}px {BOTTOM}px {LEFT}px")
            tabindex="0"
            role="application"
            aria-label=format!("{} by bucket. Arrow keys move, Enter lists the bucket's runs.", chart.title())
            on:pointerdown=move |event| cursor.on_down(chart, &event)
            on:pointermove=move |event| cursor.on_move(chart, &event)
            on:pointerup=move |_| cursor.on_up()
            on:pointercancel=move |_| cursor.cancel()
            on:pointerleave=move |event| if event.pointer_type() != "touch" { cursor.leave(chart) }
            on:blur=move |_| cursor.leave(chart)
            on:keydown=move |event| cursor.on_key(chart, &event)
        >
            {markers}
            {crosshair}
            <div aria-live="polite">{readout}</div>
        </div>
    }
    .into_any()
}

fn described(page: Reliability, deploy: &Deploy) -> String {
    let comment = page.agent.comment(deploy.target_revision).map(|comment| format!(": {comment}"));
    deploys::title(deploy) + &comment.unwrap_or_default()
}

fn marker(page: Reliability, marker: &Marker, with_flag: bool) -> AnyView {
    let (class, label) = (if marker.failures() > 0 { "failed" } else { "" }, marker.label());
    let title = marker.deploys.iter().map(|deploy| described(page, deploy)).collect::<Vec<_>>().join("\n");
    let flag = with_flag.then(|| view! { <span title=title style:translate=share(-marker.position)>{label}</span> });
    view! { <div class=format!("marker {class}") style:left=share(marker.position) aria-hidden="true">{flag}</div> }
        .into_any()
}

fn readout(page: Reliability, shown: &Shown, slot: &Slot) -> AnyView {
    let line = |measure: Measure| {
        group("reading", vec![swatch(measure), span("", measure.label().into()), span("value", reading(measure, slot))])
    };
    let mut lines = vec![paragraph("title", shown.series.label(slot, page.agent.app.zone()))];
    lines.extend(MEASURES.into_iter().take(if slot.failures.runs == 0 { 1 } else { MEASURES.len() }).map(line));
    lines.extend(bucket_notes(slot).map(note));
    let deployed = page.deploys.get().map(|all| deploys::within(&all, slot.span)).unwrap_or_default();
    lines.extend(deployed.iter().take(3).map(|deploy| note(described(page, deploy))));
    lines.push(paragraph("note touch-only", "Tap again for its runs".into()));
    let (from, to) = place(shown, slot.span);
    let (side, edge) = if from + to > 1.0 { ("readout before", from) } else { ("readout after", to) };
    view! { <div class=side style=("--edge", share(edge))>{lines}</div> }.into_any()
}
