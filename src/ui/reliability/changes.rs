//! Each deploy in the window, with the error rate and duration before and after it.

use std::sync::Arc;

use async_lock::Semaphore;
use leptos::prelude::*;

use super::data::{Reliability, filled};
use crate::{
    api::{
        agents::Deploy,
        reliability::{Interval, Origin, SeriesQuery},
        wire::Millis,
    },
    model::{
        calendar::period,
        format::{count, duration, or_none, percent, signed},
        reliability::{
            deploys::{self, DeployKind, Side},
            statistics::{FEWEST_RUNS_FOR_A_VERDICT, RateChange, Totals},
            view,
        },
        route::{AgentPage, Query},
    },
    ui::{
        agents::scope::AgentScope,
        browser::clock::now,
        load::Load,
        reactive::{indices, keyed, live, remount, when},
        widgets::{
            controls::{button, link},
            status::{Tone, badge, empty, group, note, paragraph, skeleton, verdict_badge},
        },
    },
};

/// Each deploy takes two requests, so they come a few at a time.
const DEPLOYS_AT_ONCE: usize = 8;

pub fn view(page: Reliability) -> AnyView {
    let requests = StoredValue::new(Arc::new(Semaphore::new(2)));
    let listed = move || {
        let (shown, all) = page.shown().zip(page.deploys.get())?;
        Some((deploys::within(&all, shown.series.window), all, shown.asked.origin))
    };
    let list = remount(listed, move |listed| match listed {
        None => when(move || page.deploys.progress.loading.get(), || skeleton(2)),
        Some((found, ..)) if found.is_empty() => {
            empty("No deploys in this window", "Pick a longer window to see earlier ones.")
        }
        Some((found, all, origin)) => {
            let (total, wanted) = (found.len(), RwSignal::new(DEPLOYS_AT_ONCE));
            let row = move |index: u64| {
                found.get(index as usize).map(|deploy| row(page, deploy, &all, origin, requests)).into_any()
            };
            let more = move || {
                group("list-foot", vec![button("Show earlier deploys", "", move || *wanted.write() += DEPLOYS_AT_ONCE)])
            };
            vec![keyed(move || indices(wanted.get().min(total)), row), when(move || wanted.get() < total, more)]
                .into_any()
        }
    });
    view! {
        <section class="panel" aria-labelledby="changes-title">
            <div class="panel-head">
                <h2 id="changes-title">"What changed"</h2>
                {note("Each row compares two periods. That does not prove that the deploy was the cause.")}
            </div>
            {page.deploys.progress.alert("the deploys")}
            {list}
        </section>
    }
    .into_any()
}

fn row(
    page: Reliability,
    deploy: &Deploy,
    all: &[Deploy],
    origin: Origin,
    requests: StoredValue<Arc<Semaphore>>,
) -> AnyView {
    let (agent, at, revision) = (page.agent, deploy.created_at, deploy.target_revision);
    let about = live(move || {
        vec![agent.comment(revision).map(|comment| paragraph("", comment)).into_any(), note(agent.app.moment(at))]
            .into_any()
    });
    let outcome = match (deploys::sides(deploy, all, Millis::MAX), deploys::kind(deploy)) {
        (Some(sides), _) => comparison(page, sides, origin, requests),
        (None, DeployKind::Failed) => {
            let reason = deploy.failure_reason.clone().map(|reason| paragraph("", reason));
            group("wide inline", vec![badge("Never went live", Tone::Warn), reason.into_any()])
        }
        (None, _) => group("wide", vec![note("There are no two periods to compare.")]),
    };
    view! { <div class="deploy"><div><h3>{deploys::title(deploy)}</h3>{about}</div>{outcome}</div> }.into_any()
}

fn comparison(page: Reliability, sides: [Side; 2], origin: Origin, requests: StoredValue<Arc<Semaphore>>) -> AnyView {
    let agent = page.agent;
    // While the later side is still filling, it ends where the charts do and grows with them.
    let so_far = Memo::new(move |_| {
        let ([before, mut after], present) = (sides, page.shown().map_or(now(), |shown| shown.loaded_at));
        after.window.to = after.window.to.min(present.max(after.window.from.saturating_add(1)));
        [before, after]
    });
    let totals = Load::new(agent.session, move |client| {
        let mut sides = so_far.get().map(|side| (side, Totals::default()));
        async move {
            let _permit = requests.get_value().acquire_arc().await;
            for (side, total) in &mut sides {
                let asked = SeriesQuery {
                    revision: Some(side.revision),
                    interval: Interval::Hour,
                    origin,
                    window: side.window,
                };
                *total = Totals::of(&filled(&client, &agent.id(), asked).await?.slots);
            }
            Ok(sides)
        }
    });
    let compared = totals.view("this comparison", 3, move |[(first, before), (second, after)]| {
        group(
            "sides",
            vec![
                side(agent, "Before", *first, before, origin),
                side(agent, "After", *second, after, origin),
                verdict(before, after),
            ],
        )
    });
    group("wide", vec![compared])
}

fn side(agent: AgentScope, name: &str, side: Side, totals: &Totals, origin: Origin) -> AnyView {
    let query =
        view::with_window(Query::default(), side.window).with("revision", side.revision).with("origin", origin.wire());
    let failed = format!("{} of {} failed", count(totals.failures.errors), count(totals.failures.runs));
    let figures = vec![
        paragraph("figure", or_none(totals.failures.rate(), percent)),
        link(failed, "", agent.link(AgentPage::Runs, &query.with("first", "failed"))),
    ];
    let parts = vec![
        note(format!("{name}: revision {}, average {}", side.revision, or_none(totals.average.ms(), duration))),
        group("inline", figures),
        note(period(side.window, agent.app.zone())),
    ];
    group("", parts)
}

fn verdict(before: &Totals, after: &Totals) -> AnyView {
    let change = RateChange::between(before.failures, after.failures);
    let points = |share: f64, decimals: usize| signed(share * 100.0, decimals);
    let (size, detail) = match change.difference {
        Some(change) => (
            Some(paragraph("figure", format!("{} pts", points(change.value, 1)))),
            format!("95% interval {} to {}", points(change.low, 2), points(change.high, 2)),
        ),
        None => (None, format!("It needs {FEWEST_RUNS_FOR_A_VERDICT} runs on each side")),
    };
    group(
        "",
        vec![note("Error rate"), group("inline", vec![size.into_any(), verdict_badge(change.verdict)]), note(detail)],
    )
}
