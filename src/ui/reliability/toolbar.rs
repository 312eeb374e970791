//! The reliability page's controls. Each writes to the URL, and the page follows the URL.

use leptos::prelude::*;

use super::data::Reliability;
use crate::{
    api::{
        reliability::{Interval, SeriesQuery, Window},
        wire::Millis,
    },
    model::{
        calendar::{iso, period},
        reliability::{csv, view},
    },
    ui::{
        browser::{clock::now, page::download},
        reactive::{flag, live, text, when},
        widgets::{
            controls::{Button, Choice, choices, radios, select},
            icon::Icon,
            status::{Tone, badge, group, span},
        },
    },
};

const CUSTOM: &str = "custom";

pub fn view(page: Reliability) -> AnyView {
    let filters = page.filters;
    let window = Signal::derive(move || {
        page.load.data.track();
        view::window(&filters.query.read(), now()).ok()
    });
    let ranges = Signal::derive(move || {
        let current = view::range(&filters.query.read()).filter(|range| !view::PRESETS.contains(&range.as_str()));
        let ranges = view::PRESETS.into_iter().chain(current.as_deref());
        let mut listed: Vec<_> = ranges.filter_map(|range| Some((range.into(), view::range_label(range)?))).collect();
        listed.push((CUSTOM.into(), "Custom".into()));
        listed
    });
    let range = select(
        "Window",
        ranges,
        text(move || view::range(&filters.query.read()).unwrap_or(CUSTOM.into())),
        Callback::new(move |range: String| match window.get_untracked().filter(|_| range == CUSTOM) {
            Some(window) => page.show_window(window),
            None => filters.app.go(&filters.app.link_here(|query| view::with_range(query, &range))),
        }),
    );
    let end = |label: &'static str, read: fn(Window) -> Millis, write: fn(Window, Millis) -> Window| {
        let change = move |at: Option<Millis>| {
            window.get_untracked().zip(at).inspect(|(window, at)| page.show_window(write(*window, *at)));
        };
        filters.instant(label, Signal::derive(move || window.get().map(read)), Callback::new(change))
    };
    let intervals = Signal::derive(move || {
        let automatic =
            window.get().map_or("day".into(), |window| view::automatic_interval(window).label().to_ascii_lowercase());
        let mut listed = vec![(String::new(), format!("Auto ({automatic})"))];
        listed.extend(choices(Interval::KNOWN.iter().map(|interval| (interval.wire(), interval.label()))));
        listed
    });
    let controls = vec![
        range,
        end("From", |window| window.from, |window, from| Window { from, ..window }),
        end("To", |window| window.to, |window, to| Window { to, ..window }),
        steps(page),
        filters.select("Interval", "interval", "", intervals),
        filters.revision(page.agent),
        filters.origin(),
        filters.time_zone(),
    ];
    group("toolbar", controls)
}

fn steps(page: Reliability) -> AnyView {
    let asked = move || view::series_query(&page.filters.query.read(), now()).ok();
    let step = |picture: Icon, name: &'static str, possible: Signal<bool>, next: fn(SeriesQuery, Millis) -> Window| {
        Button::icon(picture, name).unavailable(flag(move || !possible.get() || asked().is_none())).on(move || {
            let (app, Some(asked)) = (page.agent.app, untrack(asked)) else { return };
            app.go(&app.link_here(|query| view::with_step(query, next(asked, now()), now())));
        })
    };
    let buttons = vec![
        step(Icon::Left, "Earlier", true.into(), |asked, now| view::stepped(asked, -1, now)),
        step(Icon::ZoomOut, "Zoom out", true.into(), view::zoomed_out),
        step(Icon::Right, "Later", flag(move || !page.ends_now()), |asked, now| view::stepped(asked, 1, now)),
    ];
    group("joined", buttons)
}

pub fn panel_head(page: Reliability) -> AnyView {
    let (app, filters) = (page.agent.app, page.filters);
    let shown_window =
        live(move || page.shown().map(|shown| span("muted", period(shown.series.window, app.zone()))).into_any());
    let refreshing = when(move || page.load.progress.loading.get(), || badge("Old data, refreshing", Tone::Warn));
    let form = |label: &'static str, table: bool| Choice {
        label,
        checked: flag(move || filters.query.read().is("view", "table") == table),
        disabled: false.into(),
        choose: Callback::new(move |()| {
            app.replace(&app.link_here(|query| query.with("view", if table { "table" } else { "" })))
        }),
    };
    let export = Button::new("Export CSV", "").unavailable(flag(move || !page.is_current())).on(move || {
        let Some(shown) = untrack(|| page.shown()) else { return };
        let name =
            format!("{}-reliability-{}.csv", page.agent.id().encoded(), iso(shown.series.window.to).replace(':', ""));
        let _ = download(&name, "text/csv", &csv::export(&shown.series));
    });
    let actions = vec![
        filters.checkbox("Compare with previous period", "compare", false),
        when(move || page.ends_now(), move || filters.checkbox("Auto-refresh", "refresh", true)),
        radios("View", vec![form("Charts", false), form("Table", true)]),
        export,
    ];
    group("panel-head", vec![group("inline", vec![shown_window, refreshing]), group("actions", actions)])
}
