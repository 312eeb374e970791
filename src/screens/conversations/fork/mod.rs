//! The fork panel, and what is said about forks outside it.

mod attempt;
mod composer;
mod context;
mod hold_card;
pub mod notices;
pub mod panel;
mod production;
mod prompt_diff;
mod results;
mod steps;

use leptos::prelude::*;
use model::{
    fork::Anchor,
    route::{AgentPage, Query},
};
use platform::{focus::focus, page::after_render};
use state::{forks::Forks, session::Session};

pub fn show_panel(forks: Forks) {
    forks.panel_open.set(true);
    after_render(|| focus(".fork-panel"));
}

fn anchor_link(session: Session, anchor: &Anchor) -> String {
    let query =
        Query::default().with("message", anchor.message).with("run", anchor.linked_run.clone().unwrap_or_default());
    session.link(&anchor.agent, AgentPage::Topic(anchor.topic.clone()), &query)
}

/// Follows one part of the machine, and keeps its last value once it has gone, until its view goes too.
fn follow<T: Clone + PartialEq + Send + Sync + 'static>(
    find: impl Fn() -> Option<T> + Send + Sync + 'static,
) -> Option<Memo<T>> {
    let first = untrack(&find)?;
    Some(Memo::new(move |last: Option<&T>| find().unwrap_or_else(|| last.unwrap_or(&first).clone())))
}
