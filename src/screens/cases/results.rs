//! What a case's run gave: its replies, how they differ, and the checks that they miss.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    cases::{Case, CaseResult, Check, Sample},
    compare::tools::tool_key,
    fork::Side,
};
use parts::cases::{Findings, StandingBadge, VerdictBadge};
use widgets::{
    diff::{Layout, TextDiff, ToolDiff},
    disclosure::Disclosure,
    message_text::{MessageText, PlainText},
    status::{Notice, Tone},
};

use crate::screen::use_screen;

#[component]
pub fn OpenedResult(case: Arc<Case>) -> impl IntoView {
    let runner = use_screen().cases.runner;
    let note = case.note.clone().map(|text| view! { <div class="muted"><PlainText text /></div> });
    let checks = case.expect.clone();
    let result = Memo::new(move |_| {
        let run = runner.run.get();
        run.result_of(&case).map(|result| (result.clone(), run.is_working_on(result)))
    });
    view! {
        {note}
        {move || match result.get() {
            Some((result, is_running)) => view! { <Results result is_running /> }.into_any(),
            None => view! { <NotRun checks=checks.clone() /> }.into_any(),
        }}
    }
}

#[component]
fn NotRun(checks: Vec<Check>) -> impl IntoView {
    view! {
        <ul class="check-list" aria-label="Checks">
            {checks
                .iter()
                .map(|check| {
                    view! {
                        <li>
                            <bdi>{check.to_string()}</bdi>
                        </li>
                    }
                })
                .collect_view()}
        </ul>
        <p class="muted">"This case has not been run since it was saved or last edited."</p>
    }
}

#[component]
fn Results(result: CaseResult, is_running: bool) -> impl IntoView {
    let sent = result.samples.iter().map(|sample| sample.evidence.sent.clone()).find(|sent| !sent.is_empty());
    // Every other reply is compared with the one that the deployed revision gave most often.
    let usual = result.samples_of(Side::Deployed).into_iter().find(|sample| !sample.evidence.reply.is_empty()).cloned();
    let side = |side: Side| {
        let card = |sample: &Sample| {
            let baseline = usual.clone().filter(|usual| usual != sample);
            view! { <SampleCard sample=sample.clone() of=result.attempts_each checks=result.case.expect.clone() baseline /> }
        };
        view! {
            <section class="stack" aria-label=side.label()>
                <h3>{format!("{} {}", side.label(), result.tally(side))}</h3>
                {result.samples_of(side).into_iter().map(card).collect_view()}
            </section>
        }
    };
    view! {
        <div class="inline">
            {(!is_running).then(|| view! { <StandingBadge standing=result.standing() /> })}
            <span>{result.counts()}</span>
        </div>
        {result.unplayable.clone().map(|text| view! { <Notice tone=Tone::Warn text /> })}
        {result
            .lacks_replies
            .then(|| {
                view! {
                    <Notice text="Some replies did not fit into storage, and were lost in the reload. Their verdicts were kept." />
                }
            })}
        {sent
            .map(|sent| {
                view! {
                    <div>
                        <p class="note">"Customer message"</p>
                        <PlainText text=sent />
                    </div>
                }
            })}
        <div class="case-sides">{result.sides().iter().copied().map(side).collect_view()}</div>
    }
}

#[component]
fn SampleCard(sample: Sample, of: usize, checks: Vec<Check>, baseline: Option<Sample>) -> impl IntoView {
    let verdict = sample.verdict();
    let Sample { attempts, evidence, findings, .. } = sample;
    let tools = evidence.tools.iter().map(|tool| tool_key(tool)).collect::<Vec<_>>().join(", ");
    let texts = [&evidence.reply, &evidence.recovered].into_iter().filter(|text| !text.is_empty());
    let texts = texts.map(|text| view! { <MessageText text=text.clone() /> }).collect_view();
    let difference = baseline.filter(|_| !evidence.reply.is_empty()).map(|baseline| {
        let old = baseline.evidence;
        let new = evidence.clone();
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
    });
    view! {
        <div class="case-sample">
            <div class="inline">
                <VerdictBadge verdict />
                <span class="note">{format!("{attempts} of {of} · {}", evidence.label())}</span>
            </div>
            {texts}
            {evidence
                .reason
                .as_deref()
                .map(|why| {
                    view! {
                        <p class="muted" dir="auto">
                            {why.to_owned()}
                        </p>
                    }
                })}
            {(!tools.is_empty())
                .then(|| view! { <p class="note">"Tools: " <span class="tool-name">{tools}</span></p> })}
            {evidence
                .caveats()
                .into_iter()
                .map(|caveat| view! { <p class="note warn-text">{caveat}</p> })
                .collect_view()}
            <Findings checks findings />
            {difference}
        </div>
    }
}
