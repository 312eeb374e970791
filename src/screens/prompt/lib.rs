//! The Prompt tab.
#![cfg(target_arch = "wasm32")]

use leptos::prelude::*;
use state::agent::use_agent;

#[component]
pub fn PromptScreen() -> impl IntoView {
    use_agent().set_title(|| "Prompt".into());
    view! { <div class="page"></div> }
}
