//! Saved cases in a transcript: the mark on their rows, and opening one as a fork.

use api::ids::MessageId;
use leptos::prelude::*;
use model::{
    fork::Click,
    format::counted,
    route::{AgentPage, Params},
};
use platform::page::after_render;
use state::{agent::use_agent, cases::use_cases, forks::use_forks, navigation::use_navigation};

use crate::transcript::Transcript;

#[component]
pub fn CaseMark(message: MessageId) -> impl IntoView {
    let agent = use_agent();
    let library = use_cases().of(&agent.id()).library;
    move || {
        let (label, query) = match library.at_message(message).as_slice() {
            [] => return None,
            [case] => ("Saved case".to_owned(), Params::default().with("case", &case.id)),
            several => (counted(several.len(), "saved case"), Params::default()),
        };
        Some(view! {
            <a class="badge neutral" href=agent.link(AgentPage::Cases, &query)>
                {label}
            </a>
        })
    }
}

/// Finishes a click on Open as fork, once the case's row has loaded. A fork that is open there keeps the checks and
/// the text that no other case of that row has saved.
pub fn open_wanted_case(transcript: Transcript) {
    let forks = use_forks();
    let agent = use_agent().id();
    let cases = use_cases().of(&agent);
    let wanted = cases.to_fork.write_value().take();
    // The reader may have left before this page came. A later link to the same conversation must not fork it.
    let Some((case, _)) = wanted.filter(|(_, visit)| *visit == use_navigation().visit.get_untracked()) else { return };
    let message = case.message;
    let open = move || {
        transcript.fork_at(message);
        let here = forks.peek(|machine| {
            machine.forks().iter().find(|fork| fork.anchor.message == message && fork.anchor.agent == agent).cloned()
        });
        let Some(mut fork) = here else { return };
        let saved = untrack(|| cases.library.at_message(message));
        let has_saved_text = saved.iter().any(|other| other.text.as_ref() == Some(&fork.text));
        let customer_words = fork.customer_words().filter(|_| has_saved_text).map(str::to_owned);
        fork.checks.retain(|check| saved.iter().all(|other| !other.expect.contains(check)));
        forks.click(Click::SetChecks(fork.id, [case.expect.clone(), fork.checks].concat()));
        if let Some(text) = case.text.clone().or(customer_words) {
            forks.click(Click::Edit(fork.id, text));
        }
    };
    let open = StoredValue::new(Some(open));
    Effect::new(move || {
        if transcript.messages.rows.read().index_of(message).is_some() {
            after_render(move || open.try_update_value(Option::take).flatten().into_iter().for_each(|open| open()));
        }
    });
}
