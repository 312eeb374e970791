//! The agent's tools, and the warning for a check that names none of them.

use leptos::prelude::*;
use model::cases::{Check, KnownTools};
use state::{
    agent::use_agent,
    queries,
    query::{QueryResult, use_query},
    session::use_session,
};

pub fn use_known_tools(is_wanted: impl Fn() -> bool + 'static) -> QueryResult<KnownTools> {
    let agent = use_agent();
    let session = use_session();
    use_query(move || is_wanted().then(|| queries::tools::known(session.cache(), &agent.id())))
}

/// `seen` are tools that the agent has just called, and so is known to have.
#[component]
pub fn ToolWarnings(
    #[prop(into)] checks: Signal<Vec<Check>>,
    #[prop(optional, into)] seen: Signal<Vec<String>>,
) -> impl IntoView {
    let names_a_tool = Memo::new(move |_| checks.read().iter().any(|check| !check.tools().is_empty()));
    let known = use_known_tools(move || names_a_tool.get());
    let warnings = Memo::new(move |_| {
        let Some(known) = known.data() else { return Vec::new() };
        let mut warnings: Vec<String> =
            checks.read().iter().filter_map(|check| known.warning(check, &seen.read())).collect();
        warnings.dedup();
        warnings
    });
    move || warnings.get().into_iter().map(|text| view! { <p class="note warn-text">{text}</p> }).collect_view()
}
