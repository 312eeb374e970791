//! The answer for one list: a sentence, and then the causes, the runs of one, and the customers.

use std::sync::Arc;

use leptos::{context::Provider, prelude::*};
use model::{
    calendar::period,
    failures::causes::{absence, headline},
    route::AgentPage,
};
use state::{agent::use_agent, queries::failures::FailedRuns, session::use_session, settings::use_settings};
use widgets::status::{Empty, Notice, Skeleton, Tone};

use crate::{causes::Causes, customers::Customers, note::CopyNote, report::Report};

#[component]
pub fn Summary(failed: Arc<FailedRuns>) -> impl IntoView {
    let agent = use_agent();
    let session = use_session();
    let settings = use_settings();
    let report = Report::new(failed);
    let caveat = move || report.caveat().map(|text| view! { <Notice text tone=Tone::Warn /> });
    let all_runs = agent.link(AgentPage::Runs, &report.view.pinned().without("kind").with("first", "failed"));
    let scope = view! {
        <p class="note">
            {move || period(report.view.window, settings.zone())} " · " <a href=all_runs>"All runs of this window"</a>
        </p>
    };
    if report.listed() == 0 {
        let empty = move || {
            let (title, advice) = absence(report.view.kind, report.series.data().as_deref());
            view! { <Empty title advice /> }
        };
        return view! {
            {scope}
            {caveat}
            <div class="panel">
                <Show when=move || !report.series.is_loading() fallback=|| view! { <Skeleton lines=2 /> }>
                    {empty}
                </Show>
            </div>
        }
        .into_any();
    }

    Effect::new(move || {
        if session.allows("traces:read") {
            untrack(|| report.reader.read_sample());
        }
    });
    let sentence =
        move || headline(report.view.kind, report.coverage.get(), &report.affected.read_value(), &report.causes.read());
    view! {
        <Provider value=report>
            <div class="finding">
                <div>
                    <p class="finding-sentence">{sentence}</p>
                    {scope}
                </div>
                <CopyNote />
            </div>
            {caveat}
            <Causes />
            <Customers />
        </Provider>
    }
    .into_any()
}
