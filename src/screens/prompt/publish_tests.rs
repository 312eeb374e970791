//! What the forks, the cases and the backtest found on the very text that is to be published.

use api::drafts::DraftIdentity;
use leptos::prelude::*;
use model::{
    authoring::{publish::PublishOutcome, test_line, tested::Test},
    cases::{Standing, Summary},
};
use parts::cases::{CasesBeforePublish, StandingBadge};
use state::{agent::use_agent, cases::use_cases, drafts::use_publisher};
use widgets::{
    fields::Checkbox,
    status::{Notice, Tone},
};

use crate::{backtest_notice::BacktestNotice, deploy_tests::use_test_records, screen::use_page};

/// The line for the comment.
#[derive(Clone, PartialEq)]
pub struct TestLine {
    pub text: String,
    /// It tells of results that this tab does not show.
    pub is_from_elsewhere: bool,
}

/// A result whose text is not known, as an earlier release stored them, does not count.
pub fn use_test_line(identity: impl Fn() -> Option<DraftIdentity> + Send + Sync + 'static) -> Memo<Option<TestLine>> {
    let draft = use_page().draft;
    let runner = use_cases(&use_agent().id()).runner;
    let records = use_test_records();
    Memo::new(move |_| {
        let identity = identity()?;
        let ran_on_it = runner.has_results_for(identity) && runner.run.get().state().versions.draft_digest.is_some();
        let cases = ran_on_it.then(|| runner.summary());
        let tests = draft.tests_of(identity);
        let forks: Vec<Standing> =
            tests.iter().filter(|test| test.digest.is_some()).filter_map(|test| test.standing).collect();
        let forks = Summary::of_standings(&forks);
        let records = records.read();
        let record = records.of_draft(identity.digest);
        let backtest = record.and_then(|record| Some(&record.backtest.as_ref()?.summary));
        let own = test_line::line(cases.as_ref(), &forks, backtest);
        let (cases, forks) = match record {
            Some(record) => record.completing(cases, forks),
            None => (cases, forks),
        };
        let text = test_line::line(cases.as_ref(), &forks, backtest)?;
        Some(TestLine { is_from_elsewhere: own.as_ref() != Some(&text), text })
    })
}

/// `adds` says whether the line goes into the comment.
#[component]
pub fn LineOffer(line: TestLine, adds: RwSignal<bool>) -> impl IntoView {
    let publisher = use_publisher();
    let was_refused = move || {
        publisher
            .state
            .with(|state| matches!(&state.outcome, Some(PublishOutcome::Failed(error)) if error.status() == Some(400)))
    };
    view! {
        <div>
            <Checkbox
                label=format!("Add the line “{}”", line.text)
                checked=adds
                on_change=move |is_on| adds.set(is_on)
            />
            {line
                .is_from_elsewhere
                .then(|| {
                    view! {
                        <p class="note">"It includes what an earlier run, or another tab, found on this very text."</p>
                    }
                })}
            <Show when=move || was_refused() && adds.get()>
                <p class="note">"If the comment is too long, note that this line counts as part of it."</p>
            </Show>
        </div>
    }
}

#[component]
pub fn Tested(identity: DraftIdentity) -> impl IntoView {
    let draft = use_page().draft;
    let agent = use_agent().id();
    let version = identity.version;
    let runner = use_cases(&agent).runner;
    let records = use_test_records();
    let backtest = Memo::new(move |_| records.read().of_draft(identity.digest)?.backtest.clone());
    let row = |test: Test| {
        view! {
            <li>
                {test
                    .standing
                    .map(|standing| {
                        view! {
                            <StandingBadge standing />
                            " "
                        }
                    })} <bdi>{test.summary}</bdi>
                {test.digest.is_none().then_some(" It may have run on another text with this version.")} " "
                <a href=test.link>"Open"</a>
            </li>
        }
    };
    let tests = move || {
        let tests = draft.tests_of(identity);
        if tests.is_empty() && !runner.has_results_for(identity) && backtest.read().is_none() {
            let text = format!("Nothing was tested on {version} of the draft in this tab.");
            return view! { <Notice tone=Tone::Warn text /> }.into_any();
        }
        (!tests.is_empty())
            .then(|| view! { <ul class="tested">{tests.into_iter().map(row).collect_view()}</ul> })
            .into_any()
    };
    view! {
        <h3>{format!("Tests of draft {version}")}</h3>
        <CasesBeforePublish agent draft=identity />
        {tests}
        {move || view! { <BacktestNotice record=backtest.get() is_the_draft=true /> }}
    }
}
