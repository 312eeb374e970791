//! Verdicts as words with a colour.

use api::order::InOrder;
use leptos::prelude::*;
use model::cases::{Check, CheckResult, Standing, Verdict};
use widgets::status::{Badge, Tone};

use super::ToolWarnings;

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
        Standing::Incomplete | Standing::NoChecks => Tone::Neutral,
        Standing::Improved | Standing::Passes => Tone::Ok,
    };
    view! { <Badge label=standing.label() tone /> }
}

/// Each check with what happened, the unmet ones first. The attempt's own verdict stands above, as a badge.
#[component]
pub fn Findings(
    results: Vec<(Check, CheckResult)>,
    /// The tools that the agent called.
    #[prop(into)]
    seen: Signal<Vec<String>>,
) -> impl IntoView {
    let checks: Vec<Check> = results.iter().map(|(check, _)| check.clone()).collect();
    let lines = results.in_order_of(|(_, finding)| std::cmp::Reverse(finding.verdict));
    let line = |(check, CheckResult { verdict, reason }): (Check, CheckResult)| {
        let (word, tone) = match verdict {
            Verdict::Pass => ("Met", Tone::Ok),
            Verdict::Unknown => ("Not known", Tone::Neutral),
            Verdict::Fail => ("Not met", Tone::Bad),
        };
        let expected = check.to_string();
        let text = if verdict == Verdict::Fail {
            view! {
                <dl>
                    <dt>"Expected"</dt>
                    <dd>
                        <bdi>{expected}</bdi>
                    </dd>
                    <dt>"Happened"</dt>
                    <dd>
                        <bdi>{reason}</bdi>
                    </dd>
                </dl>
            }
            .into_any()
        } else {
            view! {
                <span>
                    <bdi>{expected}</bdi>
                    ". "
                    <bdi class="muted">{reason}</bdi>
                </span>
            }
            .into_any()
        };
        view! {
            <li class=tone.class()>
                <b>{word}</b>
                {text}
            </li>
        }
    };
    (!checks.is_empty()).then(|| {
        view! {
            <ul class="findings">{lines.into_iter().map(line).collect_view()}</ul>
            <ToolWarnings checks seen />
        }
    })
}
