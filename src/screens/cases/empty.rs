//! What an agent without cases shows: what a case is, and how to make one.

use leptos::prelude::*;
use model::route::{AgentPage, Params};
use state::{agent::use_agent, config::use_config, queries, query::use_query};
use widgets::button::Button;

use crate::transfer::Importer;

#[component]
pub fn NoCases(importer: Importer) -> impl IntoView {
    let agent = use_agent();
    let is_demo = use_config().demo;
    let samples = use_query(move || is_demo.then(|| queries::cases::samples(&agent.id())));
    let add_samples = move || importer.take(untrack(|| samples.data()).as_deref().cloned().unwrap_or_default());
    view! {
        <section class="panel no-cases">
            <h2>"No cases yet"</h2>
            <p>
                "A case is one real turn with checks on the answer. Run your cases against a draft before it ships, \
                 and a mistake that you fixed stays fixed."
            </p>
            <ol>
                <li>"Open a conversation, and choose " <strong>"Fork here"</strong> " at a turn that went wrong."</li>
                <li>
                    "Say what a right answer does with " <strong>"Add check"</strong>
                    ": a phrase, a tool, or a judge's score."
                </li>
                <li>
                    "Choose " <strong>"Save as case"</strong>
                    ". It is then played here, with the real tools and every write held."
                </li>
            </ol>
            <div class="inline">
                <a class="button primary" href=agent.link(AgentPage::Topics, &Params::default())>
                    "Find a conversation"
                </a>
                <Show when=move || samples.data().is_some_and(|cases| !cases.is_empty())>
                    <Button once=true on_click=add_samples>
                        "Add sample cases"
                    </Button>
                </Show>
            </div>
        </section>
    }
}
