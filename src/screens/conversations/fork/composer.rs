//! What to send and how: the message, the revisions, the attempts, and whether writes are held.

use leptos::prelude::*;
use model::{
    authoring::meant::PlayableDraft,
    compare::original::NO_PREFETCH,
    fork::{Click, MOST_ATTEMPTS, Sides},
    format::counted,
};
use parts::attempts::AttemptsField;
use platform::{
    focus::{bring_into_view, focus},
    page::after_render,
};
use state::{
    agent::use_agent,
    config::use_config,
    queries::{self, cases::AdminRole},
    query::use_query,
    session::use_session,
};
use widgets::{
    button::{Button, ExternalLink},
    dialog::{Question, use_dialogs},
    fields::{Checkbox, Radio, RadioGroup},
    status::{Alert, Notice, Tone},
    text_fields::TextBox,
};

use super::{
    context::use_panel,
    drafting::{DraftPaneOnDemand, Drafting, EditPromptButton, UnsavedTextQuestion},
};

#[component]
pub fn Composer() -> impl IntoView {
    let panel = use_panel();
    after_render(|| focus(".fork-panel:focus .composer textarea"));
    // While the field holds no valid number, what Send would start is not what is shown.
    let attempts_are_valid = RwSignal::new(true);
    let attempts_at_first = panel.fork.read_untracked().attempts_each;
    let set_attempts = move |typed: Option<u8>| {
        attempts_are_valid.set(typed.is_some());
        if let Some(each) = typed {
            panel.click(Click::SetAttempts(panel.id, each));
        }
    };
    let drafting = Drafting::start();
    let can_send = move || panel.forks.read(|machine| machine.can_send(panel.id)) && attempts_are_valid.get();
    // A Send during a save could run either version of the draft.
    let must_wait = move || !can_send() || drafting.draft.is_busy();
    let send_now = move || {
        if untrack(can_send) {
            panel.click(Click::Send(panel.id));
            after_render(|| bring_into_view(".results"));
        }
    };
    let send = move || {
        if !untrack(must_wait) && !drafting.asks_first() {
            send_now();
        }
    };
    let cost = move || {
        let runs = panel.fork.read().runs();
        let held = if runs > 1 { " With several attempts, every write waits for your approval." } else { "" };
        format!("Starts {}.{held}", counted(runs, "real run"))
    };
    let unheld = move || {
        if panel.forks.read(|machine| machine.attempts_of(panel.id).nth(1).is_some()) {
            "The next Send's writes will run without asking you. If you continue an earlier attempt, its writes still wait."
        } else {
            "The next turn's writes will run without asking you."
        }
    };
    let scripted = if use_config().demo { " In this demo, every reply and tool is scripted." } else { "" };
    view! {
        <DraftPaneOnDemand drafting />
        <div class="composer">
            <Notice tone=Tone::Warn text=format!("Tools run for real, on today's data, unless a connection is set to simulate them.{scripted}") />
            <RoleNotice />
            <Show when=move || !panel.fork.read().is_holding_on()>
                <Notice tone=Tone::Bad text=unheld />
            </Show>
            <TextBox
                label="Customer message"
                value=move || panel.fork.read().text.clone()
                on_edit=move |text: String| panel.click(Click::Edit(panel.id, text))
                on_submit=send
            />
            <div class="toolbar">
                <RadioGroup legend="Run with">
                    <SidesRadio label="Deployed" sides=Sides::Deployed />
                    <SidesRadio label="Draft" sides=Sides::Draft />
                    <SidesRadio label="Both" sides=Sides::Both />
                </RadioGroup>
                <AttemptsField start=attempts_at_first on_change=set_attempts />
                <HoldingSwitch />
            </div>
            <Show when=move || !attempts_are_valid.get()>
                <Alert
                    title="Attempts is out of range"
                    cause=format!("Enter a whole number from 1 to {MOST_ATTEMPTS}.")
                />
            </Show>
            <Revisions />
            <Show when=move || panel.has_prefetch_tools.get()>
                <p class="note">{NO_PREFETCH}</p>
            </Show>
            <div class="inline">
                <Button class="primary" once=true unavailable=must_wait on_click=send>
                    "Send"
                </Button>
                <span class="note">{cost}</span>
                <EditPromptButton drafting />
            </div>
            <UnsavedTextQuestion drafting on_send=send_now />
        </div>
    }
}

