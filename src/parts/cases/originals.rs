//! What really happened at a case's turns.

use std::sync::Arc;

use leptos::prelude::*;
use model::cases::{Case, Evidence};
use state::{agent::use_agent, queries, query::use_query, session::use_session};

pub const NO_ORIGINAL: &str = "A further turn is tried on the original only where the real customer said the same.";

#[derive(Clone, Copy)]
pub struct Originals {
    /// From the case's first turn on. It is empty until they are read.
    pub turns: Memo<Arc<Vec<Evidence>>>,
    /// Why checks cannot be tried on them.
    pub problem: Memo<Option<String>>,
}

/// Reads so many `turns`, and nothing for 0.
pub fn use_originals(case: &Case, turns: impl Fn() -> usize + 'static) -> Originals {
    let agent = use_agent();
    let session = use_session();
    let topic = case.topic.clone();
    let message = case.message;
    let read = use_query(move || {
        let turns = Some(turns()).filter(|turns| *turns > 0)?;
        Some(queries::cases::originals(session, &agent.id(), &topic, message, turns))
    });
    let problem = Memo::new(move |_| {
        let missing = read.data().is_some_and(|turns| turns.is_empty());
        let cause = missing.then(|| "Its message was not found in the conversation.".to_owned());
        Some(format!(
            "The checks could not be tried on the original. {}",
            cause.or_else(|| Some(read.error()?.cause()))?
        ))
    });
    // What is known stays while a further turn is read.
    let turns = Memo::new(move |last: Option<&Arc<Vec<Evidence>>>| read.data().or(last.cloned()).unwrap_or_default());
    Originals { turns, problem }
}
