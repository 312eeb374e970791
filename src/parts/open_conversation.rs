//! The button that searches a run's customer's conversations for the run's row, and goes there.

use std::sync::Arc;

use api::runs::Run;
use leptos::prelude::*;
use model::route::AgentPage;
use platform::task::Latest;
use state::{agent::use_agent, navigation::use_navigation, queries, session::use_session};
use widgets::button::Button;

#[component]
pub fn OpenConversation(run: Arc<Run>, class: &'static str) -> impl IntoView {
    let session = use_session();
    let agent = use_agent();
    let navigation = use_navigation();
    let search = Latest::default();
    let searching = RwSignal::new(false);
    let problem = RwSignal::new(None::<String>);
    let open = move || {
        let query = queries::runs::place(&agent.id(), &run);
        searching.set(true);
        problem.set(None);
        search.run(async move {
            let found = session.cache().fetch(query).await;
            searching.set(false);
            match found.as_deref() {
                Ok(Ok(place)) => navigation.go(&agent.link(AgentPage::Topic(place.topic.clone()), &place.query())),
                Ok(Err(why)) => problem.set(Some(why.to_string())),
                Err(error) => problem.set(Some(error.to_string())),
            }
        });
    };
    view! {
        <Button class unavailable=searching on_click=open>
            {move || if searching.get() { "Searching…" } else { "Open conversation" }}
        </Button>
        {move || {
            problem
                .get()
                .map(|cause| {
                    view! {
                        <p class="bad-text own-line" role="alert">
                            {cause}
                        </p>
                    }
                })
        }}
    }
}
