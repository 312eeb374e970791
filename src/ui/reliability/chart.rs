//! The three charts, each a canvas with its legend. A canvas is drawn again only when its picture changes.

use std::sync::Arc;

use leptos::{html::Canvas, prelude::*};
use leptos_use_resize_observer::use_resize_observer;

use super::{cursor::Cursor, data::Reliability, overlay, paint::draw};
use crate::{
    api::reliability::Interval,
    model::{
        chart::{
            plot::{Chart, Measure, Plot},
            scene::{LEFT, RIGHT},
        },
        reliability::{series::Slot, statistics::FEWEST_RUNS_FOR_A_VERDICT},
    },
    ui::{
        browser::page::pixel_ratio,
        reactive::{effect, flag, live, text},
        widgets::{
            controls::Button,
            status::{group, span},
        },
    },
};

pub fn all(page: Reliability) -> AnyView {
    let cursor = Cursor::new(page);
    let mut parts: Vec<AnyView> = Chart::ALL.into_iter().map(|chart| one(page, cursor, chart)).collect();
    parts.push(key(page));
    group("charts", parts)
}

/// A measure's name in the URL's `hide`.
fn slug(measure: Measure) -> &'static str {
    match measure {
        Measure::Runs => "runs",
        Measure::Errors => "errors",
        Measure::Rate => "rate",
        Measure::Confidence => "band",
        Measure::Average => "avg",
        Measure::Median => "p50",
        Measure::P95 => "p95",
    }
}

fn one(page: Reliability, cursor: Cursor, chart: Chart) -> AnyView {
    let (app, canvas, size) = (page.agent.app, NodeRef::<Canvas>::new(), RwSignal::new((0.0, 0.0)));
    use_resize_observer(canvas, move |entries, _| {
        entries.last().map(|entry| size.try_set((entry.content_rect().width(), entry.content_rect().height())));
    });
    let hidden = Memo::new(move |_| {
        let listed = page.filters.query.read().get("hide").unwrap_or_default().to_owned();
        chart
            .measures()
            .iter()
            .copied()
            .filter(|measure| listed.split('.').any(|name| name == slug(*measure)))
            .collect::<Vec<_>>()
    });
    let plot = Memo::new_with_compare(
        move |_| page.shown().map(|shown| (Arc::new(Plot::new(chart, &shown.series, shown.previous())), shown)),
        |_, _| true,
    );
    let plot_width = Memo::new(move |_| size.get().0 - LEFT - RIGHT);
    effect(move || {
        let ((width, height), ratio, _) = (size.get(), pixel_ratio(), app.dark.get());
        let (canvas, (plot, shown)) = canvas.get().zip(plot.get()).filter(|_| width > 0.0)?;
        draw(&canvas, (width, height), ratio, (&shown.series, &plot), &hidden.read(), app.zone())
    });

    let unit = text(move || {
        let Some(shown) = page.shown() else { return String::new() };
        let zone = if shown.series.interval == Interval::Hour {
            app.zone().abbreviation(shown.series.window.to)
        } else {
            "UTC".into()
        };
        format!("per {}, {zone}", shown.series.interval.label().to_ascii_lowercase())
    });
    let legend: Vec<AnyView> = chart.measures().iter().map(|measure| legend_entry(page, *measure, hidden)).collect();
    view! {
        <div class="chart">
            <div class="chart-head"><h2>{chart.title()}" "<span class="muted">{unit}</span></h2>{group("legend", legend)}</div>
            <div class="chart-body">
                <canvas node_ref=canvas role="img" aria-label=format!("{} chart. The table below has its numbers.", chart.title())></canvas>
                {overlay::view(page, cursor, chart, plot_width)}
            </div>
        </div>
    }
    .into_any()
}

pub fn swatch(measure: Measure) -> AnyView {
    view! { <span class=format!("swatch colour-{} {}", measure.colour(), slug(measure))></span> }.into_any()
}

fn legend_entry(page: Reliability, measure: Measure, hidden: Memo<Vec<Measure>>) -> AnyView {
    let (app, own) = (page.agent.app, slug(measure));
    let entry = Button::new(vec![swatch(measure), measure.label().into_any()], "quiet small");
    entry.pressed(flag(move || !hidden.read().contains(&measure))).on(move || {
        app.replace(&app.link_here(|query| {
            let listed = query.get("hide").unwrap_or_default().to_owned();
            let mut names: Vec<&str> = listed.split('.').filter(|name| !name.is_empty() && *name != own).collect();
            names.extend((!hidden.read_untracked().contains(&measure)).then_some(own));
            query.with("hide", names.join("."))
        }));
    })
}

/// Explains each kind of marking that the charts show now.
fn key(page: Reliability) -> AnyView {
    live(move || {
        let Some(shown) = page.shown() else { return ().into_any() };
        let any = |marked: fn(&Slot) -> bool| shown.series.slots.iter().any(marked);
        let entries = [
            (
                "key-summarized",
                any(|slot| slot.summarized),
                "Summarized: kept after its runs aged out, so percentiles may be missing",
            ),
            ("key-partial", any(|slot| slot.partial), "Unfinished: the window or the present cuts this bucket"),
            ("key-previous", shown.previous().is_some(), "Faint lines: the previous period"),
            ("", any(|slot| slot.failures.runs == 0), "A gap means no runs, so no rate or duration"),
            (
                "",
                any(|slot| (1..FEWEST_RUNS_FOR_A_VERDICT).contains(&slot.failures.runs)),
                "With few runs, the band can run off the top: the readout has its ends",
            ),
            ("", true, "Click a bucket for its runs, or drag to zoom"),
        ];
        group(
            "chart-key",
            entries.into_iter().filter(|entry| entry.1).map(|(class, _, text)| span(class, text.into())).collect(),
        )
    })
}
