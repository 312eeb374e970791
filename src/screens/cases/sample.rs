//! The attempts of one side that went the same way: each turn's writes, its reply, and the checks that it misses.

use leptos::prelude::*;
use model::{
    cases::{Case, Check, CheckedTurn, Deed, Evidence, Sample},
    compare::tools::tool_key,
    format::counted,
};
use parts::cases::{Findings, VerdictBadge};
use platform::text::preview;
use widgets::{
    diff::{Layout, TextDiff, ToolDiff},
    disclosure::Disclosure,
    facts::WholeArguments,
    message_text::MessageText,
    status::{Badge, Tone},
};

/// A turn can have thousands of calls.
const MOST_SHOWN_WRITES: usize = 20;
const LONGEST_QUOTE: usize = 400;

/// `baseline` is what its replies are compared with.
#[component]
pub fn SampleCard(sample: Sample, of: usize, case: Case, baseline: Option<Sample>) -> impl IntoView {
    let turn = |(index, (turn, checks)): (usize, (&CheckedTurn, &[Check]))| {
        let said = index.checked_sub(1).and_then(|before| case.then.get(before));
        let baseline = baseline.as_ref().and_then(|baseline| baseline.evidence().nth(index)).cloned();
        view! {
            {said.map(|said| view! { <ThenTheCustomer text=said.text.clone() /> })}
            <TurnResult turn=turn.clone() checks=checks.to_vec() baseline />
        }
    };
    let outcomes: Vec<&str> = sample.evidence().map(Evidence::label).collect();
    view! {
        <div class="case-sample">
            <div class="inline">
                {case.has_checks().then(|| view! { <VerdictBadge verdict=sample.verdict() /> })}
                <span class="note">
                    {format!("{} of {} · {}", sample.attempts, counted(of, "attempt"), outcomes.join(", then "))}
                </span>
            </div>
            {sample.turns.iter().zip(case.turns()).enumerate().map(turn).collect_view()}
        </div>
    }
}

#[component]
pub fn ThenTheCustomer(text: String) -> impl IntoView {
    view! {
        <p class="answered">
            <span class="muted">"Then the customer"</span>
            <span class="quote" dir="auto">
                {preview(&text, LONGEST_QUOTE)}
            </span>
        </p>
    }
}

#[component]
fn TurnResult(turn: CheckedTurn, checks: Vec<Check>, baseline: Option<Evidence>) -> impl IntoView {
    let CheckedTurn { evidence, findings } = turn;
    let tools = evidence.tools.iter().map(|tool| tool_key(tool)).collect::<Vec<_>>().join(", ");
    let writes =
        evidence.writes().take(MOST_SHOWN_WRITES).cloned().map(|write| view! { <Write write /> }).collect_view();
    let texts = [&evidence.reply, &evidence.recovered].into_iter().filter(|text| !text.is_empty());
    let texts = texts.map(|text| view! { <MessageText text=text.clone() /> }).collect_view();
    let caveats =
        evidence.caveats().into_iter().map(|caveat| view! { <p class="note warn-text">{caveat}</p> }).collect_view();
    let baseline = baseline.filter(|old| !old.reply.is_empty() && !evidence.reply.is_empty());
    view! {
        {writes}
        {caveats}
        {texts}
        {evidence
            .reason
            .clone()
            .map(|why| {
                view! {
                    <p class="muted" dir="auto">
                        {why}
                    </p>
                }
            })}
        {(!tools.is_empty()).then(|| view! { <p class="note">"Tools: " <span class="tool-name">{tools}</span></p> })}
        <Findings results=checks.into_iter().zip(findings).collect() seen=evidence.tools.clone() />
        {baseline.map(|old| view! { <Difference old new=evidence /> })}
    }
}

#[component]
fn Write(write: Deed) -> impl IntoView {
    let arguments = match write.arguments {
        Some(text) => view! { <WholeArguments text /> }.into_any(),
        None => view! { <p class="note">"Its arguments are not known."</p> }.into_any(),
    };
    view! {
        <div class="action" role="group" aria-label=format!("Write: {}", write.tool)>
            <div class="inline">
                <Badge label="Write asked for" tone=Tone::Accent />
                <span class="tool-name">{write.tool.clone()}</span>
            </div>
            {arguments}
        </div>
    }
}

#[component]
fn Difference(old: Evidence, new: Evidence) -> impl IntoView {
    view! {
        <Disclosure summary="Difference from the usual deployed reply">
            <TextDiff
                old_name="Deployed"
                old=old.reply.clone()
                new_name="this reply"
                new=new.reply.clone()
                layout=Layout::Inline
            />
            <ToolDiff
                baseline="Deployed"
                theirs=Some(old.tools.clone())
                ours=new.tools.clone()
                may_lack_some=new.has_gap
            />
        </Disclosure>
    }
}
