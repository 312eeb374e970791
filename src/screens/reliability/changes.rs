//! Each deploy in the window, with the error rate and duration before and after it.

use std::sync::Arc;

use api::{agents::Deploy, reliability::Origin, wire::Millis};
use leptos::prelude::*;
use model::{
    calendar::period,
    failures::view::{FailuresView, Kind},
    format::{count, duration, or_none, percent, signed},
    reliability::{
        deploys::{self, DeployKind, Period},
        statistics::{FEWEST_RUNS_FOR_A_VERDICT, RateChange, Totals, Trend},
        view,
    },
    route::{AgentPage, Params},
};
use parts::{
    behaviour::BehaviourChange,
    loaded::{LoadFailure, Pending},
    moment::Moment,
};
use state::{
    agent::use_agent,
    clock::server_now,
    navigation::use_navigation,
    queries::{self, reliability::Compared},
    query::use_query,
    settings::use_settings,
};
use widgets::{
    button::Button,
    disclosure::Disclosure,
    status::{Badge, Empty, Skeleton, Tone, TrendBadge},
};

use crate::{
    data::use_reliability,
    deploy_actions::{DiffLink, RollBack},
};

/// Each deploy takes two requests, so they come a few at a time.
const DEPLOYS_AT_ONCE: usize = 8;

#[component]
pub fn WhatChanged() -> impl IntoView {
    let page = use_reliability();
    let in_window = Memo::new(move |_| Some(deploys::within(&page.deploys.data()?, page.shown()?.series.window)));
    let earlier_shown = RwSignal::from(use_navigation().remembered::<ArcRwSignal<usize>>("earlier deploys"));
    let wanted = move || DEPLOYS_AT_ONCE + earlier_shown.get();
    let listed = move || in_window.get().into_iter().flatten().take(wanted());
    view! {
        <section class="panel" aria-labelledby="changes-title">
            <div class="panel-head">
                <h2 id="changes-title">"What changed"</h2>
            </div>
            <Pending query=page.deploys what="the deploys" lines=2 />
            <Show when=move || in_window.read().as_ref().is_some_and(Vec::is_empty)>
                <Empty title="No deploys in this window" advice="Pick a longer window to see earlier ones." />
            </Show>
            <For each=listed key=|deploy| (deploy.created_at, deploys::title(deploy)) let:deploy>
                <DeployRow deploy />
            </For>
            <Show when=move || in_window.read().as_ref().is_some_and(|all| wanted() < all.len())>
                <div class="list-foot">
                    <Button on_click=move || *earlier_shown.write() += DEPLOYS_AT_ONCE>"Show earlier deploys"</Button>
                </div>
            </Show>
            <div class="method">
                <Disclosure summary="How deploys are compared">
                    <p class="note">
                        "Each row compares the error rate before a deploy with the rate after it. It reads Higher or \
                         Lower only if the whole 95% interval of the change lies on that side of zero. Something else \
                         may have changed at the same time, so this does not prove that the deploy was the cause."
                    </p>
                    <p class="note">
                        "It also compares the share of runs with each write, with a hand-off and with a tool error, up \
                         to two minutes ago. Several comparisons give chance more room, so each must be clearer before \
                         it reads Higher or Lower. An action that is rare can double without showing."
                    </p>
                </Disclosure>
            </div>
        </section>
    }
}

#[component]
fn DeployRow(deploy: Deploy) -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let title = deploys::title(&deploy);
    let at = deploy.created_at;
    let revision = deploy.target_revision;
    let previous = deploy.previous_revision;
    let connectors = deploy.failed_connectors().sentence();
    // It is not known whether a revision goes live when one of its connectors fails.
    let failure = if connectors.is_some() { "Failed" } else { "Never went live" };
    let outcome = match (deploys::sides(&deploy, &[], Millis::MAX), deploys::kind(&deploy)) {
        (Some(_), _) => {
            // While the later side is still filling, it ends where the charts do and grows with them.
            let sides = Memo::new(move |_| {
                let present = page
                    .shown()
                    .map_or(server_now(), |shown| if page.ends_now() { shown.end() } else { shown.loaded_at });
                deploys::sides(&deploy, &page.deploys.data()?, present)
            });
            view! {
                <div class="wide">
                    <Comparison sides />
                </div>
            }
            .into_any()
        }
        (None, DeployKind::Failed) => view! {
            <div class="wide inline">
                <Badge label=failure tone=Tone::Warn />
                {deploy.failure_reason.map(|reason| view! { <p dir="auto">{reason}</p> })}
            </div>
        }
        .into_any(),
        (None, _) => view! {
            <div class="wide">
                <p class="note">"There are no two periods to compare."</p>
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="deploy">
            <div>
                <h3>{title}</h3>
                {move || agent.comment(revision).map(|comment| view! { <p dir="auto">{comment}</p> })}
                <p class="note">
                    <Moment at=Some(at) />
                </p>
                {connectors.map(|text| view! { <p class="note warn-text">{text}</p> })}
                <DiffLink previous revision />
            </div>
            {outcome}
        </div>
    }
}

