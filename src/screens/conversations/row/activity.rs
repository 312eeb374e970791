//! What the agent did at a row. Each line has its room from the start, so an answer moves nothing.

use api::ids::{Id, MessageId};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use model::{
    route::{AgentPage, Params},
    runs::turns::{ToolCount, UnansweredTurn},
};
use state::{agent::use_agent, queries, query::use_query, session::use_session};
use widgets::{
    on_sight::OnSight,
    status::{Badge, Tone},
};

use crate::transcript::use_transcript;

/// A row that is gone again within this time was only scrolled past.
const REST_MS: u32 = 250;

/// Builds its children once the row has rested on screen, or at once if what they show `is_known`.
#[component]
fn AtRest(is_known: bool, children: ChildrenFn) -> impl IntoView {
    if is_known {
        return children();
    }
    let has_rested = RwSignal::new(false);
    let in_view = RwSignal::new(false);
    StoredValue::new_local(Timeout::new(REST_MS, move || has_rested.set(true)));
    let was_seen = Memo::new(move |before: Option<&bool>| before == Some(&true) || in_view.get());
    let content = move || {
        if was_seen.get() {
            return children();
        }
        has_rested.get().then(|| view! { <OnSight in_view>" "</OnSight> }).into_any()
    };
    content.into_any()
}

#[component]
pub fn ToolNames(run: Id) -> impl IntoView {
    let agent = use_agent();
    let session = use_session();
    let run = StoredValue::new(run);
    let query = move || queries::turns::tools(&agent.id(), &run.read_value());
    let names = move || {
        let tools = use_query(move || session.allows("traces:read").then(query));
        // A failure needs no word here, since the toggle beside it gives the cause.
        move || match tools.data()?.as_deref()? {
            [] => Some("none".into_any()),
            tools => Some(tools.iter().map(tool_name).collect_view().into_any()),
        }
    };
    view! {
        <div class="tool-names">
            <AtRest is_known=session.cache().peek(&query()).is_some()>{untrack(names)}</AtRest>
        </div>
    }
}

fn tool_name(tool: &ToolCount) -> impl IntoView + use<> {
    view! {
        <span class="tool-name tool-chip" class:bad=tool.failed != 0>
            {tool.label()}
        </span>
    }
}

/// Stands below a customer's turn that has no reply, and says so if its run failed.
#[component]
pub fn FailedTurn(id: MessageId) -> impl IntoView {
    let messages = use_transcript().messages;
    move || {
        messages.additions_below.track();
        let turn = messages.rows.with_untracked(|rows| UnansweredTurn::at(rows, id))?;
        Some(view! {
            <div class="failed-turn">
                <AtRest is_known=false>
                    <FailedRun turn />
                </AtRest>
            </div>
        })
    }
}

#[component]
fn FailedRun(turn: UnansweredTurn) -> impl IntoView {
    let transcript = use_transcript();
    let agent = use_agent();
    let session = use_session();
    let run = use_query(move || {
        let topic = transcript.topic.data().filter(|topic| !topic.is_sandbox && session.allows("executions:read"))?;
        Some(queries::turns::failed_run(&agent.id(), topic.participant_id.as_ref()?, turn))
    });
    move || {
        let href = agent.link(AgentPage::Run(Option::clone(&*run.data()?)?), &Params::default());
        Some(view! {
            <Badge label="Run failed" tone=Tone::Bad />
            "It left no reply."
            <a href=href>"See why"</a>
        })
    }
}
