//! The theme and the time zone.

use api::wire::Millis;
use leptos::prelude::*;
use model::{
    calendar::{self, Utc, Zone},
    preferences::{Preferences, Theme},
};
use platform::{
    clock::LocalZone,
    lasting::{Lasting, LastingSignal},
    page::{media_matches, set_theme},
};

use crate::storage;

#[derive(Clone, Copy)]
pub struct Settings {
    preferences: LastingSignal<Preferences>,
    /// A host's choice, which wins over the reader's and is not stored.
    pub(crate) host_theme: RwSignal<Option<Theme>>,
    is_dark: Lasting<Memo<bool>>,
}

pub fn use_settings() -> Settings {
    expect_context()
}

impl Settings {
    pub fn load() -> Self {
        let preferences = Lasting::new(storage::device().read::<Preferences>().unwrap_or_default());
        let host_theme = RwSignal::new(None);
        // The page's theme is set in here, so that a chart that sees the change reads the new colours.
        let is_dark = Memo::new(move |_| {
            let theme = host_theme.get().unwrap_or(preferences.get().theme);
            set_theme(theme.name());
            theme == Theme::Dark || (theme == Theme::System && media_matches("(prefers-color-scheme: dark)"))
        });
        Effect::new(move |_| is_dark.get());
        Self { preferences, host_theme, is_dark: Lasting(is_dark) }
    }

    pub fn preferences(self) -> Preferences {
        self.preferences.get()
    }

    pub fn prefer(self, change: impl FnOnce(&mut Preferences)) {
        self.preferences.update(change);
        storage::device().write(&self.preferences.get_untracked());
    }

    pub fn is_dark(self) -> bool {
        self.is_dark.get()
    }

    pub fn zone(self) -> &'static dyn Zone {
        if self.preferences().local_time { &LocalZone } else { &Utc }
    }

    pub fn moment(self, at: Millis) -> String {
        calendar::moment(at, self.zone())
    }
}
