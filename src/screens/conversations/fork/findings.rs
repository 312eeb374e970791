//! What the fork's checks say about its attempts.

use leptos::prelude::*;
use model::{cases::ForkChecks, fork::AttemptId};
use parts::cases::{Findings, VerdictBadge};
use widgets::button::Button;

use super::context::{Panel, use_panel};

impl Panel {
    pub fn with_checks<T>(self, read: impl FnOnce(ForkChecks<'_>) -> T) -> T {
        read(ForkChecks {
            checks: &self.checks.read(),
            then: &self.then.read(),
            scores: &self.scores.read(),
            kinds: &self.kinds.read(),
        })
    }
}

/// How many of a side's attempts meet the checks.
#[component]
pub fn SideCount(attempts: Memo<Vec<AttemptId>>) -> impl IntoView {
    let panel = use_panel();
    let tally = Memo::new(move |_| {
        panel.with_checks(|checks| panel.forks.read_attempts(&attempts.read(), |all| checks.tally(all)))
    });
    move || {
        let tally = tally.get()?;
        Some(view! {
            <strong class="check-count" title="Attempts that meet every check">
                {tally.to_string()}
            </strong>
        })
    }
}

#[component]
pub fn AttemptVerdict(attempt: AttemptId) -> impl IntoView {
    let panel = use_panel();
    let verdict = Memo::new(move |_| {
        panel.with_checks(|checks| panel.forks.read_attempt(attempt, |attempt| checks.verdict(attempt))?)
    });
    move || verdict.get().map(|verdict| view! { <VerdictBadge verdict /> })
}

#[component]
pub fn TurnFindings(attempt: AttemptId, index: usize) -> impl IntoView {
    let panel = use_panel();
    let results = Memo::new(move |_| {
        panel.with_checks(|checks| panel.forks.read_attempt(attempt, |attempt| checks.turn_findings(attempt, index)))
    });
    move || results.get().map(|results| view! { <Findings results seen=panel.tools_seen /> })
}

/// Opens the form for a new check, with what the attempt or the original of this `name` suggests.
#[component]
pub fn SuggestChecks(#[prop(into)] name: Signal<String>) -> impl IntoView {
    let offered_from = use_panel().offered_from;
    view! {
        <Button class="small quiet" on_click=move || offered_from.set(Some(name.get_untracked()))>
            "Suggest checks"
        </Button>
    }
}
