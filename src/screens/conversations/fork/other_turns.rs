//! Warns on a held write's card that the real conversation made that write in another turn.

use leptos::prelude::*;
use model::{compare::arguments, fork::Gate};
use state::{agent::use_agent, queries, query::use_query};

use super::context::use_panel;

#[component]
pub fn OtherTurns(gate: Memo<Gate>, arguments: Memo<Option<String>>) -> impl IntoView {
    let panel = use_panel();
    let agent = use_agent();
    let runs = Memo::new(move |_| panel.fork.read().original.other_runs.clone());
    let calls =
        use_query(move || (!runs.read().is_empty()).then(|| queries::turns::calls_of(&agent.id(), &runs.read())));
    let warning = Memo::new(move |_| {
        let arguments = arguments.get();
        if runs.read().is_empty() {
            return None;
        }
        // Until the other turns have been read, the comparison is unknown, and the warning says so.
        let calls = calls.data();
        let tool = gate.read().tool().unwrap_or_default().to_owned();
        arguments::compare(&tool, arguments.as_deref(), calls.as_deref().map(Vec::as_slice)).warning_of_other_turns()
    });
    move || warning.get().map(|warning| view! { <p class="warn-text">{warning}</p> })
}
