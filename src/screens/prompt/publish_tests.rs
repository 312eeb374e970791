//! What the forks and cases of this tab found on the very text that is to be published.

use api::drafts::DraftIdentity;
use leptos::prelude::*;
use model::{
    authoring::{test_line, tested::Test},
    cases::{Standing, Summary},
};
use parts::cases::{CasesBeforePublish, StandingBadge};
use state::{agent::use_agent, cases::use_cases};
use widgets::status::{Notice, Tone};

use crate::screen::use_page;

/// A result whose text is not known, as an earlier release stored them, does not count.
pub fn use_test_line(identity: impl Fn() -> Option<DraftIdentity> + Send + Sync + 'static) -> Memo<Option<String>> {
    let draft = use_page().draft;
    let runner = use_cases().of(&use_agent().id()).runner;
    Memo::new(move |_| {
        let identity = identity()?;
        let ran_on_it = runner.has_results_for(identity) && runner.run.get().state().versions.draft_digest.is_some();
        let tests = draft.tests_of(identity);
        let forks: Vec<Standing> =
            tests.iter().filter(|test| test.digest.is_some()).filter_map(|test| test.standing).collect();
        test_line::line(ran_on_it.then(|| runner.summary()).as_ref(), &Summary::of_standings(&forks))
    })
}

#[component]
pub fn Tested(identity: DraftIdentity) -> impl IntoView {
    let draft = use_page().draft;
    let agent = use_agent().id();
    let version = identity.version;
    let runner = use_cases().of(&agent).runner;
    let row = |test: Test| {
        view! {
            <li>
                {test.standing.map(|standing| view! { <StandingBadge standing /> " " })}
                <bdi>{test.summary}</bdi>
                {test.digest.is_none().then_some(" It may have run on another text with this version.")}
                " "
                <a href=test.link>"Open"</a>
            </li>
        }
    };
    let tests = move || {
        let tests = draft.tests_of(identity);
        if tests.is_empty() && !runner.has_results_for(identity) {
            let text = format!("Nothing was tested on {version} of the draft in this tab.");
            return view! { <Notice tone=Tone::Warn text /> }.into_any();
        }
        (!tests.is_empty())
            .then(|| view! { <ul class="tested">{tests.into_iter().map(row).collect_view()}</ul> })
            .into_any()
    };
    view! {
        <h3>{format!("Tests of {version}")}</h3>
        <CasesBeforePublish agent draft=identity />
        {tests}
    }
}