#[component]
fn RoleNotice() -> impl IntoView {
    let agent = use_agent();
    let role = use_query(move || Some(queries::cases::admin_role(&agent.id())));
    let text = "This token does not seem to have the Admin role on this agent. If the agent asks for a write, you \
                cannot approve or reject it, and it stays in the approval queue.";
    view! {
        <Show when=move || role.data().is_some_and(|role| *role == AdminRole::SeemsMissing)>
            <Notice tone=Tone::Warn text />
        </Show>
    }
}

#[component]
fn SidesRadio(label: &'static str, sides: Sides) -> impl IntoView {
    let panel = use_panel();
    view! {
        <Radio
            label
            checked=move || panel.fork.read().sides == sides
            disabled=move || sides != Sides::Deployed && panel.fork.read().draft().is_none()
            on_choose=move || panel.click(Click::Choose(panel.id, sides))
        />
    }
}

#[component]
fn HoldingSwitch() -> impl IntoView {
    let panel = use_panel();
    let dialogs = use_dialogs();
    let change = move |hold: bool| {
        if hold {
            return panel.click(Click::HoldWrites(panel.id));
        }
        let mut sentences = panel.forks.peek(|machine| machine.earlier_writes(panel.id, None, None));
        sentences.push(
            "The next turn's writes, such as refunds and booking changes, will run at once on real data. \
             The original run may have made them already. After that turn, writes wait for your approval again."
                .into(),
        );
        let question = Question {
            title: "Let writes run without approval?",
            text: sentences.join(" "),
            action: "Turn holding off",
        };
        dialogs.confirm(question, move || panel.click(Click::ConfirmUnheld(panel.id)));
    };
    view! {
        <Checkbox
            label="Hold writes for approval"
            checked=move || panel.fork.read().is_holding_on()
            locked=move || panel.fork.read().runs() != 1
            on_change=change
        />
    }
}

#[component]
fn Revisions() -> impl IntoView {
    let panel = use_panel();
    let agent = use_agent();
    let editor = use_config().editor_link(&use_session().workspace(), &agent.id());
    let draft = Memo::new(move |_| panel.fork.read().draft.clone());
    let look_again = move || {
        view! {
            <Button class="small" on_click=move || panel.click(Click::DraftChanged(agent.id()))>
                "Look again"
            </Button>
        }
    };
    move || {
        let deployed = agent.deployed_revision();
        let base = untrack(|| panel.draft_base());
        let mut facts: Vec<String> = Vec::new();
        facts.extend(panel.original.read().revision.map(|number| format!("Revision {number} ran the original.")));
        facts.extend(deployed.map(|number| format!("Revision {number} is deployed now.")));
        let is_behind = base.zip(deployed).is_some_and(|(base, now)| base < now);
        let about_draft = match draft.get() {
            None => ().into_any(),
            Some(Ok(PlayableDraft { displaced_by: Some(other), .. })) => {
                let text = format!(
                    "Draft and Both are off, because Fruxon would run your other draft, on revision {other}. \
                     Under Edit prompt, open that one to test it or to discard it."
                );
                view! {
                    <p class="note warn-text">{text}</p>
                    {look_again()}
                }
                .into_any()
            }
            Some(Ok(draft)) if !draft.has_draft => {
                facts.push(
                    "Draft and Both are off, because you have no draft of this agent in progress. \
                     Edit prompt starts one."
                        .into(),
                );
                view! {
                    <ExternalLink class="note" href=editor.clone()>
                        "Open the editor"
                    </ExternalLink>
                    {look_again()}
                }
                .into_any()
            }
            Some(Ok(draft)) if is_behind || (base.is_none() && draft.on_current_revision == Some(false)) => {
                let number = base.map(|number| format!(", {number}")).unwrap_or_default();
                view! { <p class="note warn-text">{format!("Your draft is based on an older revision{number}.")}</p> }
                    .into_any()
            }
            Some(Ok(_)) => {
                facts.extend(base.map(|number| format!("Your draft is based on revision {number}.")));
                ().into_any()
            }
            Some(Err(error)) => {
                facts.push(format!("Draft and Both are off, because the draft could not be read. {}", error.cause()));
                look_again().into_any()
            }
        };
        view! {
            <div class="inline">
                <p class="note">{facts.join(" ")}</p>
                {about_draft}
            </div>
        }
    }
}
