//! The one control of a page's window: ranges that end now, two dates, and the time zone.

use api::{reliability::Window, wire::Millis};
use leptos::prelude::*;
use model::{calendar::Zone, reliability::view, route::Params, runs::list::with_end};
use platform::clock::{LocalZone, now};
use state::{clock::server_now, navigation::use_navigation, settings::use_settings};
use widgets::{
    button::Button,
    fields::{Choices, Select},
    popover::Popover,
    text_fields::InstantField,
};

/// The start and the end of what a page shows. `None` is an open end, or one that the link does not name well.
pub type Ends = (Option<Millis>, Option<Millis>);

pub fn ends_of(window: Option<Window>) -> Ends {
    window.map(|window| (window.from, window.to)).unzip()
}

#[component]
pub fn WindowControl(
    #[prop(into)] ends: Signal<Ends>,
    /// For a list, which has no default range, and shows all time without one.
    #[prop(optional)]
    may_be_open: bool,
    /// The range of a link that names no window, where it is not the usual one.
    #[prop(optional)]
    default_range: Option<&'static str>,
    /// Further controls for its panel.
    #[prop(optional, into)]
    extra: ViewFn,
) -> impl IntoView {
    let navigation = use_navigation();
    let settings = use_settings();
    let query = navigation.page_query();
    let open = RwSignal::new(false);
    let range = move || {
        let range = view::range(&query.read())?;
        match query.read().get("range") {
            Some(_) => Some(range),
            None => default_range.map(str::to_owned).or((!may_be_open).then_some(range)),
        }
    };
    let label = move || view::label(range().as_deref(), ends.get(), settings.zone());
    let preset = move |own: Option<&'static str>| {
        let choose = move || {
            open.set(false);
            let change = |query: Params| view::with_range(query.without("summarized"), own.unwrap_or_default());
            navigation.go(&navigation.link_here(change));
        };
        let is_chosen = move || range().as_deref() == own && (own.is_some() || ends.get() == (None, None));
        view! {
            <Button class="quiet" pressed=Signal::derive(is_chosen) on_click=choose>
                {view::label(own, (None, None), untrack(|| settings.zone()))}
            </Button>
        }
    };
    let presets =
        move || view::PRESETS.map(Some).into_iter().chain(may_be_open.then_some(None)).map(preset).collect_view();
    let end = move |label: &'static str, key: &'static str, read: fn(Ends) -> Option<Millis>| {
        let set = move |at: Option<Millis>| {
            let change = |query: Params| match (ends.get_untracked(), at) {
                _ if may_be_open => with_end(query, key, at, server_now()),
                ((Some(from), Some(to)), Some(at)) => view::with_window(query, Window { from, to }).with(key, at),
                _ => query,
            };
            if may_be_open || at.is_some() {
                navigation.go(&navigation.link_here(change));
            }
        };
        view! {
            <InstantField
                label
                value=move || read(ends.get())
                local=move || settings.preferences().local_time
                on_change=set
            />
        }
    };
    view! {
        <Popover
            label="Window"
            class="window"
            open
            summary=move || {
                view! {
                    <span class="visually-hidden">"Window: "</span>
                    <span class="clipped">{label}</span>
                }
            }
        >
            <div class="presets">{presets()}</div>
            <div class="stack">
                {end("From", "from", |ends| ends.0)} {end("To", "to", |ends| ends.1)} <TimeZoneSelect /> {extra.run()}
            </div>
        </Popover>
    }
}

/// It is a preference, and no part of the URL.
#[component]
fn TimeZoneSelect() -> impl IntoView {
    let settings = use_settings();
    let local = format!("Local ({})", LocalZone.abbreviation(now()));
    let choices: Choices = vec![("utc".into(), "UTC".into()), ("local".into(), local)];
    view! {
        <Select
            label="Time zone"
            choices
            value=move || if settings.preferences().local_time { "local" } else { "utc" }
            on_change=move |zone: String| settings.prefer(|preferences| preferences.local_time = zone == "local")
        />
    }
}
