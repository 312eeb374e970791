//! Editing a fork's checks, with what the original and the attempts suggest.

use leptos::prelude::*;
use model::{
    cases::{Evidence, Example, FurtherTurn},
    fork::Click,
    format::counted,
};
use parts::cases::{CheckEditor, TypedCheck, UnsavedAlert};
use state::{
    agent::use_agent,
    cases::{AgentCases, use_cases},
};
use widgets::button::Button;

use super::{
    context::{Panel, use_panel},
    save_as_case::SaveAsCase,
    tested::record_tests,
};

impl Panel {
    /// What the attempts did in answer to the last of `then`, or at their first turn if that is empty.
    pub fn examples(self, then: &[FurtherTurn]) -> Vec<Example> {
        let resting = self.resting.read();
        let kinds = self.kinds.read();
        self.forks.peek(|machine| {
            resting
                .iter()
                .filter_map(|resting| Example::of_attempt(machine.attempt(resting.id)?, then, &kinds))
                .collect()
        })
    }

    /// `None` while its run is being read, or if storage lost its reply.
    fn original_evidence(self) -> Option<Evidence> {
        let original = self.original.read();
        let fork = self.fork.read();
        let is_being_read =
            [self.run.status, self.trace.status].iter().any(|read| read.is_loading() && !read.has_data());
        let sent = fork.customer_words().filter(|_| !is_being_read && !fork.original_is_lost)?;
        let reply = fork.original.reply.as_deref();
        Some(Evidence::of_original(sent, reply, original.status, original.tools.as_deref(), &self.kinds.read()))
    }
}

#[component]
pub fn ForkChecksEditor() -> impl IntoView {
    let panel = use_panel();
    let AgentCases { library, runner, .. } = use_cases(&use_agent().id());
    Effect::new(move || panel.scores.set(runner.scores.get()));
    record_tests();
    let original = Memo::new(move |_| panel.original_evidence());
    let examples = Memo::new(move |_| {
        original.get().map(Example::original).into_iter().chain(panel.examples(&[])).collect::<Vec<_>>()
    });
    let is_judged = Memo::new(move |_| panel.with_checks(|checks| checks.all().any(|check| check.metric().is_some())));
    let questions = Memo::new(move |_| {
        if !is_judged.get() {
            return Vec::new();
        }
        let original = original.read();
        panel.with_checks(|checks| {
            panel.forks.read(|machine| checks.open_questions(machine.attempts_of(panel.id), original.as_ref()))
        })
    });
    let typed = TypedCheck::default();
    let further_turns = move || {
        let turns = counted(Some(panel.then.read().len()).filter(|turns| *turns > 0)?, "further turn");
        let text = format!("The case has {turns}. To finish an attempt, continue it with the case's next message.");
        let leave_out = move || panel.click(Click::SetFurtherTurns(panel.id, Vec::new()));
        Some(view! {
            <div class="inline">
                <p class="note">{text}</p>
                <Button class="small quiet" on_click=leave_out>
                    "Check only the first turn"
                </Button>
            </div>
        })
    };
    view! {
        <CheckEditor
            checks=panel.checks
            examples
            offered_from=panel.offered_from
            typed
            on_change=move |checks| panel.forks.click(Click::SetChecks(panel.id, checks))
        >
            <SaveAsCase original typed />
            <Show when=move || !questions.read().is_empty()>
                <Button class="small" once=true on_click=move || runner.ask_the_judge(questions.get_untracked())>
                    "Ask the judge"
                </Button>
                <span class="note">
                    {move || format!("{}, which costs money", counted(questions.read().len(), "model call"))}
                </span>
            </Show>
        </CheckEditor>
        {further_turns}
        <UnsavedAlert
            library
            action=move || {
                view! {
                    <Button on_click=move || {
                        library.export();
                    }>"Export cases"</Button>
                }
            }
        />
    }
}
