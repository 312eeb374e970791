//! Reading the run behind each turn. A short conversation is read whole, and a long one only where the reader stops.

use std::{collections::BTreeMap, sync::Arc};

use api::ids::MessageId;
use leptos::prelude::*;
use model::runs::turns::{TurnRun, TurnSource};
use state::{
    agent::use_agent,
    queries,
    query::{Query, QueryResult, use_query},
    session::use_session,
};

use crate::transcript::{Transcript, use_transcript};

/// The turns that have been read, by the row that shows them. `None` is a turn that no run was found for.
pub type ReadTurns = BTreeMap<MessageId, Option<Arc<TurnRun>>>;

/// It gives `None` while the conversation's customer is being read, by whom a run with no reply is found.
pub fn turn_query(source: TurnSource) -> impl Fn() -> Option<Query<Option<TurnRun>>> {
    let topic = use_transcript().topic;
    let agent = use_agent();
    let session = use_session();
    move || {
        let customer = match source {
            TurnSource::Reply(_) => None,
            TurnSource::Unanswered(_) => {
                let topic = topic.data()?;
                topic.participant_id.clone().filter(|_| !topic.is_sandbox && session.allows("executions:read"))
            }
        };
        Some(queries::turns::run(session, &agent.id(), customer, source.clone()))
    }
}

/// Reads the turn for as long as the calling view exists, and adds it to the transcript's `turns`.
pub fn read_turn(message: MessageId, source: TurnSource) -> QueryResult<Option<TurnRun>> {
    let turns = use_transcript().turns;
    let read = use_query(turn_query(source));
    Effect::new(move || {
        let Some(run) = read.data() else { return };
        if turns.read_untracked().get(&message).map(Option::as_deref) != Some(Option::as_ref(&run)) {
            turns.write().insert(message, Option::clone(&run).map(Arc::new));
        }
    });
    read
}

impl Transcript {
    /// Every turn of a conversation that is read whole. It is empty for a long one.
    pub fn all_turns(self) -> Vec<(MessageId, TurnSource)> {
        if !self.messages.is_short() {
            return Vec::new();
        }
        let rows = self.messages.rows.read();
        rows.iter().filter_map(|row| Some((row.id, TurnSource::at(&rows, row.id)?))).collect()
    }
}

#[component]
pub fn ReadAllTurns() -> impl IntoView {
    let transcript = use_transcript();
    let read = move |(message, source): (MessageId, TurnSource)| {
        read_turn(message, source);
        // A refresh can bring a reply, and the run then moves to that row.
        on_cleanup(move || drop(transcript.turns.try_update(|turns| turns.remove(&message))));
    };
    view! { <For each=move || transcript.all_turns() key=|(message, _)| *message children=read /> }
}
