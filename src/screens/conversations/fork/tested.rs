//! The record of what this fork found on the draft. It outlasts the fork, which is often discarded before Publish.

use api::drafts::DraftVersion;
use leptos::prelude::*;
use model::{authoring::tested::Test, fork::Attempt};
use platform::text::preview;
use state::{agent::use_agent, drafts::Draft, session::use_session};

use super::{anchor_link, context::use_panel};

const LONGEST_QUOTE: usize = 80;

pub fn record_tests() {
    let panel = use_panel();
    let session = use_session();
    let draft = Draft::of(session, &use_agent().id());
    let test = Memo::new(move |_| {
        panel.resting.track();
        let fork = panel.fork.read();
        let known = fork.draft()?;
        let version = DraftVersion { base: known.base_revision?, version: known.version? };
        let (results, standing) = panel.with_checks(|checks| {
            panel.forks.peek(|machine| {
                let mut on_draft = machine.tested_on(&fork.anchor.agent, version);
                on_draft
                    .retain(|attempt| attempt.anchor == fork.anchor && attempt.tested().draft_digest == known.digest);
                let all: Vec<&Attempt> = machine.attempts_of(fork.id).collect();
                (!on_draft.is_empty()).then(|| checks.of_the_draft(&on_draft, &all))
            })
        })?;
        let words = preview(fork.customer_words().unwrap_or_default(), LONGEST_QUOTE);
        Some(Test {
            version,
            digest: known.digest,
            key: format!("fork {} at {}", fork.id.0, fork.anchor.message),
            summary: format!("A fork at “{words}”: {results}."),
            standing,
            link: anchor_link(session, &fork.anchor),
        })
    });
    let message = panel.fork.read_untracked().anchor.message;
    Effect::new(move || {
        if let Some(test) = test.get() {
            draft.record_test(message, test);
        }
    });
}
