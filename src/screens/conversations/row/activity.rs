//! What the agent did at a turn: its actions, its other calls, and why it left no reply.

use std::sync::Arc;

use api::ids::MessageId;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use model::{
    route::{AgentPage, Params},
    runs::turns::{TurnRun, TurnSource},
    transcript::find::Site,
};
use parts::{
    loaded::LoadFailure,
    tool_calls::{RunCalls, RunRemark},
};
use state::{agent::use_agent, session::use_session};
use widgets::on_sight::OnSight;

use crate::{
    transcript::{Transcript, use_transcript},
    turns::{read_turn, turn_query},
};

/// A row that is gone again within this time was only scrolled past.
const REST_MS: u32 = 250;

/// It stands above a run's last reply, or below a customer's turn that has none.
#[component]
pub fn TurnActivity(id: MessageId) -> impl IntoView {
    let Transcript { messages, turns, .. } = use_transcript();
    let session = use_session();
    let source = Memo::new(move |_| {
        messages.additions_below.track();
        messages.rows.with_untracked(|rows| TurnSource::at(rows, id))
    });
    move || {
        let source = source.get()?;
        let is_cached = untrack(turn_query(source.clone())).is_some_and(|query| session.cache().peek(&query).is_some());
        Some(view! {
            <AtRest is_known=move || is_cached || turns.read().contains_key(&id)>
                <ReadActivity id source=source.clone() />
            </AtRest>
        })
    }
}

/// Builds its children once the row has rested on screen, or at once if what they show `is_known`.
#[component]
fn AtRest(#[prop(into)] is_known: Signal<bool>, children: ChildrenFn) -> impl IntoView {
    let has_rested = RwSignal::new(false);
    let in_view = RwSignal::new(false);
    StoredValue::new_local(Timeout::new(REST_MS, move || has_rested.set(true)));
    let was_seen = Memo::new(move |before: Option<&bool>| before == Some(&true) || in_view.get() || is_known.get());
    move || {
        if was_seen.get() {
            return children();
        }
        has_rested.get().then(|| view! { <OnSight in_view>" "</OnSight> }).into_any()
    }
}

#[component]
fn ReadActivity(id: MessageId, source: TurnSource) -> impl IntoView {
    let has_reply = matches!(source, TurnSource::Reply(_));
    let read = read_turn(id, source);
    // A read that brings the same again must not close what the reader has opened.
    let run = Memo::new(move |_| Option::clone(&*read.data()?).map(Arc::new));
    view! {
        <div class="turn-activity">
            <LoadFailure query=read what="what the agent did here" />
            {move || run.get().map(|run| untrack(|| view! { <RunActivity id run has_reply /> }))}
        </div>
    }
}

#[component]
fn RunActivity(id: MessageId, run: Arc<TurnRun>, has_reply: bool) -> impl IntoView {
    let transcript = use_transcript();
    let found = Memo::new(move |_| match transcript.found.get().filter(|found| found.message == id)?.site {
        Site::Call(place) => Some((place, transcript.needle.get())),
        Site::Text(_) => None,
    });
    let href = use_agent().link(AgentPage::Run(run.id.clone()), &Params::default());
    view! {
        <RunCalls run=run.clone() open=transcript.opened(id).tools found />
        <RunRemark run has_reply>
            <a href=href>"Open the run"</a>
        </RunRemark>
    }
}
