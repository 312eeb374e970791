//! A case's checks against the original, and what its run gave on each side.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    cases::{Case, CaseResult, Check, Sample, Standing, original_after},
    fork::Side,
};
use parts::cases::{CheckList, NO_ORIGINAL, Originals, StandingBadge, use_originals};
use widgets::{
    message_text::PlainText,
    status::{Notice, Tone},
};

use crate::{
    sample::{SampleCard, ThenTheCustomer},
    screen::use_screen,
};

#[component]
pub fn OpenedResult(case: Arc<Case>) -> impl IntoView {
    let runner = use_screen().cases.runner;
    let note = case.note.clone().map(|text| {
        view! {
            <div class="muted">
                <PlainText text />
            </div>
        }
    });
    let turns = if case.has_checks() { case.turn_count() } else { 0 };
    let originals = use_originals(&case, move || turns);
    let case = StoredValue::new(case);
    let result = Memo::new(move |_| {
        let run = runner.run.get();
        run.result_of(&case.read_value()).map(|result| (result.clone(), run.is_working_on(result)))
    });
    let proves_no_fix = move || {
        result.read().as_ref().is_some_and(|(result, _)| result.standing() == Standing::Improved)
            && case.read_value().is_passed_by(&originals.turns.read(), &runner.scores.get())
    };
    let sent = Memo::new(move |_| {
        let result = result.read();
        let first_turns = result.as_ref()?.0.samples.iter().filter_map(|sample| sample.evidence().next());
        first_turns.map(|turn| turn.sent.clone()).find(|sent| !sent.is_empty())
    });
    let customer_message = move || {
        sent.get().map(|text| {
            view! {
                <div>
                    <p class="note">"Customer message"</p>
                    <PlainText text />
                </div>
            }
        })
    };
    let verdict = move || {
        let (result, is_running) = result.get()?;
        Some(view! {
            <div class="inline">
                {(!is_running).then(|| view! { <StandingBadge standing=result.standing() /> })}
                <span>{result.counts()}</span>
            </div>
        })
    };
    view! {
        {verdict}
        {note}
        {customer_message}
        <Expectations case=case.get_value() originals />
        <Show when=proves_no_fix>
            <Notice
                tone=Tone::Warn
                text="The original passes these checks too. \
                So Improved does not show that a mistake in it is fixed."
            />
        </Show>
        {move || match result.get() {
            Some((result, _)) => view! { <Results result /> }.into_any(),
            None => {
                view! { <p class="muted">"This case has not been run since it was saved or last edited."</p> }
                    .into_any()
            }
        }}
    }
}

#[component]
fn Expectations(case: Arc<Case>, originals: Originals) -> impl IntoView {
    let turn = |(index, checks): (usize, &[Check])| {
        let then = case.then.get(..index).unwrap_or_default().to_vec();
        let said = then.last().map(|turn| view! { <ThenTheCustomer text=turn.text.clone() /> });
        let original = Memo::new(move |_| original_after(&originals.turns.read(), &then).cloned());
        let is_a_checked_further_turn = index > 0 && !checks.is_empty();
        let lacks_an_original =
            move || is_a_checked_further_turn && original.read().is_none() && !originals.turns.read().is_empty();
        view! {
            {said}
            <CheckList checks=checks.to_vec() original />
            <Show when=lacks_an_original>
                <p class="note">{NO_ORIGINAL}</p>
            </Show>
        }
    };
    view! {
        <div class="check-editor">
            {case.turns().enumerate().map(turn).collect_view()}
            {move || originals.problem.get().map(|text| view! { <p class="note">{text}</p> })}
        </div>
    }
}

#[component]
fn Results(result: CaseResult) -> impl IntoView {
    // Every other reply is compared with the one that the deployed revision gave most often.
    let usual = result
        .samples_of(Side::Deployed)
        .into_iter()
        .find(|sample| sample.evidence().any(|turn| !turn.reply.is_empty()))
        .cloned();
    let side = |side: Side| {
        let card = |sample: &Sample| {
            let baseline = usual.clone().filter(|usual| usual != sample);
            view! { <SampleCard sample=sample.clone() of=result.attempts_each case=result.case.clone() baseline /> }
        };
        view! {
            <section class="stack" aria-label=side.label()>
                <h3>{side.label()} {result.case.has_checks().then(|| format!(" {}", result.tally(side)))}</h3>
                {result.samples_of(side).into_iter().map(card).collect_view()}
            </section>
        }
    };
    view! {
        {result.unplayable.clone().map(|text| view! { <Notice tone=Tone::Warn text /> })}
        {result
            .lacks_replies
            .then(|| {
                view! {
                    <Notice text="Some replies and arguments did not fit into storage, and were lost in the reload. \
                    Their verdicts were kept." />
                }
            })}
        <div class="case-sides">{result.sides().iter().copied().map(side).collect_view()}</div>
    }
}
