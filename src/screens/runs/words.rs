//! What the customer wrote in a run, and what the agent replied.

use std::sync::Arc;

use api::runs::Run;
use leptos::prelude::*;
use model::runs::words::RunWords;
use parts::loaded::Pending;
use state::{agent::use_agent, queries, query::use_query};
use widgets::message_text::{MessageText, PlainText};

#[component]
pub fn Words(run: Arc<Run>) -> impl IntoView {
    let agent = use_agent();
    let place = use_query(move || Some(queries::runs::place(&agent.id(), &run)));
    let words = use_query(move || Some(queries::runs::words(&agent.id(), place.data()?.as_ref().as_ref().ok()?)));
    let said = move || match place.data()?.as_ref() {
        Err(why) => Some(view! { <p class="note">{why.to_string()}</p> }.into_any()),
        Ok(_) => Some(view! { <Said words=Option::clone(&*words.data()?)? /> }.into_any()),
    };
    view! {
        <section class="run-words" aria-label="What was said">
            <Pending query=place what="the conversation" lines=3 />
            <Pending query=words what="the messages" lines=3 />
            {said}
        </section>
    }
}

#[component]
fn Said(words: RunWords) -> impl IntoView {
    let guess = words.place.unanswered_run.map(|_| "This message is the one just before the run, matched by time.");
    let customer = words.customer.map(|text| {
        view! {
            <div class="message customer">
                <span class="author">"Customer"</span>
                <PlainText text />
                {guess.map(|guess| view! { <p class="note">{guess}</p> })}
            </div>
        }
    });
    let reply = match words.reply {
        Some(text) => view! { <MessageText text /> }.into_any(),
        None => view! { <p class="muted">"This run left no reply."</p> }.into_any(),
    };
    view! {
        {customer}
        <div class="message agent">
            <span class="author">"Agent"</span>
            {reply}
        </div>
    }
}
