//! News that screen readers read aloud, on whatever page the reader is.

use leptos::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Announcer(RwSignal<String>);

pub fn use_announcer() -> Announcer {
    expect_context()
}

impl Announcer {
    pub fn say(self, news: String) {
        self.0.set(news);
    }

    pub fn latest(self) -> String {
        self.0.get()
    }
}
