//! From a case to the fork panel, where it can be tried by hand.

use std::sync::Arc;

use api::sandbox::SCOPE;
use leptos::prelude::*;
use model::{
    cases::Case,
    route::{AgentPage, Params},
};
use state::{agent::use_agent, navigation::use_navigation, session::use_session};
use widgets::button::Button;

/// The conversation's page makes the fork, since it has the original reply. A link alone never does.
#[component]
pub fn OpenAsFork(case: Arc<Case>, class: &'static str) -> impl IntoView {
    let agent = use_agent();
    let session = use_session();
    let navigation = use_navigation();
    let open = move || {
        let row = agent.link(AgentPage::Topic(case.topic.clone()), &Params::default().with("message", case.message));
        navigation.go_with(&row, case.clone());
    };
    view! {
        <Button class once=true unavailable=move || !session.allows(SCOPE) on_click=open>
            "Open as fork"
        </Button>
    }
}
