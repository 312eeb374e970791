//! The window that a search of runs covers. The API takes 31 days at most.

use api::{reliability::Window, wire::Millis};

use crate::calendar::{CALENDAR, DAY};

pub const LONGEST_SEARCH: Millis = 31 * DAY;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Searched {
    pub window: Window,
    /// Whether the filters asked for an earlier start than the API allows.
    pub is_cut: bool,
}

impl Searched {
    /// The latest part of what the filters ask for.
    pub fn within(from: Option<Millis>, to: Option<Millis>, now: Millis) -> Self {
        // Days that lie ahead hold no runs, and would only use up the 31.
        let end = to.map_or(now, |to| to.min(now)).max(from.map_or(CALENDAR.from, |from| from + 1));
        let earliest = end - LONGEST_SEARCH;
        let window = Window { from: from.map_or(earliest, |from| from.max(earliest)), to: end };
        Self { window, is_cut: from.is_some_and(|from| from < earliest) }
    }

    /// The 31 days before this window.
    pub fn earlier(self) -> Window {
        Window { from: self.window.from - LONGEST_SEARCH, to: self.window.from }
    }
}
