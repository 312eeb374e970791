//! The button that searches a run's customer's conversations for its row, and goes there.

use leptos::prelude::*;

use crate::{
    api::{client::Client, error::ApiError, ids::Id, runs::Run, topics},
    model::{
        route::AgentPage,
        runs::locate::{Locator, MOST_MESSAGE_PAGES, MOST_TOPIC_PAGES, Place},
    },
    ui::{
        agents::scope::AgentScope,
        reactive::{Latest, live, text},
        widgets::controls::Button,
    },
};

pub fn view(agent: AgentScope, run: &Run, class: &'static str) -> AnyView {
    let (run, task) = (run.clone(), Latest::default());
    let (searching, problem) = (RwSignal::new(false), RwSignal::new(None::<String>));
    let label = text(move || if searching.get() { "Searching…" } else { "Open conversation" }.into());
    let button = Button::new(label, class).unavailable(searching.into()).on(move || {
        let (client, run) = (agent.session.client(), run.clone());
        searching.set(true);
        problem.set(None);
        task.run(async move {
            let found = locate(&client, &agent.id(), &run).await;
            searching.set(false);
            match found {
                Ok(Some(place)) => agent.app.go(&agent.link(AgentPage::Topic(place.topic.clone()), &place.query())),
                Ok(None) => problem.set(Some(format!(
                    "No conversation was found for this run. The search reads at most {MOST_MESSAGE_PAGES} pages of this customer's messages. Look for them by name under Conversations."
                ))),
                Err(error) => problem.set(Some(error.to_string())),
            }
        });
    });
    let alert = live(move || {
        problem.get().map(|cause| view! { <p class="bad-text own-line" role="alert">{cause}</p> }).into_any()
    });
    vec![button, alert].into_any()
}

async fn locate(client: &Client, agent: &Id, run: &Run) -> Result<Option<Place>, ApiError> {
    let (mut locator, mut known, mut pages_left) = (Locator::new(run), Vec::new(), MOST_MESSAGE_PAGES);
    for customer in run.customers().take(MOST_TOPIC_PAGES) {
        let mut pager = topics::list(agent, None, Some(customer));
        for _ in 0..MOST_TOPIC_PAGES {
            known.append(&mut client.next_page(&mut pager).await?);
        }
    }
    for topic in locator.candidates(known) {
        let mut pager = topics::messages(agent, &topic);
        while pages_left > 0 && !pager.is_finished() && !locator.is_certain() {
            pages_left -= 1;
            if !locator.look(&topic, client.next_page(&mut pager).await?) {
                break;
            }
        }
    }
    Ok(locator.best())
}
