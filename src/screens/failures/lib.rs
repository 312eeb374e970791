//! Why an agent's runs failed, and who was hit.
#![cfg(target_arch = "wasm32")]

mod cause_row;
mod cause_runs;
mod causes;
mod customers;
mod note;
mod progress;
mod report;
mod summary;

use api::wire::Millis;
use leptos::prelude::*;
use model::{failures::view::FailuresView, format::counted, reliability::view};
use parts::{
    filters::{MoreFilters, OriginFilter, RefusedView, RevisionFilter},
    loaded::LoadFailure,
    moment::Moment,
    window::{WindowControl, ends_of},
};
use state::clock::server_now;
use state::{agent::use_agent, navigation::use_navigation, queries, query::use_query};
use widgets::{
    button::Button,
    fields::{Radio, RadioGroup},
    status::Skeleton,
};

use crate::summary::Summary;

#[component]
pub fn FailuresScreen() -> impl IntoView {
    let agent = use_agent();
    let navigation = use_navigation();
    agent.set_title(|| "Failures".into());
    let params = navigation.page_query();
    let listed = RwSignal::new(0);
    let refusal = Memo::new(move |_| FailuresView::parse(&params.read(), server_now()).err());
    let failed = use_query(move || queries::failures::list(&agent.id(), &params.read(), listed));
    let window = move || match failed.data() {
        Some(failed) => Some(failed.view.window),
        None => view::window(&params.read(), server_now()).ok(),
    };
    let shows_tools = move || params.read().is("kind", "tools");
    view! {
        <div class="page">
            <div class="filter-bar">
                <WindowControl ends=move || ends_of(window()) />
                <RevisionFilter />
                <MoreFilters keys=&[("origin", "PRODUCTION")]>
                    <OriginFilter />
                </MoreFilters>
                <RadioGroup legend="Show">
                    <Radio label="Failed runs" checked=move || !shows_tools() on_choose=move || navigation.set_param("kind", "") />
                    <Radio label="Tool errors" checked=shows_tools on_choose=move || navigation.set_param("kind", "tools") />
                </RadioGroup>
                {move || {
                    let at = failed.data().filter(|_| view::ends_now(&params.read(), server_now()))?.read_at;
                    Some(view! { <AsOf at is_loading=move || failed.is_loading() on_refresh=move || failed.refresh() /> })
                }}
            </div>
            {move || refusal.get().map(|cause| view! { <RefusedView cause /> })}
            <LoadFailure query=failed what="the runs" />
            <Show when=move || failed.is_loading() && !failed.status.has_data()>
                <div class="panel">
                    <Skeleton lines=8 />
                    <Show when=move || listed.get() != 0>
                        <div class="list-foot">
                            {move || format!("Listed {} so far.", counted(listed.get(), "run"))}
                        </div>
                    </Show>
                </div>
            </Show>
            {move || failed.data().map(|failed| untrack(|| view! { <Summary failed /> }))}
        </div>
    }
}

/// The list does not refresh by itself, since its rows would move while they are being read.
#[component]
fn AsOf(at: Millis, #[prop(into)] is_loading: Signal<bool>, #[prop(into)] on_refresh: Callback<()>) -> impl IntoView {
    view! {
        <div class="actions">
            <p class="note">"As of " <Moment at=Some(at) /> ". Later failures are not listed."</p>
            <Button class="small" unavailable=is_loading on_click=on_refresh>
                "Refresh"
            </Button>
        </div>
    }
}
