//! The Failures tab.
#![cfg(target_arch = "wasm32")]

use leptos::prelude::*;
use state::agent::use_agent;

#[component]
pub fn FailuresScreen() -> impl IntoView {
    use_agent().set_title(|| "Failures".into());
    view! { <div class="page"></div> }
}
