//! The line above the agents: how many need attention, and how many are not read yet.

use std::sync::Arc;

use api::{agents::Agent, error::ApiError, paging::Bounded};
use leptos::prelude::*;
use model::reliability::triage::{Concern, summary};
use state::navigation::use_navigation;
use widgets::{fields::Checkbox, status::Alert};

use crate::{
    figures::Figures,
    sorting::{Order, SortBy},
};

#[component]
pub fn Triage(agents: Signal<Arc<Bounded<Arc<Agent>>>>, figures: Figures, order: Memo<Order>) -> impl IntoView {
    let navigation = use_navigation();
    let sentence = move || {
        let mut read = 0;
        let mut in_need = 0;
        for agent in agents.read().iter() {
            let Some(health) = figures.of(&agent.id) else { continue };
            read += 1;
            in_need += usize::from(health.attention(agent).is_some_and(|found| found.concern != Concern::Fell));
        }
        summary(in_need, read, agents.read().len(), agents.read().extent)
    };
    let sort = move |by_attention: bool| {
        let word = if by_attention { "" } else { "name" };
        navigation.replace(&navigation.link_here(|params| params.with("sort", word).without("reverse")));
    };
    let failure = move |error: ApiError| {
        view! { <Alert title="The reading of figures stopped" cause=error.to_string() on_retry=move || figures.try_again() /> }
    };
    view! {
        <div class="panel-head">
            <p class="finding-sentence">{sentence}</p>
            <Checkbox label="Attention first" checked=move || order.read().by == SortBy::Attention on_change=sort />
        </div>
        {move || figures.given_up.get().map(failure)}
    }
}