#[component]
fn Comparison(sides: Memo<Option<[Period; 2]>>) -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let origin = Memo::new(move |_| page.shown().map_or(Origin::Production, |shown| shown.asked.origin));
    let compared = use_query(move || Some(queries::reliability::comparison(&agent.id(), sides.get()?, origin.get())));
    // The later side grows each minute, and its last figures stay until the next have come.
    let shown = Memo::new(move |last: Option<&Option<_>>| {
        let is_same_origin = |last: &Arc<Compared>| last.origin == origin.get();
        compared.data().or_else(|| last.cloned().flatten().filter(is_same_origin))
    });
    let figures = move || {
        let compared = shown.get()?;
        let origin = compared.origin;
        let [(first, before), (second, after)] = compared.sides;
        Some(view! {
            <div class="sides">
                <OneSide name="Before" side=first totals=before origin />
                <OneSide name="After" side=second totals=after origin />
                <RateVerdict change=RateChange::between(before.failures, after.failures) />
            </div>
        })
    };
    let worsened = Memo::new(move |_| {
        let [(first, before), (second, after)] = shown.get()?.sides;
        let is_higher = RateChange::between(before.failures, after.failures).verdict == Trend::Higher;
        is_higher.then_some((first.revision, second.revision))
    });
    let now = move || page.shown().map_or(server_now(), |shown| shown.loaded_at);
    let behaviour = move || {
        let origin = origin.get();
        untrack(|| view! { <BehaviourChange sides origin now /> })
    };
    view! {
        <LoadFailure query=compared what="this comparison" />
        <Show when=move || shown.read().is_none() && compared.is_loading()>
            <Skeleton lines=3 />
        </Show>
        {figures}
        {behaviour}
        {move || worsened.get().map(|(previous, revision)| view! { <RollBack previous revision /> })}
    }
}

#[component]
fn OneSide(name: &'static str, side: Period, totals: Totals, origin: Origin) -> impl IntoView {
    let settings = use_settings();
    let query =
        view::with_window(Params::default(), side.window).with("revision", side.revision).with("origin", origin.wire());
    let failures = FailuresView { kind: Kind::Runs, window: side.window, revision: Some(side.revision), origin };
    let href = match totals.failures.errors {
        0 => use_agent().link(AgentPage::Runs, &query),
        _ => use_agent().link(AgentPage::Failures, &failures.pinned()),
    };
    let failed = format!("{} of {} runs failed", count(totals.failures.errors), count(totals.failures.runs));
    view! {
        <div>
            <p class="note">
                {format!("{name}: revision {}, average run {}", side.revision, or_none(totals.average.ms(), duration))}
            </p>
            <div class="inline">
                <p class="figure">{or_none(totals.failures.rate(), percent)}</p>
                <a href=href>{failed}</a>
            </div>
            <p class="note">{move || period(side.window, settings.zone())}</p>
        </div>
    }
}

#[component]
fn RateVerdict(change: RateChange) -> impl IntoView {
    let points = |share: f64, decimals: usize| signed(share * 100.0, decimals);
    let interval = change
        .difference
        .map(|size| format!("95% interval: {} to {} points", points(size.low, 2), points(size.high, 2)));
    let detail = interval.is_none().then(|| format!("It needs {FEWEST_RUNS_FOR_A_VERDICT} runs on each side"));
    view! {
        <div title=interval>
            <p class="note">"Change in error rate"</p>
            <div class="inline">
                {change
                    .difference
                    .map(|size| view! { <p class="figure">{format!("{} points", points(size.value, 1))}</p> })}
                <TrendBadge verdict=change.verdict />
            </div>
            <p class="note">{detail}</p>
        </div>
    }
}
