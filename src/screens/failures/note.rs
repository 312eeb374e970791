//! Copy incident note. A browser allows a copy only right after the click, so what the note needs is read ahead.

use std::collections::HashMap;

use api::ids::Id;
use leptos::prelude::*;
use model::{
    failures::note::{MOST_NAMED_CUSTOMERS, Note, RateBaseline, deploy_behind},
    reliability::{finding::Comparison, statistics::Totals, view::previous_period},
    route::AgentPage,
};
use state::{
    agent::use_agent, clock::server_now, navigation::use_navigation, queries, query::use_query, session::use_session,
};
use widgets::button::CopyButton;

use crate::report::{Report, use_report};

#[component]
pub fn CopyNote() -> impl IntoView {
    let report = use_report();
    let agent = use_agent();
    let navigation = use_navigation();
    let baseline = use_baseline(report);
    let names = use_names(report);
    let text = move || {
        let causes: Vec<_> = report.causes.read().iter().map(|cause| (cause.clone(), report.new_in(cause))).collect();
        let note = Note {
            agent: &agent.name(),
            view: report.view,
            totals: report.series.data().map(|series| Totals::of(&series.slots).failures),
            baseline: baseline.get(),
            coverage: report.coverage.get(),
            caveat: report.caveat(),
            causes: &causes,
            affected: &report.affected.read_value(),
            names: &names.get(),
            link: &navigation.shareable(&agent.link(AgentPage::Failures, &report.view.pinned())),
        };
        note.markdown()
    };
    view! { <CopyButton label="Copy incident note" text=move || untrack(text) /> }
}

/// `None` while it is not known.
fn use_baseline(report: Report) -> Signal<Option<RateBaseline>> {
    let agent = use_agent();
    let opened_at = server_now();
    // The outer `None` stands for deploys that are not known, and the inner one for no deploy.
    let deploy = Memo::new(move |_| Some(deploy_behind(&report.list().runs, &report.deploys.data()?, opened_at)));
    let compared = use_query(move || {
        let (_, sides) = deploy.get()??;
        Some(queries::reliability::comparison(&agent.id(), sides, report.view.origin))
    });
    let previous = use_query(move || {
        let asked = previous_period(report.view.series(), opened_at);
        deploy.get()?.is_none().then(|| queries::failures::series(&agent.id(), asked))
    });
    Signal::derive(move || match deploy.get()? {
        Some((deploy, sides)) => {
            let [before, after] = compared.data()?.sides.map(|(_, totals)| totals.failures);
            Some(RateBaseline::Deploy(Box::new(Comparison { deploy, sides, before, after })))
        }
        None => Some(RateBaseline::PreviousPeriod(Totals::of(&previous.data()?.slots).failures)),
    })
}

fn use_names(report: Report) -> Signal<HashMap<Id, String>> {
    let session = use_session();
    let follow = |id: Id| {
        let own = id.clone();
        (id, use_query(move || session.allows("participants:read").then(|| queries::agents::customer(&own))))
    };
    let affected = report.affected.read_value();
    let named = affected.customers.iter().take(MOST_NAMED_CUSTOMERS);
    let customers: Vec<_> = named.map(|hit| follow(hit.customer.clone())).collect();
    Signal::derive(move || {
        customers
            .iter()
            .filter_map(|(id, customer)| Some((id.clone(), customer.data()?.display_name.clone()?)))
            .collect()
    })
}
