//! What the whole page shares, connected or not: the configuration, the route and the reader's preferences.

use leptos::prelude::*;

use super::{
    browser::{
        clock::LocalZone,
        page::{media_matches, on_window},
        storage::Store,
    },
    lasting::{Lasting, LastingSignal},
    reactive::effect,
    widgets::dialog::Dialogs,
};
use crate::{
    api::wire::Millis,
    model::{
        calendar::{self, Utc, Zone},
        config::Config,
        preferences::{Preferences, Theme},
        route::{Query, Route, link},
    },
};

/// It lives as long as the page. Hundreds of closures capture it, and a reference keeps their code small.
pub type App = &'static AppState;

pub struct AppState {
    pub config: Config,
    /// Whether the page is in a frame.
    pub embedded: bool,
    pub route: LastingSignal<Route>,
    pub preferences: LastingSignal<Preferences>,
    /// A host's choice, which wins over the reader's and is not stored.
    pub host_theme: RwSignal<Option<Theme>>,
    pub dark: Lasting<Memo<bool>>,
    pub storage_failed: RwSignal<bool>,
    /// Read aloud by screen readers.
    pub announcement: RwSignal<String>,
    pub dialogs: Dialogs,
}

pub fn current_hash() -> String {
    location().hash().unwrap_or_default()
}

impl AppState {
    pub fn new(config: Config, embedded: bool) -> App {
        let route = Lasting::new(Route::parse(&current_hash()));
        let preferences = Lasting::new(Store::Device.read::<Preferences>().unwrap_or_default());
        let host_theme = RwSignal::new(None);
        // The attribute is set in here, so that a chart that sees the change reads the new colours.
        let dark = Memo::new(move |_| {
            let theme = host_theme.get().unwrap_or(preferences.get().theme);
            document().document_element().map(|root| root.set_attribute("data-theme", theme.name()));
            theme == Theme::Dark || (theme == Theme::System && media_matches("(prefers-color-scheme: dark)"))
        });
        effect(move || dark.get());
        let app: App = Box::leak(Box::new(Self {
            config,
            embedded,
            route,
            preferences,
            host_theme,
            dark: Lasting(dark),
            storage_failed: RwSignal::new(false),
            announcement: RwSignal::default(),
            dialogs: Dialogs::default(),
        }));
        on_window("hashchange", move |_| app.read_route());
        app
    }

    fn read_route(&self) {
        self.route.set(Route::parse(&current_hash()));
    }

    /// Back undoes it.
    pub fn go(&self, route: &str) {
        let _ = location().set_hash(route);
        self.read_route();
    }

    /// Leaves no step in the history.
    pub fn replace(&self, route: &str) {
        let _ = location().replace(route);
        self.read_route();
    }

    /// The query, for as long as the calling page is shown. The next page's query never reaches it.
    pub fn page_query(&'static self) -> Memo<Query> {
        let page = self.route.read_untracked().page.clone();
        Memo::new(move |last: Option<&Query>| {
            let route = self.route.read();
            last.filter(|_| route.page != page).unwrap_or(&route.query).clone()
        })
    }

    /// This page with another query.
    pub fn link_here(&self, change: impl FnOnce(Query) -> Query) -> String {
        let route = self.route.get_untracked();
        link(&route.workspace.unwrap_or_default(), &route.page, &change(route.query))
    }

    /// An empty value removes the key.
    pub fn set_param(&self, key: &str, value: &str) {
        self.go(&self.link_here(|query| query.with(key, value)));
    }

    pub fn prefer(&self, change: impl FnOnce(&mut Preferences)) {
        self.preferences.update(change);
        Store::Device.write(&self.preferences.get_untracked());
    }

    pub fn zone(&self) -> &'static dyn Zone {
        if self.preferences.get().local_time { &LocalZone } else { &Utc }
    }

    pub fn moment(&self, at: Millis) -> String {
        calendar::moment(at, self.zone())
    }
}
