//! The route, and what each entry of the tab's history remembers for Back and Forward.

use std::{
    any::Any,
    cell::RefCell,
    collections::{HashMap, VecDeque},
    rc::Rc,
};

use leptos::prelude::*;
use model::{
    embed::HostOptions,
    route::{Params, Route, link},
};
use platform::{
    clock::now,
    focus::Bookmark,
    history,
    lasting::{Lasting, LastingSignal},
    page::{on_link_to_elsewhere, on_route_link, on_window},
};

/// Browsers keep this many entries of a tab's history.
pub const MOST_VISITS: u64 = 50;

/// A stay at one entry of the history.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Visit {
    /// The entry's own number, which is the same after Back or Forward.
    pub entry: u64,
    /// How many times the reader has moved so far.
    pub step: u64,
    /// Set when Back or Forward led here: how far the page was scrolled when the reader left it.
    pub returned_to: Option<f64>,
}

struct Entry {
    number: u64,
    route: Route,
    scroll: f64,
    focus: Option<Bookmark>,
    /// Entries that differ only in their query share this, since one view stays mounted across them.
    memory: Rc<RefCell<HashMap<&'static str, Box<dyn Any>>>>,
}

#[derive(Clone, Copy)]
pub struct Navigation {
    pub route: LastingSignal<Route>,
    pub visit: LastingSignal<Visit>,
    /// The current entry is last.
    entries: StoredValue<VecDeque<Entry>, LocalStorage>,
    pub(crate) host: StoredValue<HostOptions>,
    /// The reader has moved, and a host that keeps the history has not been told yet.
    pub(crate) owes_host_a_step: StoredValue<bool>,
}

pub fn use_navigation() -> Navigation {
    expect_context()
}

impl Navigation {
    pub fn start() -> Self {
        history::take_over_scrolling();
        let navigation = Self {
            route: Lasting::new(Route::parse(&history::hash())),
            visit: Lasting::default(),
            entries: StoredValue::new_local(VecDeque::new()),
            host: StoredValue::default(),
            owes_host_a_step: StoredValue::new(false),
        };
        navigation.follow_address();
        on_window("hashchange", move |_| navigation.follow_address());
        on_route_link(move |link| navigation.go(link));
        on_link_to_elsewhere(move |link| navigation.shareable(link));
        navigation
    }

    /// Back undoes it.
    pub fn go(self, link: &str) {
        if !self.host.read_value().keeps_history {
            history::push(link);
        } else if Route::parse(link) != *self.route.read_untracked() {
            self.owes_host_a_step.set_value(true);
            history::replace(link, None);
        }
        self.follow_address();
    }

    /// Shows the route that the host names. If the host's Back or Forward led there, the page returns as it was.
    pub(crate) fn follow_host(self, link: &str, returning: bool) {
        let route = Route::parse(link);
        if route != *self.route.read_untracked() {
            let known = self.entries.read_value().iter().rfind(|entry| entry.route == route).map(|entry| entry.number);
            history::replace(link, known.filter(|_| returning));
            self.follow_address();
        }
    }

    /// `link` as an address that a colleague can open. In a frame that is the host's own, if the host says how.
    pub fn shareable(self, link: &str) -> String {
        self.host.read_value().links.as_ref().map_or_else(|| history::absolute(link), |links| links.link_to(link))
    }

    /// Leaves no step in the history.
    pub fn replace(self, link: &str) {
        let stays = Route::parse(link).page == self.route.read_untracked().page;
        history::replace(link, stays.then(|| self.visit.get_untracked().entry));
        self.follow_address();
    }

    /// This page with another query. A table starts again at its first page, unless the change turns the page.
    pub fn link_here(self, change: impl FnOnce(Params) -> Params) -> String {
        self.link_to_this_view(|query| change(query.without("page")))
    }

    /// For a change that leaves the same rows on screen.
    pub fn link_to_this_view(self, change: impl FnOnce(Params) -> Params) -> String {
        let route = self.route.get_untracked();
        link(&route.workspace.unwrap_or_default(), &route.page, &change(route.query))
    }

    /// An empty value removes the key.
    pub fn set_param(self, key: &str, value: &str) {
        self.go(&self.link_here(|query| query.with(key, value)));
    }

    /// The query, for as long as the calling page is shown. The next page's query never reaches it.
    pub fn page_query(self) -> Lasting<Memo<Params>> {
        let page = self.route.read_untracked().page.clone();
        Lasting(Memo::new(move |last: Option<&Params>| {
            let route = self.route.read();
            last.filter(|_| route.page != page).unwrap_or(&route.query).clone()
        }))
    }

    /// A value of this page that Back and Forward bring back. `T` is a shared handle, such as an `ArcRwSignal`.
    pub fn remembered<T: Clone + Default + 'static>(self, name: &'static str) -> T {
        let entries = self.entries.read_value();
        let Some(entry) = entries.back() else { return T::default() };
        let mut memory = entry.memory.borrow_mut();
        memory.entry(name).or_insert_with(|| Box::new(T::default())).downcast_ref().cloned().unwrap_or_default()
    }

    /// Where the focus was when the reader last left this entry.
    pub fn focus_left(self) -> Option<Bookmark> {
        self.entries.read_value().back()?.focus.clone()
    }

    /// The number of the history's entry, for as long as the calling page is shown. The next page's never reaches it.
    pub fn page_entry(self) -> Memo<u64> {
        let page = self.route.read_untracked().page.clone();
        Memo::new(move |last: Option<&u64>| {
            let entry = self.visit.get().entry;
            last.copied().filter(|_| self.route.read().page != page).unwrap_or(entry)
        })
    }

    fn follow_address(self) {
        let route = Route::parse(&history::hash());
        if history::tag() != Some(self.visit.get_untracked().entry) {
            self.begin_visit(route.page == self.route.read_untracked().page);
        }
        if let Some(entry) = self.entries.write_value().back_mut() {
            entry.route = route.clone();
        }
        if route != *self.route.read_untracked() {
            self.route.set(route);
        }
    }

    fn begin_visit(self, on_same_page: bool) {
        let mut entries = self.entries.write_value();
        if let Some(left) = entries.back_mut() {
            left.scroll = history::scroll_position();
            left.focus = Bookmark::of_focus();
        }
        let known = entries.iter().position(|entry| Some(entry.number) == history::tag());
        let known = known.and_then(|index| entries.remove(index));
        let returned_to = known.as_ref().map(|entry| entry.scroll);
        let entry = known.unwrap_or_else(|| {
            // Numbers start from the clock, so that those from before a reload are not met again.
            let number = entries.iter().map(|entry| entry.number + 1).fold(now().unsigned_abs(), u64::max);
            let shared = entries.back().filter(|_| on_same_page).map(|left| left.memory.clone());
            history::replace(&history::hash(), Some(number));
            Entry {
                number,
                route: self.route.get_untracked(),
                scroll: 0.0,
                focus: None,
                memory: shared.unwrap_or_default(),
            }
        });
        self.visit.update(|visit| *visit = Visit { entry: entry.number, step: visit.step + 1, returned_to });
        entries.push_back(entry);
        if entries.len() as u64 > MOST_VISITS {
            entries.pop_front();
        }
    }
}
