//! What to send and how: the message, the revisions, the attempts, and whether writes are held.

use leptos::prelude::*;

use super::workbench::Workbench;
use crate::{
    model::{
        fork::{Click, MOST_ATTEMPTS, Sides},
        format::counted,
    },
    ui::{
        browser::page::{after_render, bring_into_view, focus},
        reactive::{flag, live, nothing, text, when},
        widgets::{
            controls::{Button, Choice, button, checkbox, external_link, field, radios, text_box, unique_id},
            status::{Tone, failure, group, note, notice, paragraph},
        },
    },
};

pub fn view(work: Workbench) -> AnyView {
    after_render(|| focus(".fork-panel:focus textarea"));
    // While the field holds no valid number, what Send would start is not what is shown.
    let attempts_are_valid = RwSignal::new(true);
    let can_send = flag(move || work.forks.machine.read().can_send() && attempts_are_valid.get());
    let send = move || {
        if can_send.get_untracked() {
            work.click(Click::Send);
            after_render(|| bring_into_view(".results"));
        }
    };
    let message = text_box(
        "Customer message",
        text(move || work.bench.read().text.clone()),
        Callback::new(move |text| work.click(Click::Edit(text))),
        Callback::new(move |()| send()),
    );
    let invalid = when(
        move || !attempts_are_valid.get(),
        || failure("Attempts is out of range", format!("Enter a whole number from 1 to {MOST_ATTEMPTS}."), None),
    );
    let sending = vec![
        Button::new("Send", "primary").unavailable(flag(move || !can_send.get())).once().on(send),
        view! { <span class="note">{text(move || cost(work))}</span> }.into_any(),
    ];
    let options = group("toolbar", vec![sides(work), attempts(work, attempts_are_valid), holding(work)]);
    group("composer", vec![warning(work), message, options, invalid, revisions(work), group("inline", sending)])
}

fn warning(work: Workbench) -> AnyView {
    let unheld = when(
        move || !work.bench.read().holds_writes(),
        || notice(Tone::Bad, "Holding is off for the next turn: its writes will run without asking.", nothing()),
    );
    let scripted = if work.agent.session.is_demo() { " In this demo, every reply and tool is scripted." } else { "" };
    vec![notice(Tone::Warn, format!("Tools run for real, on today's data.{scripted}"), nothing()), unheld].into_any()
}

fn sides(work: Workbench) -> AnyView {
    let choice = |(label, sides): (&'static str, Sides)| Choice {
        label,
        checked: flag(move || work.bench.read().sides == sides),
        disabled: flag(move || sides != Sides::Deployed && !work.bench.read().has_draft()),
        choose: Callback::new(move |()| work.click(Click::Choose(sides))),
    };
    radios(
        "Run with",
        [("Deployed", Sides::Deployed), ("Draft", Sides::Draft), ("Both", Sides::Both)].map(choice).into(),
    )
}

fn attempts(work: Workbench, valid: RwSignal<bool>) -> AnyView {
    let id = unique_id();
    let on_input = move |event| {
        let each = event_target_value(&event).trim().parse().ok().filter(|each| (1..=MOST_ATTEMPTS).contains(each));
        valid.set(each.is_some());
        each.inspect(|each| work.click(Click::SetAttempts(*each)));
    };
    let (start, most) = (work.bench.read_untracked().attempts_each.to_string(), MOST_ATTEMPTS.to_string());
    field(
        "Attempts",
        id.clone(),
        view! { <input id=id type="number" min="1" max=most value=start on:input=on_input /> }.into_any(),
    )
}

fn holding(work: Workbench) -> AnyView {
    let change = move |hold: bool| {
        if hold {
            return work.click(Click::HoldWrites);
        }
        let mut sentences = work.forks.machine.read_untracked().earlier_writes(None, None);
        sentences.push(
            "The next turn's writes, such as refunds and booking changes, will run at once on real data. \
             Production may have made them already. Holding is back on after that turn."
                .into(),
        );
        work.agent.app.dialogs.confirm(
            "Let writes run without approval?",
            sentences.join(" "),
            "Turn holding off",
            move || work.click(Click::ConfirmUnheld),
        );
    };
    let several = flag(move || work.bench.read().runs() > 1);
    checkbox("Hold writes for approval", flag(move || work.bench.read().holds_writes()), several, Callback::new(change))
}

fn cost(work: Workbench) -> String {
    let runs = work.bench.read().runs();
    let held = if runs > 1 { " Holding stays on, since each would repeat a write." } else { "" };
    format!("Starts {}.{held}", counted(runs, "real run"))
}

fn revisions(work: Workbench) -> AnyView {
    let draft = Memo::new(move |_| work.bench.read().draft.clone());
    live(move || {
        let (original, deployed, base) =
            (work.production.read().revision, work.deployed_revision(), untrack(|| work.draft_base()));
        let mut facts: Vec<String> = Vec::new();
        facts.extend(original.map(|number| format!("Revision {number} ran the original.")));
        facts.extend(deployed.map(|number| format!("Revision {number} is deployed now.")));
        let recheck = || button("Look again", "small", move || work.click(Click::CheckDraft));
        let about_draft = match draft.get() {
            None => nothing(),
            Some(Ok(draft)) if !draft.has_draft => {
                let editor = work.agent.app.config.editor_link(&work.agent.session.workspace(), &work.agent.id());
                facts.push("Draft and Both are off, because you have no draft of this agent.".into());
                vec![external_link("Open the editor", "note", editor), recheck()].into_any()
            }
            Some(Ok(draft))
                if draft.on_current_revision == Some(false)
                    || base.zip(deployed).is_some_and(|(base, now)| base < now) =>
            {
                let number = base.map(|number| format!(", {number}")).unwrap_or_default();
                paragraph("note warn-text", format!("Your draft is based on an older revision{number}."))
            }
            Some(Ok(_)) => {
                facts.extend(base.map(|number| format!("Your draft is based on revision {number}.")));
                nothing()
            }
            Some(Err(error)) => {
                facts.push(format!("Draft and Both are off, because the draft could not be read. {}", error.cause()));
                recheck()
            }
        };
        group("inline", vec![note(facts.join(" ")), about_draft])
    })
}
