//! Controls that are bound to a key of the URL's query.

use leptos::prelude::*;

use super::scope::AgentScope;
use crate::{
    api::{reliability::Origin, wire::Millis},
    model::{
        calendar::{WallTime, parse_instant},
        route::Query,
    },
    ui::{
        app::App,
        browser::{clock::now, text::preview},
        reactive::{flag, text},
        widgets::{
            controls::{Choices, checkbox, choices, field, link, search_box, select, unique_id},
            status::alert,
        },
    },
};

#[derive(Clone, Copy)]
pub struct Filters {
    pub app: App,
    pub query: Memo<Query>,
}

impl Filters {
    pub fn of_page(app: App) -> Self {
        Self { app, query: app.page_query() }
    }

    fn value(self, key: &'static str, default: &'static str) -> Signal<String> {
        text(move || self.query.read().get(key).unwrap_or(default).to_owned())
    }

    pub fn select(
        self,
        label: &'static str,
        key: &'static str,
        default: &'static str,
        choices: Signal<Choices>,
    ) -> AnyView {
        select(
            label,
            choices,
            self.value(key, default),
            Callback::new(move |value: String| self.app.set_param(key, &value)),
        )
    }

    /// Only a state that is not the default is written to the URL.
    pub fn is_on(self, key: &'static str, default: bool) -> bool {
        self.query.read().is(key, &(!default).to_string()) != default
    }

    pub fn checkbox(self, label: &'static str, key: &'static str, default: bool) -> AnyView {
        let change =
            move |on: bool| self.app.set_param(key, &if on == default { String::new() } else { on.to_string() });
        checkbox(label, flag(move || self.is_on(key, default)), false.into(), Callback::new(change))
    }

    pub fn search(self, label: &'static str) -> AnyView {
        let change = move |typed: String| self.app.replace(&self.app.link_here(|query| query.with("q", typed.trim())));
        search_box(label, self.value("q", ""), Callback::new(change))
    }

    pub fn revision(self, agent: AgentScope) -> AnyView {
        let listed = Signal::derive(move || {
            let mut listed = choices([("*", "All")]);
            listed.extend(agent.revisions.get().iter().flat_map(|revisions| revisions.iter()).map(|revision| {
                let comment = revision.comment.as_ref().map(|comment| format!(": {}", preview(comment, 48)));
                (
                    revision.agent_revision.to_string(),
                    format!("{}{}", revision.agent_revision, comment.unwrap_or_default()),
                )
            }));
            listed
        });
        self.select("Revision", "revision", "*", listed)
    }

    pub fn origin(self) -> AnyView {
        let listed = choices(Origin::KNOWN.iter().map(|origin| (origin.wire(), origin.label())));
        self.select("Origin", "origin", Origin::Production.wire(), listed.into())
    }

    pub fn time_zone(self) -> AnyView {
        let (app, local) = (self.app, crate::ui::browser::clock::LocalZone);
        let name = crate::model::calendar::Zone::abbreviation(&local, now());
        select(
            "Time zone",
            vec![("utc".into(), "UTC".into()), ("local".into(), format!("Local ({name})"))].into(),
            text(move || if app.preferences.get().local_time { "local" } else { "utc" }.into()),
            Callback::new(move |zone: String| app.prefer(|preferences| preferences.local_time = zone == "local")),
        )
    }

    /// A date and time in the reader's chosen zone. It applies on Enter, on leaving the field, or on a pick.
    pub fn instant(
        self,
        label: &'static str,
        value: Signal<Option<Millis>>,
        change: Callback<Option<Millis>>,
    ) -> AnyView {
        let (id, typing) = (unique_id(), RwSignal::new(false));
        // A window that ends now moves each minute, which must not undo half-typed digits.
        let shown = Memo::new(move |last: Option<&String>| {
            let current = value.get().map(|at| WallTime::at(at, self.app.zone()).iso_minute()).unwrap_or_default();
            if typing.get() { last.cloned().unwrap_or(current) } else { current }
        });
        let apply = move |event: &web_sys::Event| {
            let typed = event_target_value(event);
            // A field that is being removed still reports that it lost the focus.
            if shown.try_get_untracked().is_some_and(|shown| shown != typed) {
                change.run(parse_instant(&typed, untrack(|| self.app.zone())));
            }
            // A half-cleared date reads as empty. It must not stay, looking as if it applied.
            if let Some(shown) = shown.try_get_untracked().filter(|_| typed.is_empty()) {
                event_target::<web_sys::HtmlInputElement>(event).set_value(&shown);
            }
            typing.try_set(false);
        };
        let control = view! {
            <input
                id=id.clone()
                type="datetime-local"
                prop:value=move || shown.get()
                on:keydown=move |event| if event.key() == "Enter" { apply(&event) } else { typing.set(event.key() != "Tab") }
                on:pointerdown=move |_| typing.set(false)
                on:change=move |event| if !typing.get_untracked() { apply(&event) }
                on:blur=move |event| apply(&event)
            />
        };
        field(label, id, control.into_any())
    }

    /// For a link whose query cannot be used.
    pub fn refusal(self, cause: String) -> AnyView {
        alert(
            "This view cannot be shown",
            cause,
            link("Reset the view".into(), "button", self.app.link_here(|_| Query::default())),
        )
    }
}
