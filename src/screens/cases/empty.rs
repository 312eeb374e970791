//! What an agent without cases shows: what a case is, and how to make one.

use leptos::prelude::*;
use model::route::{AgentPage, Params};
use state::{agent::use_agent, config::use_config, queries, query::use_query};
use widgets::button::Button;

use crate::transfer::Importer;

/// The demo serves it. Its cases are for one agent, so any other gets none.
const SAMPLES: &str = "/sample-cases.json";

#[component]
pub fn NoCases(importer: Importer) -> impl IntoView {
    let agent = use_agent();
    let is_demo = use_config().demo;
    let file = use_query(move || is_demo.then(|| queries::cases::served(SAMPLES.into(), &agent.id(), true)));
    let samples = Memo::new(move |_| file.data().and_then(|served| served.as_ref().clone().ok()?).unwrap_or_default());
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
                    ": a write with its amount, a look-up, or a phrase. Retake suggests checks from what happened."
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
                <Show when=move || !samples.read().is_empty()>
                    <Button once=true on_click=move || importer.take(samples.get_untracked())>
                        "Add sample cases"
                    </Button>
                </Show>
            </div>
        </section>
    }
}
