//! The reliability page's controls.

use api::{
    reliability::{Interval, SeriesQuery, Window},
    wire::Millis,
};
use leptos::prelude::*;
use model::{
    calendar::period,
    reliability::{csv, view},
};
use parts::{
    filters::{MoreFilters, OriginFilter, RevisionFilter, SelectFilter, SwitchFilter},
    window::{WindowControl, ends_of},
};
use platform::{page::media_matches, transfer::download};
use state::{agent::use_agent, clock::server_now, navigation::use_navigation, settings::use_settings};
use widgets::{
    button::{Button, CopyButton},
    fields::{Radio, RadioGroup, choices},
    icon::{Icon, Shape},
    status::{Badge, Tone},
};

use crate::data::use_reliability;

#[component]
pub fn Toolbar() -> impl IntoView {
    let page = use_reliability();
    let settings = use_settings();
    let window = Signal::derive(move || {
        // A window that ends now moves on with each answer.
        page.shown();
        view::window(&page.query.read(), server_now()).ok()
    });
    let intervals = move || {
        let automatic = window.get().map_or(Interval::Day, view::automatic_interval);
        let mut listed = vec![(String::new(), format!("Auto ({})", automatic.label().to_ascii_lowercase()))];
        listed.extend(choices(Interval::KNOWN.iter().map(|interval| (interval.wire(), interval.label()))));
        listed
    };
    let is_narrow = Memo::new(|_| media_matches("(width < 720px)"));
    let steps = move || view! { <Steps /> };
    view! {
        <div class="filter-bar">
            <WindowControl ends=move || ends_of(window.get()) extra=move || is_narrow.get().then(steps) />
            {move || (!is_narrow.get()).then(steps)}
            <RevisionFilter />
            <MoreFilters keys=&[("interval", ""), ("origin", "PRODUCTION"), ("compare", "false"), ("refresh", "true")]>
                <SelectFilter label="Interval" key="interval" choices=intervals />
                <OriginFilter />
                <SwitchFilter label="Compare with previous period" key="compare" />
                <Show when=move || page.ends_now()>
                    <SwitchFilter label="Auto-refresh" key="refresh" default=true />
                </Show>
            </MoreFilters>
            <p class="note shown-period">
                <Show when=move || page.charts.is_loading() && page.shown().is_some()>
                    <Badge label="Old data, refreshing" tone=Tone::Warn />
                    " "
                </Show>
                {move || page.shown().map(|shown| period(shown.series.window, settings.zone()))}
            </p>
        </div>
    }
}

#[component]
fn Steps() -> impl IntoView {
    let page = use_reliability();
    view! {
        <div class="joined">
            <Step label="Earlier" shape=Shape::Left next=|asked, now| view::stepped(asked, -1, now) />
            <Step label="Zoom out" shape=Shape::ZoomOut next=view::zoomed_out />
            <Step label="Later" shape=Shape::Right next=|asked, now| view::stepped(asked, 1, now) at_end=move || page.ends_now() />
        </div>
    }
}

#[component]
fn Step(
    label: &'static str,
    shape: Shape,
    next: fn(SeriesQuery, Millis) -> Window,
    #[prop(optional, into)] at_end: Signal<bool>,
) -> impl IntoView {
    let page = use_reliability();
    let navigation = use_navigation();
    let asked = move || view::series_query(&page.query.read(), server_now()).ok();
    let step = move || {
        if let Some(asked) = untrack(asked) {
            navigation
                .go(&navigation.link_here(|query| view::with_step(query, next(asked, server_now()), server_now())));
        }
    };
    view! {
        <Button class="square" label unavailable=move || at_end.get() || asked().is_none() on_click=step>
            <Icon shape />
        </Button>
    }
}

#[component]
pub fn ChartActions() -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let navigation = use_navigation();
    let show_as = move |form: &str| navigation.replace(&navigation.link_here(|query| query.with("view", form)));
    let export = move || {
        let Some(shown) = untrack(|| page.shown()) else { return };
        let name = csv::file_name(&agent.id(), shown.asked, &shown.series);
        let _ = download(&name, "text/csv", &csv::export(&shown.series));
    };
    let pinned_link = move || {
        let shown = untrack(|| page.shown().filter(|_| page.is_current()));
        navigation.shareable(&navigation.link_to_this_view(|query| {
            match (&shown, view::window(&query, server_now())) {
                (Some(shown), _) => view::pinned(query, shown.asked.window, shown.loaded_at),
                (None, Ok(window)) => view::pinned(query, window, server_now()),
                (None, Err(_)) => query,
            }
        }))
    };
    view! {
        <div class="actions">
            <RadioGroup legend="View">
                <Radio label="Charts" checked=move || !page.shows_table() on_choose=move || show_as("") />
                <Radio label="Table" checked=move || page.shows_table() on_choose=move || show_as("table") />
            </RadioGroup>
            <CopyButton label="Copy link" text=pinned_link />
            <Button unavailable=move || !page.is_current() on_click=export>
                "Export CSV"
            </Button>
        </div>
    }
}
