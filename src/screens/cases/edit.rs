//! Editing a saved case. Checks are offered from its original and from its last run.

use std::sync::Arc;

use leptos::prelude::*;
use model::cases::{Case, FurtherTurn};
use parts::cases::CaseDialog;

use crate::screen::use_screen;

#[component]
pub fn EditCase(case: Arc<Case>) -> impl IntoView {
    let screen = use_screen();
    let result = untrack(|| screen.cases.runner.run.get()).results().get(&case.id).cloned();
    let attempts =
        move |then: Vec<FurtherTurn>| result.as_ref().map(|result| result.examples(&then)).unwrap_or_default();
    view! {
        <CaseDialog
            title="Edit case"
            case=Arc::unwrap_or_clone(case)
            attempts
            on_close=move |_| screen.editing.set(None)
        />
    }
}
