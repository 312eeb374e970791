//! The sentence that the page opens with, and what the API reports as broken.

use leptos::prelude::*;
use model::{
    failures::view::FailuresView,
    reliability::{
        deploys,
        finding::{Finding, finding},
        notices::Notice,
        statistics::Trend,
        trouble::Scope,
    },
    route::{AgentPage, Params},
};
use state::{
    agent::use_agent,
    queries,
    query::{QueryStatus, use_query},
    session::use_session,
    settings::use_settings,
};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
    status::Skeleton,
};

use crate::data::use_reliability;

/// Each deploy costs two requests.
const MOST_COMPARED_DEPLOYS: usize = 50;

#[derive(Clone, PartialEq)]
struct Said {
    /// The view whose charts it is about.
    params: Params,
    finding: Finding,
    /// What it could not look at.
    doubts: String,
    can_retry: bool,
}

#[component]
pub fn ChartsFinding() -> impl IntoView {
    let page = use_reliability();
    let agent = use_agent();
    let session = use_session();
    let said = use_finding();
    let answer = move || {
        // A memo is read before those that are made from it, or Leptos can miss its change.
        let (shown, Said { finding, doubts, can_retry, .. }) = page.shown().zip(said.get())?;
        let whole = FailuresView::behind(shown.asked, shown.series.window);
        let causes = finding.failures.map(|(window, revision)| FailuresView {
            window,
            revision: revision.or(whole.revision),
            ..whole
        });
        let causes = causes.or((shown.totals.failures.errors > 0).then_some(whole));
        let href = causes.map(|causes| agent.link(AgentPage::Failures, &causes.pinned()));
        let look = if finding.verdict == Trend::Higher { "button primary" } else { "button" };
        let retry =
            can_retry.then(|| view! { <Button on_click=move || session.cache().retry_failed()>"Try again"</Button> });
        Some(view! {
            <p class="finding-sentence">{finding.sentence} {doubts}</p>
            <div class="actions">
                {retry}
                {href.map(|href| view! { <a class=look href=href>"See the causes"</a> })}
            </div>
        })
    };
    view! { <div class="finding">{answer} {move || said.read().is_none().then(|| view! { <Skeleton lines=1 /> })}</div> }
}

/// It is drawn from the charts on screen, and stays while a refresh brings the next figures.
fn use_finding() -> Memo<Option<Said>> {
    let page = use_reliability();
    let agent = use_agent();
    let session = use_session();
    let settings = use_settings();
    let diagnosis = use_query(move || {
        let shown = page.shown()?;
        Some(queries::reliability::diagnosis(&agent.id(), Scope::charted(shown.asked, shown.end())))
    });
    let charted = move || {
        let (shown, all) = page.shown().zip(page.deploys.data())?;
        Some((deploys::charted(&all, shown.asked, shown.end()), shown.asked.origin))
    };
    let comparisons = use_query(move || {
        let (mut deploys, origin) = charted()?;
        deploys.truncate(MOST_COMPARED_DEPLOYS);
        Some(queries::reliability::comparisons(session.cache(), &agent.id(), deploys, origin))
    });
    Memo::new(move |last: Option<&Option<Said>>| {
        let shown = page.shown()?;
        let has_failed = |read: QueryStatus| read.error().is_some();
        let is_settled = |read: QueryStatus| read.has_data() || has_failed(read);
        let knows_the_deploys = has_failed(page.deploys.status) || is_settled(comparisons.status);
        if !is_settled(diagnosis.status) || !knows_the_deploys {
            return last.cloned().flatten().filter(|last| last.params == shown.params);
        }
        let is_enabled = agent.details.data().is_none_or(|details| details.enabled != Some(false));
        let judged = diagnosis.data().unwrap_or_default();
        let troubles: Vec<_> = judged.troubles.iter().copied().filter(|one| one.applies(is_enabled)).collect();
        let lacks_the_end = has_failed(diagnosis.status) || judged.doubt.is_some();
        let lacks_a_deploy = has_failed(page.deploys.status) || has_failed(comparisons.status);
        let has_too_many = charted().is_some_and(|(deploys, _)| deploys.len() > MOST_COMPARED_DEPLOYS);
        let doubts = [
            (lacks_the_end, " The latest runs could not be checked, so trouble may have begun since."),
            (lacks_a_deploy, " Not every deploy could be read and compared."),
            (has_too_many, " Only the latest deploys were compared. Pick a shorter window for the others."),
        ];
        Some(Said {
            params: shown.params.clone(),
            finding: finding(&shown.series, &troubles, &comparisons.data().unwrap_or_default(), settings.zone()),
            doubts: doubts.into_iter().filter(|(applies, _)| *applies).map(|(_, doubt)| doubt).collect(),
            can_retry: lacks_a_deploy || has_failed(diagnosis.status),
        })
    })
}

/// A check that the server lacks, or that the token may not read, shows nothing: the page claims no health.
#[component]
pub fn HealthNotices() -> impl IntoView {
    let upkeep = use_reliability().upkeep;
    let settings = use_settings();
    // An alert that is built anew is read out again, so an unchanged one has to stay through a refresh.
    let notices = Memo::new(move |_| upkeep.data().unwrap_or_default().notices(settings.zone()));
    let shown = |notice: Notice| {
        view! {
            <div class="notice warn" role="alert">
                <Icon shape=Shape::Warning />
                <div class="notice-text">
                    <strong>{notice.title} ". "</strong>
                    {notice.detail}
                </div>
            </div>
        }
    };
    move || notices.get().into_iter().map(shown).collect_view()
}
