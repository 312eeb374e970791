//! The fork panel, and what is said about forks outside it.

mod action_changes;
mod activity;
mod card;
pub mod checks;
mod composer;
mod context;
pub mod draft_pane;
mod drafting;
mod findings;
mod follow_up;
mod gate_card;
pub mod leftovers;
pub mod notices;
pub mod open_forks;
mod original;
mod other_turns;
mod panel;
pub mod prompt_diff;
mod reply;
mod report;
pub mod results;
mod save_as_case;
pub mod saved_cases;
mod sheet;
pub mod side;
mod steps;
mod tested;
mod turn;

use leptos::prelude::*;
use model::{
    fork::Anchor,
    route::{AgentPage, Params},
};
use platform::{focus::focus, page::after_render};
use state::{forks::Forks, session::Session};

fn show_panel(forks: Forks) {
    forks.panel_open.set(true);
    after_render(|| focus(".fork-panel"));
}

fn anchor_link(session: Session, anchor: &Anchor) -> String {
    let query =
        Params::default().with("message", anchor.message).with("run", anchor.linked_run.clone().unwrap_or_default());
    session.link(&anchor.agent, AgentPage::Topic(anchor.topic.clone()), &query)
}

/// Follows one part of the machine, and keeps its last value once it has gone, until its view goes too.
fn follow<T: Clone + PartialEq + Send + Sync + 'static>(
    find: impl Fn() -> Option<T> + Send + Sync + 'static,
) -> Option<Memo<T>> {
    let first = untrack(&find)?;
    Some(Memo::new(move |last: Option<&T>| find().unwrap_or_else(|| last.unwrap_or(&first).clone())))
}
