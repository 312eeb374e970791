//! The sentence that the page opens with, and what the API reports as broken.

use api::health;
use leptos::prelude::*;
use model::{
    failures::view::FailuresView,
    reliability::{
        deploys,
        finding::{Comparison, finding},
        notices,
        statistics::Trend,
    },
    route::AgentPage,
};
use state::{
    agent::use_agent,
    queries,
    query::{Query, use_query},
    settings::use_settings,
};
use widgets::{
    icon::{Icon, Shape},
    status::Skeleton,
};

use crate::{changes::DEPLOYS_AT_ONCE, data::use_reliability};

#[component]
pub fn ChartsFinding() -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let settings = use_settings();
    let (comparisons, lacks_a_deploy) = use_comparisons();
    // It is drawn from the charts on screen, and stays while a refresh brings the next figures.
    let found = Memo::new(move |last: Option<&Option<_>>| {
        let shown = page.shown()?;
        let Some(comparisons) = comparisons.get() else {
            return last.cloned().flatten().filter(|(params, _)| *params == shown.params);
        };
        Some((shown.params.clone(), finding(&shown.series, &comparisons, settings.zone())))
    });
    let answer = move || {
        // A memo is read before those that are made from it, or Leptos can miss its change.
        let (shown, (_, found)) = page.shown().zip(found.get())?;
        let link = |view: FailuresView| agent.link(AgentPage::Failures, &view.pinned());
        let whole = FailuresView::behind(shown.asked, shown.series.window);
        let causes = found.failures.map(|(window, revision)| FailuresView {
            window,
            revision: revision.or(whole.revision),
            ..whole
        });
        let look = if found.verdict == Trend::Higher { "button primary" } else { "button" };
        let of_finding = causes.filter(|causes| *causes != whole).map(link);
        let of_window = (shown.totals.failures.errors > 0).then(|| link(whole));
        let doubt = lacks_a_deploy.get().then_some(" Not every deploy could be read and compared.");
        Some(view! {
            <p class="finding-sentence">{found.sentence} {doubt}</p>
            <div class="actions">
                {of_finding
                    .map(|href| {
                        view! {
                            <a class=look href=href>
                                "See the causes"
                            </a>
                        }
                    })}
                {of_window
                    .map(|href| {
                        view! {
                            <a class="button" href=href>
                                "Causes in this window"
                            </a>
                        }
                    })}
            </div>
        })
    };
    view! { <div class="finding">{answer} {move || found.read().is_none().then(|| view! { <Skeleton lines=1 /> })}</div> }
}

/// The rows of What changed, whose requests this shares. `None` while any is on its way. The second signal says
/// whether a read has failed.
fn use_comparisons() -> (Signal<Option<Vec<Comparison>>>, Signal<bool>) {
    let page = use_reliability();
    let agent = use_agent();
    let row = |index: usize| {
        let asked = Memo::new(move |_| {
            let (shown, all) = page.shown().zip(page.deploys.data())?;
            let deploy = deploys::within(&all, shown.series.window).into_iter().nth(index)?;
            // The charts of one revision say nothing about the deploy of another.
            let is_charted = shown.asked.revision.is_none_or(|revision| revision == deploy.target_revision);
            let sides = deploys::sides(&deploy, &all, shown.loaded_at).filter(|_| is_charted)?;
            Some((deploy, sides, shown.asked.origin))
        });
        let compared = use_query(move || {
            let (_, sides, origin) = asked.get()?;
            Some(queries::reliability::comparison(&agent.id(), sides, origin))
        });
        (asked, compared)
    };
    let rows: Vec<_> = (0..DEPLOYS_AT_ONCE).map(row).collect();
    let reads: Vec<_> = rows.iter().map(|(_, compared)| compared.status).chain([page.deploys.status]).collect();
    let has_failed = Signal::derive(move || reads.iter().any(|read| read.error().is_some()));
    let comparisons = Signal::derive(move || {
        if !page.deploys.status.has_data() && page.deploys.error().is_none() {
            return None;
        }
        let mut comparisons = Vec::new();
        for (asked, compared) in rows.iter().filter(|(_, compared)| compared.error().is_none()) {
            let Some((deploy, sides, origin)) = asked.get() else { continue };
            let answer = compared
                .data()
                .filter(|answer| answer.origin == origin && answer.sides.map(|(side, _)| side) == sides)?;
            let [before, after] = answer.sides.map(|(_, totals)| totals.failures);
            comparisons.push(Comparison { deploy, sides, before, after });
        }
        Some(comparisons)
    });
    (comparisons, has_failed)
}

/// A check that the server lacks, or that the token may not read, shows nothing: the page claims no health.
#[component]
pub fn HealthNotices() -> impl IntoView {
    let agent = use_agent();
    let settings = use_settings();
    let connections = [("model key", health::models as fn(&_) -> _), ("credential", health::credentials)]
        .map(|(noun, read)| (noun, use_query(move || Some(Query::of(read(&agent.id()))))));
    let budgets = use_query(move || Some(Query::of(health::budgets(&agent.id()))));
    move || {
        let mut found = Vec::new();
        for (noun, answer) in connections {
            let answer = answer.data().unwrap_or_default();
            found.extend(answer.items.iter().filter_map(|one| notices::of_connection(noun, one, settings.zone())));
        }
        found.extend(budgets.data().unwrap_or_default().iter().filter_map(notices::of_budget));
        let shown = |notice: notices::Notice| {
            view! {
                <div class="notice warn" role="alert">
                    <Icon shape=Shape::Warning />
                    <div class="notice-text">
                        <strong>{notice.title}</strong>
                        <p>{notice.detail}</p>
                    </div>
                </div>
            }
        };
        found.into_iter().map(shown).collect_view()
    }
}
