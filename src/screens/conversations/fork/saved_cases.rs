//! Saved cases in a transcript: the badges on their rows, and opening one as a fork.

use std::{collections::BTreeMap, sync::Arc};

use leptos::prelude::*;
use model::{
    cases::Case,
    fork::Click,
    format::counted,
    route::{AgentPage, Params},
};
use state::{agent::use_agent, cases::use_cases, forks::use_forks, navigation::use_navigation};
use widgets::status::Tone;

use super::side::open_fork;
use crate::{
    fork_link::RowBadge,
    transcript::{Transcript, use_transcript},
};

/// It shows nothing of its own.
#[component]
pub fn SavedCases() -> impl IntoView {
    let transcript = use_transcript();
    transcript.forks.has_workbench.set(true);
    show_badges(transcript);
    open_wanted_case(transcript);
}

fn show_badges(transcript: Transcript) {
    let agent = use_agent();
    let library = use_cases(&agent.id()).library;
    Effect::new(move || {
        let mut by_row = BTreeMap::<_, Vec<_>>::new();
        library.all().into_iter().for_each(|case| by_row.entry(case.message).or_default().push(case));
        let badges = by_row.into_iter().map(|(message, cases)| {
            let (label, query) = match cases.as_slice() {
                [case] => ("Saved case".to_owned(), Params::default().with("case", &case.id)),
                several => (counted(several.len(), "saved case"), Params::default()),
            };
            RowBadge { message, label, tone: Tone::Neutral, href: Some(agent.link(AgentPage::Cases, &query)) }
        });
        transcript.forks.case_badges.set(badges.collect());
    });
}

/// Finishes a click on Open as fork, once the case's row has loaded. A fork that is open there keeps the checks and
/// the text that no other case of that row has saved.
fn open_wanted_case(transcript: Transcript) {
    let forks = use_forks();
    let agent = use_agent().id();
    let cases = use_cases(&agent);
    let Some(case) = use_navigation().take_errand::<Arc<Case>>() else { return };
    let message = case.message;
    let open = move || {
        untrack(|| open_fork(transcript, forks, agent.clone(), message));
        let here = forks.peek(|machine| {
            machine.forks().iter().find(|fork| fork.anchor.message == message && fork.anchor.agent == agent).cloned()
        });
        let Some(mut fork) = here else { return };
        let saved = untrack(|| cases.library.at_message(message));
        let has_saved_text = saved.iter().any(|other| other.text.as_ref() == Some(&fork.text));
        let customer_words = fork.customer_words().filter(|_| has_saved_text).map(str::to_owned);
        fork.checks.retain(|check| saved.iter().all(|other| !other.expect.contains(check)));
        forks.click(Click::SetChecks(fork.id, [case.expect.clone(), fork.checks].concat()));
        forks.click(Click::SetFurtherTurns(fork.id, case.then.clone()));
        if let Some(text) = case.text.clone().or(customer_words) {
            forks.click(Click::Edit(fork.id, text));
        }
    };
    transcript.once_loaded(message, open);
}
