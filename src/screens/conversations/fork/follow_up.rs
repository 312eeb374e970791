//! A further turn in an attempt's own sandbox.

use leptos::prelude::*;
use model::fork::{Attempt, AttemptId, Click};
use widgets::{
    button::Button,
    dialog::{Question, use_dialogs},
    disclosure::Disclosure,
    status::Alert,
    text_fields::TextBox,
};

use super::context::use_panel;

/// Of attempts that did the same, the first that can be is continued. It then gets a card of its own.
#[component]
pub fn FollowUp(members: Memo<Vec<AttemptId>>) -> impl IntoView {
    let forks = use_panel().forks;
    let candidate = Memo::new(move |_| {
        forks.read_attempts(&members.read(), |attempts| {
            // One that is being continued keeps its box, and the focus in it, while its turn runs.
            let fits = |attempt: &&&Attempt| {
                attempt.can_continue() || attempt.follow_up_error.is_some() || attempt.turns.len() > 1
            };
            let has_text = attempts.iter().filter(fits).find(|attempt| !attempt.follow_up.is_empty());
            has_text.or(attempts.iter().find(fits)).map(|attempt| attempt.id)
        })
    });
    view! {
        <For each=move || candidate.get() key=|id| *id let:attempt>
            <FollowUpBox attempt is_one_of_several=move || members.read().len() != 1 />
        </For>
    }
}

#[component]
fn FollowUpBox(attempt: AttemptId, #[prop(into)] is_one_of_several: Signal<bool>) -> impl IntoView {
    let panel = use_panel();
    let forks = panel.forks;
    let text = Memo::new(move |_| forks.read_attempt(attempt, |attempt| attempt.follow_up.clone()).unwrap_or_default());
    let error = Memo::new(move |_| forks.read_attempt(attempt, |attempt| attempt.follow_up_error.clone()).flatten());
    let turns = Memo::new(move |_| forks.read_attempt(attempt, |attempt| attempt.turns.len()).unwrap_or(0));
    let real_next =
        Memo::new(move |_| panel.fork.read().original.later_messages.get(turns.get().checked_sub(1)?).cloned());
    let cases_next = Memo::new(move |_| Some(panel.then.read().get(turns.get().checked_sub(1)?)?.text.clone()));
    let summary = move || match forks.read_attempt(attempt, Attempt::name) {
        Some(name) if is_one_of_several.get() => format!("Continue {name}"),
        _ => "Continue this attempt".into(),
    };
    let edit = move |text: String| panel.click(Click::EditFollowUp(attempt, text));
    let dialogs = use_dialogs();
    let take = move |next: Memo<Option<String>>, whose: &str| {
        let next = next.get_untracked().unwrap_or_default();
        if text.with_untracked(|typed| typed.trim().is_empty() || *typed == next) {
            return edit(next);
        }
        let text = format!("{whose} next message takes the place of what you typed.");
        let question = Question { title: "Replace your text?", text, action: "Replace it" };
        dialogs.confirm(question, move || edit(next.clone()));
    };
    let send = move || panel.click(Click::SendFollowUp(attempt));
    let cannot_send =
        move || text.read().trim().is_empty() || forks.read_attempt(attempt, Attempt::can_continue) != Some(true);
    let refusal = move || {
        let error = error.get()?;
        let cause = if error.status() == Some(404) {
            "The sandbox has expired, so this attempt cannot go on. Send makes a fresh fork.".into()
        } else {
            error.to_string()
        };
        Some(view! { <Alert title="The turn was not sent" cause /> })
    };
    let is_in_use = !text.read_untracked().is_empty() || turns.get_untracked() > 1;
    view! {
        <Disclosure summary open=RwSignal::new(is_in_use)>
            <div class="stack">
                {refusal}
                <TextBox label="Next message" value=text on_edit=edit on_submit=send />
                <div class="inline">
                    <Button class="primary" once=true unavailable=cannot_send on_click=send>
                        "Continue"
                    </Button>
                    <Show when=move || real_next.read().is_some()>
                        <Button on_click=move || take(real_next, "The customer's real")>
                            "Use the customer's real next message"
                        </Button>
                    </Show>
                    <Show when=move || cases_next.read().is_some()>
                        <Button on_click=move || take(cases_next, "The case's")>"Use the case's next message"</Button>
                    </Show>
                    <p class="note">"Starts 1 real run."</p>
                </div>
            </div>
        </Disclosure>
    }
}
