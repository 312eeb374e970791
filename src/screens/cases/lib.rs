//! The Cases tab.
#![cfg(target_arch = "wasm32")]

use leptos::prelude::*;
use state::agent::use_agent;

#[component]
pub fn CasesScreen() -> impl IntoView {
    use_agent().set_title(|| "Cases".into());
    view! { <div class="page"></div> }
}
