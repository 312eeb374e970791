//! What a search of runs looked in, and the ways on from one that found nothing.

use std::collections::HashMap;

use api::wire::Millis;
use leptos::prelude::*;
use model::{
    calendar::period,
    format::listed,
    reliability::view,
    route::{AgentPage, Params},
    runs::list::RunsView,
};
use state::{
    agent::use_agent, clock::server_now, navigation::use_navigation, queries, query::use_query, settings::use_settings,
};
use widgets::status::{Empty, Notice};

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

/// Opens the run whose id was typed. Back leads here again, so then it only offers the run.
#[component]
pub fn RunById(asked: Memo<Result<RunsView, String>>) -> impl IntoView {
    let agent = use_agent();
    let navigation = use_navigation();
    let run = use_query(move || Some(queries::runs::one(&agent.id(), &asked.read().as_ref().ok()?.run_id()?)));
    let href = Memo::new(move |_| run.data().map(|run| agent.link(AgentPage::Run(run.id.clone()), &Params::default())));
    let opened: ArcStoredValue<Option<String>> = navigation.remembered("opened by id");
    Effect::new(move || {
        if let Some(href) = href.get().filter(|href| opened.read_value().as_ref() != Some(href)) {
            opened.set_value(Some(href.clone()));
            navigation.go(&href);
        }
    });
    move || {
        let href = href.get()?;
        Some(view! {
            <Notice text="This is the id of a run.">
                <a href=href>"Open the run"</a>
            </Notice>
        })
    }
}

#[component]
pub fn NoRuns(asked: Memo<Result<RunsView, String>>) -> impl IntoView {
    let agent = use_agent();
    let query = use_navigation().page_query();
    move || {
        let asked = asked.get().ok()?;
        let filters = listed(&asked.narrowed_by());
        let looked =
            if asked.searched.is_some() { "The search looked in each run's subject, input and output. " } else { "" };
        let advice = match &filters {
            Some(filters) => format!("{looked}The list is filtered by {filters}."),
            None if asked.searched.is_some() => format!("{looked}Try fewer words, or the days before."),
            None => "This agent has no such runs yet. Filters has the choice between production and test runs.".into(),
        };
        let unfiltered = agent.link(AgentPage::Runs, &query.read().only(&["q", "origin"]));
        let label = if asked.searched.is_some() { "Search without these filters" } else { "Remove the filters" };
        Some(view! {
            <Empty title="No runs match" advice>
                {filters.map(|_| view! { <a class="button" href=unfiltered>{label}</a> })}
            </Empty>
        })
    }
}
