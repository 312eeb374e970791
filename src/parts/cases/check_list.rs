//! One turn's checks, each with its result on the original.

use leptos::prelude::*;
use model::cases::{Check, CheckResult, Evidence, Verdict, findings};
use state::{agent::use_agent, cases::use_cases};
use widgets::icon::{Icon, Shape};

#[component]
pub fn CheckList(
    #[prop(into)] checks: Signal<Vec<Check>>,
    /// `None` where there is no real turn to try them on.
    #[prop(into)]
    original: Signal<Option<Evidence>>,
    #[prop(optional, into)] on_remove: Option<Callback<Check>>,
) -> impl IntoView {
    let scores = use_cases(&use_agent().id()).runner.scores;
    let results = Memo::new(move |_| Some(findings(&checks.read(), original.read().as_ref()?, &scores.get())));
    let item = move |(index, check): (usize, Check)| {
        let text = check.to_string();
        let result =
            move || results.read().as_ref()?.get(index).cloned().map(|result| view! { <OnTheOriginal result /> });
        let remove = on_remove.map(|on_remove| {
            view! {
                <button
                    type="button"
                    aria-label=format!("Remove check: {text}")
                    on:click=move |_| on_remove.run(check.clone())
                >
                    <Icon shape=Shape::Close />
                </button>
            }
        });
        view! {
            <li>
                <bdi>{text}</bdi>
                {result}
                {remove}
            </li>
        }
    };
    view! {
        <Show when=move || !checks.read().is_empty()>
            <ul class="check-list" aria-label="Checks">
                {move || checks.get().into_iter().enumerate().map(item).collect_view()}
            </ul>
        </Show>
    }
}

/// It has no colour, since an original that fails is what a check on a mistake wants.
#[component]
fn OnTheOriginal(result: CheckResult) -> impl IntoView {
    let words = match result.verdict {
        Verdict::Pass => "Original passes",
        Verdict::Fail => "Original fails",
        Verdict::Unknown => "Original not known",
    };
    view! {
        <span class="on-original" title=result.reason>
            {words}
        </span>
    }
}
