//! The deployed revision's runs against the period before. It only ever shows: a rollback takes the operator's click.

use api::{agents::Deploy, reliability::Origin};
use leptos::prelude::*;
use model::{
    authoring::{
        access::Action,
        history,
        watch::{self, DeployVerdict},
    },
    format::{count, duration, or_none, percent, signed},
    reliability::{
        deploys::Period,
        statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures, Totals},
        view::with_window,
    },
    route::{AgentPage, Params},
};
use parts::{
    behaviour::BehaviourChange,
    loaded::{LoadFailure, Pending},
    moment::Moment,
};
use platform::task::{Latest, pause};
use state::{
    agent::use_agent,
    clock::server_now,
    drafts::use_access,
    queries,
    query::{QueryResult, use_query},
};
use widgets::{
    button::Button,
    status::{Badge, Skeleton, TrendBadge},
};

use crate::screen::use_page;

/// How often to look for a colleague's deploy, which ends this watch.
const DEPLOYS_REFRESH_SECONDS: u32 = 30;

#[component]
pub fn WatchPanel() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    keep_fresh(agent.details, || DEPLOYS_REFRESH_SECONDS);
    keep_fresh(page.deploys, || DEPLOYS_REFRESH_SECONDS);
    let watched = Memo::new(move |_| {
        let deploys = page.deploys.data()?;
        let deploy = history::latest_deploy(&deploys, agent.deployed_revision()?)?;
        Some((deploy.clone(), watch::before(deploy, &deploys)?))
    });
    let content = move || match watched.get() {
        Some((deploy, before)) => view! { <Figures deploy before /> }.into_any(),
        None if page.deploys.is_loading() || agent.details.is_loading() => view! { <Skeleton lines=2 /> }.into_any(),
        None => {
            view! { <p class="muted">"No deploy of the current revision is known, so there is nothing to compare."</p> }
                .into_any()
        }
    };
    view! {
        <section class="panel" aria-labelledby="watch-title">
            <div class="panel-head">
                <h2 id="watch-title">"Since the last deploy"</h2>
                <RollBack />
            </div>
            <div class="panel-body stack">{content}</div>
        </section>
    }
}

fn keep_fresh<T: Send + Sync + 'static>(query: QueryResult<T>, seconds: impl Fn() -> u32 + 'static) {
    Latest::default().run(async move {
        loop {
            pause(seconds() * 1_000).await;
            // A slow answer gets its time, and a refusal waits for Try again.
            let must_wait = untrack(|| query.is_loading() || query.error().is_some_and(|error| error.is_refusal()));
            if !must_wait && !document().hidden() {
                query.refresh();
            }
        }
    });
}

#[component]
fn RollBack() -> impl IntoView {
    let page = use_page();
    let agent = use_agent();
    let access = use_access();
    let target = Memo::new(move |_| history::rollback_target(&page.deploys.data()?, agent.deployed_revision()?));
    let note = move || match (access.why_off(Action::Deploy), target.get()) {
        (Some(why), _) => Some(why),
        (None, Some(target)) => Some(format!("A rollback goes to revision {target}.")),
        (None, None) => page.deploys.data().map(|_| "No earlier revision is known to go back to.".into()),
    };
    let unavailable = Signal::derive(move || target.get().is_none() || !access.allows(Action::Deploy));
    view! {
        <div class="actions">
            <span class="note">{note}</span>
            <Button unavailable on_click=move || page.open_rollback_dialog(target.get_untracked())>
                "Roll back"
            </Button>
        </div>
    }
}

#[component]
fn Figures(deploy: Deploy, before: Period) -> impl IntoView {
    let agent = use_agent();
    let deploy = StoredValue::new(deploy);
    let earlier = use_query(move || Some(queries::authoring::runs_before(&agent.id(), before)));
    let since = use_query(move || Some(queries::authoring::runs_since(&agent.id(), &deploy.read_value())));
    keep_fresh(since, move || watch::refresh_seconds(&deploy.read_value(), server_now()));
    let counts = Memo::new(move |_| Some([*earlier.data()?, *since.data()?]));
    let totals = move |side: usize| {
        Signal::derive(move || counts.get().and_then(|counts| counts.get(side).copied()).unwrap_or_default())
    };
    let after = watch::since(&deploy.read_value(), i64::MAX);
    let verdict =
        Memo::new(move |_| counts.get().map(|[before, after]| DeployVerdict::of(before.failures, after.failures)));
    // It moves on with each answer.
    let now = Signal::derive(move || {
        since.data();
        server_now()
    });
    view! {
        <LoadFailure query=earlier what="the runs before the deploy" />
        <Pending query=since what="the latest runs" lines=2 />
        <Show when=move || counts.get().is_some()>
            <div class="watch">
                <div>
                    <p class="note">"Error rate"</p>
                    {move || verdict.get().map(|watch| view! { <Outcome watch before=totals(0).get().failures /> })}
                </div>
                <PeriodFigures name="Before" side=before totals=totals(0) />
                <PeriodFigures name="After" side=after totals=totals(1) />
            </div>
            <BehaviourChange sides=Some([before, after]) origin=Origin::Production now />
        </Show>
        <p class="note">
            "Deployed " <Moment at=Some(after.window.from) />
            ". Production runs, up to a week on each side, refreshed while you watch. \
             Two periods do not prove a cause, \
             and an early verdict can still change. Retake never rolls back by itself."
        </p>
    }
}

#[component]
fn PeriodFigures(name: &'static str, side: Period, totals: Signal<Totals>) -> impl IntoView {
    let failures = Signal::derive(move || totals.get().failures);
    let average = move || Some(format!("The average run took {}", duration(totals.get().average.ms()?)));
    let query = with_window(Params::default(), side.window).with("revision", side.revision).with("first", "failed");
    view! {
        <div>
            <p class="note">{format!("{name}: revision {}", side.revision)}</p>
            <p class="figure">{move || or_none(failures.get().rate(), percent)}</p>
            <a class="note" href=use_agent().link(AgentPage::Runs, &query)>
                {move || format!("{} of {} failed", count(failures.get().errors), count(failures.get().runs))}
            </a>
            <p class="note">{average}</p>
        </div>
    }
}

#[component]
fn Outcome(watch: DeployVerdict, before: Failures) -> impl IntoView {
    let DeployVerdict::Judged(verdict, change) = watch else {
        let outlook = if before.runs < FEWEST_RUNS_FOR_A_VERDICT { ", so none will come for this deploy" } else { "" };
        return view! {
            <p class="figure">
                <Badge label=watch.label() />
            </p>
            <p class="note">{format!("A verdict needs {FEWEST_RUNS_FOR_A_VERDICT} runs on each side{outlook}")}</p>
        }
        .into_any();
    };
    let points = |share: f64, decimals: usize| signed(share * 100.0, decimals);
    view! {
        <div class="inline">
            <p class="figure">{format!("{} pts", points(change.value, 1))}</p>
            <TrendBadge verdict />
        </div>
        <p class="note">{format!("95% interval {} to {}", points(change.low, 2), points(change.high, 2))}</p>
    }
    .into_any()
}
