//! One case, opened: its replies, how they differ, and the checks that they miss.

use std::sync::Arc;

use api::excerpt::excerpt;
use api::ids::Id;
use leptos::prelude::*;
use model::{
    cases::{Case, CaseResult, Check, Sample},
    compare::tools::tool_key,
    fork::Side,
    route::{AgentPage, Params},
};
use parts::cases::{Findings, StandingBadge, VerdictBadge};
use state::{agent::use_agent, navigation::use_navigation};
use widgets::{
    button::Button,
    dialog::Dialog,
    diff::{Layout, TextDiff, ToolDiff},
    disclosure::Disclosure,
    message_text::{MessageText, PlainText},
    status::{Notice, Tone},
};

use crate::{open_fork::OpenAsFork, screen::use_screen};

/// The case that the link's `case` names.
#[component]
pub fn OpenCase() -> impl IntoView {
    let screen = use_screen();
    let navigation = use_navigation();
    let query = navigation.page_query();
    let wanted = Memo::new(move |_| query.read().get("case").map(Id::from));
    let case = Memo::new(move |_| screen.cases.library.get(&wanted.get()?));
    let close = Callback::new(move |()| navigation.replace(&navigation.link_here(|query| query.without("case"))));
    move || match (wanted.get(), case.get()) {
        (_, Some(case)) => view! { <Detail case on_close=close /> }.into_any(),
        (Some(id), None) => {
            let text = format!("This browser has no case “{}”. Import the file that has it.", excerpt(id.as_str()));
            view! { <Notice tone=Tone::Warn text /> }.into_any()
        }
        (None, None) => ().into_any(),
    }
}

#[component]
fn Detail(case: Arc<Case>, on_close: Callback<()>) -> impl IntoView {
    let screen = use_screen();
    let agent = use_agent();
    let link = agent.link(AgentPage::Topic(case.topic.clone()), &Params::default().with("message", case.message));
    let title = case.name.clone();
    let note = case.note.clone();
    let case = StoredValue::new(case);
    let result = Memo::new(move |_| {
        let run = screen.cases.runner.run.get();
        run.result_of(&case.read_value()).map(|result| (result.clone(), run.is_working_on(result)))
    });
    let edit = move || {
        screen.editing.set(Some(case.get_value()));
        on_close.run(());
    };
    view! {
        <Dialog title class="case-detail" on_close>
            <div class="inline">
                <Button class="small" on_click=on_close>
                    "Close"
                </Button>
                <Button class="small" on_click=edit>
                    "Edit"
                </Button>
                <OpenAsFork class="small" case=case.get_value() />
                <a class="button small" href=link>
                    "Open conversation"
                </a>
            </div>
            {note
                .map(|text| {
                    view! {
                        <div class="muted">
                            <PlainText text />
                        </div>
                    }
                })}
            {move || match result.get() {
                Some((result, is_running)) => view! { <Results result is_running /> }.into_any(),
                None => view! { <NotRun checks=case.read_value().expect.clone() /> }.into_any(),
            }}
        </Dialog>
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
        <p class="muted">"This case has not run as it now is."</p>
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
