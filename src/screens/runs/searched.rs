//! Which window a search of runs covered, and the way to the one before it.

use std::collections::HashMap;

use api::wire::Millis;
use leptos::prelude::*;
use model::{calendar::period, reliability::view, runs::list::RunsView};
use state::{clock::server_now, navigation::use_navigation, settings::use_settings};
use widgets::status::Notice;

/// The present as each list saw it. Back shows a list as it was, so its window must not move on either.
pub fn use_listed_at() -> Memo<Millis> {
    let navigation = use_navigation();
    let query = navigation.page_query();
    let times: ArcStoredValue<HashMap<(u64, String), Millis>> = navigation.remembered("listed at");
    Memo::new(move |_| {
        let list = (navigation.visit.get().entry, query.read().to_string());
        *times.write_value().entry(list).or_insert_with(server_now)
    })
}

#[component]
pub fn SearchedWindow(asked: Memo<Result<RunsView, String>>) -> impl IntoView {
    let navigation = use_navigation();
    let settings = use_settings();
    move || {
        let searched = asked.get().ok()?.searched?;
        let text = format!(
            "Searched {}{}. Of a failed run, only the subject is searched.",
            period(searched.window, settings.zone()),
            if searched.is_cut { ", since the API searches 31 days at most" } else { "" }
        );
        let earlier = move || {
            navigation.route.track();
            navigation.link_here(|query| view::with_window(query, searched.earlier()))
        };
        Some(view! {
            <Notice text>
                <a href=earlier>"Search the 31 days before"</a>
            </Notice>
        })
    }
}
