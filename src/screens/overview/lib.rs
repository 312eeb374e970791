//! All agents with their health, searchable and sortable.
#![cfg(target_arch = "wasm32")]

mod figures;
mod row;
mod sorting;
mod triage;

use by_address::ByAddress;
use leptos::prelude::*;
use parts::{
    filters::SearchFilter,
    loaded::{PageLimit, Pending},
};
use platform::{frame::is_framed, page::set_title};
use state::{config::use_config, navigation::use_navigation, queries, query::use_query};
use widgets::{
    button::Button,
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
    let params = use_navigation().page_query();
    let order = Memo::new(move |_| Order::of(&params.read()));
    let listed = use_query(|| Some(queries::agents::all()));
    let figures = Figures::new(listed, Memo::new(move |_| order.read().by != SortBy::Name));
    let roll = Memo::new(move |_| figures.roll());
    set_title(move || match roll.read().in_need {
        0 => "Agents".into(),
        in_need => format!("({in_need}) Agents"),
    });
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
                    <Show when=move || !figures.agents.read().is_empty() fallback=none>
                        <Triage figures roll order />
                        <AgentTable figures order />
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
fn AgentTable(figures: Figures, order: Memo<Order>) -> impl IntoView {
    let navigation = use_navigation();
    let rows = Memo::new(move |_| order.read().apply(&figures.agents.read(), figures));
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
            <Empty title="No agents match" advice="The search looked in their names, ids and descriptions.">
                <Button on_click=move || navigation.set_param("q", "")>"Show all agents"</Button>
            </Empty>
        </Show>
    }
}
