//! Copy report: the whole fork as Markdown, for a ticket.

use leptos::prelude::*;
use model::compare::report::{self, Surroundings};
use state::{navigation::use_navigation, session::use_session};
use widgets::button::CopyButton;

use super::{anchor_link, context::use_panel};

#[component]
pub fn ReportButton() -> impl IntoView {
    let panel = use_panel();
    let session = use_session();
    let navigation = use_navigation();
    let report = move || {
        let link = navigation.shareable(&anchor_link(session, &panel.fork.read_untracked().anchor));
        let (check_counts, sections) = untrack(|| {
            panel.with_checks(|checks| {
                panel.forks.peek(|machine| {
                    (checks.counts(machine.attempts_of(panel.id)), checks.report(machine.attempts_of(panel.id)))
                })
            })
        });
        let around = Surroundings {
            link,
            original: panel.original.get_untracked(),
            has_prefetch_tools: panel.has_prefetch_tools.get_untracked(),
            check_counts,
            sections,
        };
        let fork = panel.fork.read_untracked();
        panel.forks.peek(|machine| report::markdown(&fork, machine.attempts_of(panel.id), &around))
    };
    view! { <CopyButton label="Copy report" text=report /> }
}
