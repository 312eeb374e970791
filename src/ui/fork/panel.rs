//! The fork panel: its head, and what it shows while the fork is made, failed or ready.

use leptos::prelude::*;

use super::{composer, production, prompt_diff, results, workbench::Workbench};
use crate::{
    model::{
        compare::report,
        fork::{Anchor, Attempt, Click, Opening},
        format::counted,
        route::{AgentPage, Query},
    },
    ui::{
        agents::scope::AgentScope,
        browser::page::{absolute, focus},
        reactive::{remount, text, when},
        session::Session,
        widgets::{
            controls::{Button, copy_button},
            icon::Icon,
            status::{failure, group, skeleton},
        },
    },
};

pub fn anchor_link(session: Session, anchor: &Anchor) -> String {
    let run = anchor.linked_run.clone().unwrap_or_default();
    let query = Query::default().with("message", anchor.message).with("run", run);
    session.link(&anchor.agent, AgentPage::Topic(anchor.topic.clone()), &query)
}

/// `leave` is told when the panel goes, so that the focus can return to its row.
pub fn view(agent: AgentScope, leave: Callback<()>) -> AnyView {
    let Some(work) = Workbench::new(agent) else { return ().into_any() };
    // The deployed revision may have changed since the page was opened.
    agent.details.progress.reload();
    let hide = move || {
        work.forks.panel_open.set(false);
        leave.run(());
    };
    let body = remount(
        move || work.bench.read().opening.clone(),
        move |opening| match opening {
            Opening::Forking => skeleton(5),
            Opening::Failed(error) => {
                let again = move |()| {
                    work.click(
                        work.bench.with_untracked(|bench| Click::Fork(bench.anchor.clone(), bench.production.clone())),
                    )
                };
                match error.status() {
                    Some(400) => failure(
                        "This message cannot be forked",
                        format!("{} Pick another message.", error.cause()),
                        None,
                    ),
                    _ if error.is_unanswered() => {
                        let cause =
                            format!("{error} Whether a sandbox was made is unknown, but nothing has run in it.");
                        failure("Could not fork", cause, Some(Callback::new(again)))
                    }
                    _ => failure("Could not fork", error.to_string(), Some(Callback::new(again))),
                }
            }
            Opening::Ready { .. } => vec![
                composer::view(work),
                production::view(work),
                group("results", vec![results::view(work), prompt_diff::view(work)]),
            ]
            .into_any(),
        },
    );
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Escape" && !event.is_composing() {
            hide();
        }
    };
    let actions = vec![
        report_button(work),
        discard_button(work, leave),
        Button::icon(Icon::Close, "Hide the panel").class("square quiet").on(hide),
    ];
    view! {
        <section class="fork-panel" aria-label="Fork" tabindex="-1" on:keydown=on_key>
            <div class="fork-head">
                <h2>"Fork"</h2>
                <p class="note">{text(move || origin(work))}</p>
                {group("actions", actions)}
            </div>
            {group("fork-body", vec![body])}
            {activity(work)}
        </section>
    }
    .into_any()
}

fn origin(work: Workbench) -> String {
    match &work.bench.read().opening {
        Opening::Forking => "Copying the conversation into a sandbox…".into(),
        Opening::Failed(_) => "No sandbox is open".into(),
        Opening::Ready { copied, sent_at, .. } => {
            let copied = copied.map(|copied| format!("{} copied", counted(copied as usize, "turn")));
            let sent = sent_at.filter(|at| *at > 0).map(|at| format!("Original sent {}", work.agent.app.moment(at)));
            copied.into_iter().chain(sent).collect::<Vec<_>>().join(" · ")
        }
    }
}

fn report_button(work: Workbench) -> AnyView {
    let report = move |()| {
        let link = absolute(&anchor_link(work.agent.session, &work.bench.read_untracked().anchor));
        report::markdown(&work.forks.machine.read_untracked(), &link, &work.production.read_untracked())
    };
    when(
        move || work.forks.machine.read().results().next().is_some(),
        move || copy_button(work.agent.app.dialogs, "Copy report", "", Callback::new(report)),
    )
}

fn discard_button(work: Workbench, leave: Callback<()>) -> AnyView {
    let discard = move || {
        work.click(Click::Discard);
        leave.run(());
    };
    Button::new("Discard", "").once().on(move || {
        if !work.forks.machine.read_untracked().has_work() {
            return discard();
        }
        let text = "Its results, marks and typed text go, and its held writes are rejected.";
        work.agent.app.dialogs.confirm("Discard this fork?", text.into(), "Discard the fork", discard);
    })
}

/// Stays in sight however far the results are scrolled.
fn activity(work: Workbench) -> AnyView {
    let held = Memo::new(move |_| work.forks.machine.read().held_writes());
    let find_held = move || {
        Button::new(text(move || format!("Go to {}", counted(held.get(), "held write"))), "small")
            .on(|| focus(".hold:not(.settled)"))
    };
    let stop = move || Button::new("Stop", "small").once().on(move || work.click(Click::Stop));
    let actions =
        vec![when(move || held.get() > 0, find_held), when(move || work.forks.machine.read().can_stop(), stop)];
    view! { <div class="activity" class:idle=move || progress(work).is_empty()><span role="status">{text(move || progress(work))}</span>{group("actions", actions)}</div> }.into_any()
}

/// Counts the latest Send, and earlier attempts that are still going.
fn progress(work: Workbench) -> String {
    let machine = work.forks.machine.read();
    let latest = machine.results().map(|attempt| attempt.round).max();
    let counted = machine.results().filter(|attempt| attempt.is_unfinished() || Some(attempt.round) == latest);
    let ended = counted.clone().filter(|attempt| attempt.can_continue()).count();
    if machine.results().any(Attempt::is_unfinished) {
        format!("{ended} of {} finished", counted.count())
    } else {
        String::new()
    }
}
