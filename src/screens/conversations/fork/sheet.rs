//! The fork panel where it covers the transcript: as a sheet on a narrow screen, or widened.

use leptos::prelude::*;
use platform::{
    history,
    page::{media_matches, next_frame},
    task::Latest,
};
use state::{forks::Forks, navigation::use_navigation};

/// The same condition as in `fork.css`.
const IS_NARROW: &str = "(width < 960px)";
/// In the address while the sheet is open.
const KEY: &str = "sheet";

/// For a link to a row that the panel would hide.
pub fn uncover_transcript(forks: Forks) {
    forks.panel_wide.set(false);
    if untrack(|| media_matches(IS_NARROW)) {
        forks.panel_open.set(false);
    }
}

/// A sheet looks like a page, so Back has to close it. For that, opening it adds a step to the history.
///
/// A page under a sheet cannot scroll, so Back puts it at its top. `on_return` is told after that, to show the row again.
pub fn close_with_back(forks: Forks, is_shown: Memo<bool>, on_return: impl Fn() + Copy + 'static) {
    let navigation = use_navigation();
    let query = navigation.page_query();
    let page = navigation.route.read_untracked().page.clone();
    let is_sheet = Memo::new(move |_| is_shown.get() && media_matches(IS_NARROW));
    let own_step = StoredValue::new(None::<u64>);
    let returning = Latest::default();
    let entry = move || navigation.visit.get_untracked().entry;
    Effect::new(move |before: Option<(bool, bool)>| {
        let is_sheet = is_sheet.get();
        let is_in_address = query.read().is_on(KEY, false);
        match (before, is_sheet, is_in_address) {
            _ if navigation.route.read_untracked().page != page => {}
            (Some((true, true)), true, false) if navigation.visit.get_untracked().returned_to.is_some() => {
                forks.panel_open.set(false);
            }
            (_, true, false) => {
                navigation.set_param(KEY, "true");
                own_step.set_value(Some(entry()));
            }
            (Some((true, true)), false, true) if own_step.get_value() == Some(entry()) => history::back(),
            (Some((true, _) | (_, true)), false, false) if own_step.get_value() > Some(entry()) => {
                returning.run(async move {
                    next_frame().await;
                    next_frame().await;
                    on_return();
                });
            }
            (Some((false, false)), false, true) => forks.panel_open.set(true),
            _ => {}
        }
        (is_sheet, is_in_address)
    });
}
