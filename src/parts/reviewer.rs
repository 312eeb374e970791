//! What Review and a transcript both say about Fruxon's reviewer. Nothing else depends on it, so it fails quietly.

use api::reviewer::{ReviewSettings, Severity};
use leptos::prelude::*;
use state::{
    agent::use_agent,
    queries,
    query::{QueryStatus, use_query},
    session::use_session,
};
use widgets::{
    button::Button,
    status::{Badge, Tone},
};

/// Where it is off or refused, one line says so in place of the children.
#[component]
pub fn WhereReviewerIsOn<V: IntoView + 'static>(
    children: impl Fn(ReviewSettings) -> V + Send + 'static,
) -> impl IntoView {
    let agent = use_agent();
    let query = use_query(move || Some(queries::review::reviewer_settings(&agent.id())));
    let settings = Memo::new(move |_| query.data().as_deref().cloned());
    let content = move || {
        let note = match settings.get()? {
            Some(settings) if settings.enabled => return Some(untrack(|| children(settings).into_any())),
            Some(_) => "Fruxon's reviewer is off for this agent.",
            None => "Fruxon's reviewer is only for this agent's admins.",
        };
        Some(view! { <p class="note">{note}</p> }.into_any())
    };
    view! {
        <QuietFailure query what="The settings of Fruxon's reviewer" />
        {content}
    }
}

/// `what` begins the sentence "… could not be read."
#[component]
pub fn QuietFailure(#[prop(into)] query: QueryStatus, what: &'static str) -> impl IntoView {
    let session = use_session();
    move || {
        let text = format!("{what} could not be read. {}", query.error()?.cause());
        Some(view! {
            <div class="inline">
                <p class="note">{text}</p>
                <Button class="small quiet" on_click=move || session.cache().retry_failed()>
                    "Read again"
                </Button>
            </div>
        })
    }
}

#[component]
pub fn SeverityBadge(severity: Severity) -> impl IntoView {
    let tone = match severity {
        Severity::High => Tone::Bad,
        Severity::Medium => Tone::Warn,
        Severity::Low | Severity::Unknown => Tone::Neutral,
    };
    (severity != Severity::Unknown).then(|| view! { <Badge label=format!("{} severity", severity.label()) tone /> })
}
