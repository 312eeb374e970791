//! Verdicts as words with a colour.

use api::order::InOrder;
use leptos::prelude::*;
use model::cases::{Check, CheckResult, Standing, Verdict};
use widgets::status::{Badge, Tone};

#[component]
pub fn VerdictBadge(verdict: Verdict) -> impl IntoView {
    let tone = match verdict {
        Verdict::Pass => Tone::Ok,
        Verdict::Unknown => Tone::Neutral,
        Verdict::Fail => Tone::Bad,
    };
    view! { <Badge label=verdict.label() tone /> }
}

#[component]
pub fn StandingBadge(standing: Standing) -> impl IntoView {
    let tone = match standing {
        Standing::Regressed => Tone::Severe,
        Standing::Fails => Tone::Bad,
        Standing::Flaky => Tone::Warn,
        Standing::Incomplete => Tone::Neutral,
        Standing::Improved | Standing::Passes => Tone::Ok,
    };
    view! { <Badge label=standing.label() tone /> }
}

/// Each check with its reason, the unmet ones first. The attempt's own verdict stands above, as a badge.
#[component]
pub fn Findings(checks: Vec<Check>, findings: Vec<CheckResult>) -> impl IntoView {
    let lines = checks.into_iter().zip(findings).in_order_of(|(_, finding)| std::cmp::Reverse(finding.verdict));
    let line = |(check, finding): (Check, CheckResult)| {
        let (word, tone) = match finding.verdict {
            Verdict::Pass => ("Met", Tone::Ok),
            Verdict::Unknown => ("Not known", Tone::Neutral),
            Verdict::Fail => ("Not met", Tone::Bad),
        };
        view! {
            <li class=tone.class()>
                <b>{word}</b>
                <span>
                    <bdi>{check.to_string()}</bdi>
                    ". "
                    <bdi class="muted">{finding.reason}</bdi>
                </span>
            </li>
        }
    };
    view! { <ul class="findings">{lines.into_iter().map(line).collect_view()}</ul> }
}
