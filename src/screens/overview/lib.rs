//! All agents with their health, searchable and sortable.
#![cfg(target_arch = "wasm32")]

mod figures;
mod row;
mod sorting;
mod triage;

use std::sync::Arc;

use api::{agents::Agent, paging::Bounded};
use by_address::ByAddress;
use leptos::prelude::*;
use parts::{
    filters::SearchFilter,
    loaded::{PageLimit, Pending},
};
use platform::{frame::is_framed, page::set_title};
use state::{config::use_config, navigation::use_navigation, queries, query::use_query};
use widgets::{
    status::{Badge, Empty, Tone},
    table::{Header, Table},
    windowed::Windowed,
};

use crate::{
    figures::Figures,
    row::{AGENT, AgentRow, CHANGE, RATE, RUNS, WEEK},
    sorting::{Order, SortBy, SortingHeader},
    triage::Triage,
};

#[component]
pub fn OverviewScreen() -> impl IntoView {
    set_title(|| "Agents".into());
    let listed = use_query(|| Some(queries::agents::all()));
    let agents = Signal::derive(move || listed.data().unwrap_or_default());
    let none = || view! { <Empty title="This workspace has no agents" advice="Create one in the Fruxon console." /> };
    view! {
        <div class="page">
            <div class="page-head">
                <div class="inline">
                    <h1>"Agents"</h1>
                    {(is_framed() && use_config().demo)
                        .then(|| view! { <Badge label="Scripted demo" tone=Tone::Warn /> })}
                </div>
                <SearchFilter label="Search agents" />
            </div>
            <PageLimit list=listed what="agents" />
            <div class="panel">
                <Pending query=listed what="the agents" lines=6 />
                <Show when=move || listed.status.has_data()>
                    <Show when=move || !agents.read().is_empty() fallback=none>
                        <AgentTable agents />
                    </Show>
                </Show>
            </div>
            <p class="note">
                "Production runs of today and the six days before, in UTC. \
                 The change is in error rate, against the seven days before."
            </p>
        </div>
    }
}

#[component]
fn AgentTable(agents: Signal<Arc<Bounded<Arc<Agent>>>>) -> impl IntoView {
    let navigation = use_navigation();
    let params = navigation.page_query();
    let order = Memo::new(move |_| Order::of(&params.read()));
    let figures = Figures::new(agents, Memo::new(move |_| order.read().by != SortBy::Name));
    let rows = Memo::new(move |_| order.read().apply(&agents.read(), figures));
    let headers = move || {
        view! {
            <SortingHeader column=AGENT by=SortBy::Name order />
            <Header column=WEEK />
            <SortingHeader column=RUNS by=SortBy::Runs order />
            <SortingHeader column=RATE by=SortBy::Rate order />
            <SortingHeader column=CHANGE by=SortBy::Change order />
        }
    };
    view! {
        <Triage agents figures order />
        <Table label="Agents" headers>
            <Windowed
                tag="tbody"
                rows
                key=|agent| ByAddress(agent.clone())
                heights=navigation.remembered("agents")
                let:agent
            >
                <AgentRow agent figures />
            </Windowed>
        </Table>
        <Show when=move || rows.read().is_empty()>
            <Empty title="No agents match" advice="Try another search." />
        </Show>
    }
}
