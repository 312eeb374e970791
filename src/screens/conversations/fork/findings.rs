//! What the fork's checks say about its attempts.

use leptos::prelude::*;
use model::{
    cases::{CheckResult, ForkChecks, Verdict},
    fork::AttemptId,
};
use parts::cases::{Findings, VerdictBadge};

use super::context::{Panel, use_panel};

impl Panel {
    pub fn with_checks<T>(self, read: impl FnOnce(ForkChecks<'_>) -> T) -> T {
        read(ForkChecks { checks: &self.checks.read(), scores: &self.scores.read() })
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

pub type Found = Memo<Option<Vec<CheckResult>>>;

pub fn use_findings(attempt: AttemptId) -> Found {
    let panel = use_panel();
    Memo::new(move |_| {
        panel.with_checks(|checks| panel.forks.read_attempt(attempt, |attempt| checks.findings(attempt))?)
    })
}

#[component]
pub fn AttemptVerdict(found: Found) -> impl IntoView {
    move || found.read().as_deref().map(|findings| view! { <VerdictBadge verdict=Verdict::of(findings) /> })
}

#[component]
pub fn AttemptFindings(found: Found) -> impl IntoView {
    let checks = use_panel().checks;
    move || {
        let checks = checks.get();
        found.get().map(|findings| view! { <Findings checks findings /> })
    }
}
