//! The turns that may be wrong without an error, in an order that saves reading.
#![cfg(target_arch = "wasm32")]

mod actions;
mod bar;
mod cards;
mod chart;
mod guards;
mod item;
mod keys;
mod list;
mod page;
mod queue;
mod reviewed;
mod source;
mod turn;

use leptos::prelude::*;
use parts::{
    filters::{RefusedView, RevisionFilter},
    on_demand::Module,
    window::{WindowControl, ends_of},
};
use state::agent::use_agent;

pub use crate::guards::{GoodTurns, GuardButton};
use crate::{
    actions::{ActionTable, Headline},
    cards::Cards,
    chart::ConversationChart,
    list::QueuePanel,
    page::ReviewPage,
};

/// `guarding` holds [`GuardButton`].
#[component]
pub fn ReviewScreen(guarding: &'static Module<GoodTurns>) -> impl IntoView {
    use_agent().set_title(|| "Review".into());
    let page = ReviewPage::new(guarding);
    provide_context(page);
    view! {
        <div class="page review">
            <div class="filter-bar">
                <WindowControl ends=move || ends_of(page.scope.get().ok().map(|scope| scope.window)) />
                <RevisionFilter />
            </div>
            {move || page.scope.get().err().map(|cause| view! { <RefusedView cause /> })}
            <Show when=move || page.scope.read().is_ok()>
                <Headline />
                <div class="review-overview">
                    <ActionTable />
                    <ConversationChart />
                </div>
                <Cards />
                <QueuePanel />
            </Show>
        </div>
    }
}
