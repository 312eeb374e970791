//! The fork panel: its head, and what it shows while the fork is made, failed or ready.

use api::error::ApiError;
use leptos::prelude::*;
use model::{
    compare::report,
    fork::{Attempt, Click, Opening},
    format::counted,
};
use platform::{focus::focus, history::absolute};
use state::{agent::use_agent, session::use_session, settings::use_settings};
use web_sys::KeyboardEvent;
use widgets::{
    button::{Button, CopyButton},
    dialog::{Question, use_dialogs},
    icon::{Icon, Shape},
    status::{Alert, Skeleton},
};

use super::{
    anchor_link,
    composer::Composer,
    context::{Panel, use_panel},
    production::Production,
    prompt_diff::PromptChanges,
    results::Results,
};

/// `on_leave` is told when the panel goes, so that the focus can return to its row.
#[component]
pub fn ForkPanel(#[prop(into)] on_leave: Callback<()>) -> impl IntoView {
    let panel = Panel::new()?;
    provide_context(panel);
    // The deployed revision may have changed since the page was opened.
    use_agent().details.refresh();
    let hide = move || {
        panel.forks.panel_open.set(false);
        on_leave.run(());
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Escape" && !event.is_composing() {
            hide();
        }
    };
    let opening = Memo::new(move |_| panel.fork.read().opening.clone());
    Some(view! {
        <section class="fork-panel" aria-label="Fork" tabindex="-1" on:keydown=on_key>
            <div class="fork-head">
                <h2>"Fork"</h2>
                <Origin opening />
                <div class="actions">
                    <ReportButton />
                    <DiscardButton on_leave />
                    <Button class="square quiet" label="Hide the panel" on_click=hide><Icon shape=Shape::Close /></Button>
                </div>
            </div>
            <div class="fork-body">
                {move || match opening.get() {
                    Opening::Forking => view! { <Skeleton lines=5 /> }.into_any(),
                    Opening::Failed(error) => view! { <NotForked error /> }.into_any(),
                    Opening::Ready { .. } => view! {
                        <Composer />
                        <Production />
                        <div class="results"><Results /><PromptChanges /></div>
                    }
                    .into_any(),
                }}
            </div>
            <Activity />
        </section>
    })
}

#[component]
fn NotForked(error: ApiError) -> impl IntoView {
    if error.status() == Some(400) {
        return view! { <Alert title="This message cannot be forked" cause=format!("{} Pick another message.", error.cause()) /> };
    }
    let panel = use_panel();
    let again = move || {
        panel.click(panel.fork.with_untracked(|fork| Click::Fork(fork.anchor.clone(), fork.production.clone())))
    };
    let doubt =
        if error.is_unanswered() { " Whether a sandbox was made is unknown, but nothing has run in it." } else { "" };
    view! { <Alert title="Could not fork" cause=format!("{error}{doubt}") on_retry=again /> }
}

#[component]
fn Origin(opening: Memo<Opening>) -> impl IntoView {
    let settings = use_settings();
    let text = move || match opening.get() {
        Opening::Forking => "Copying the conversation into a sandbox…".into(),
        Opening::Failed(_) => "No sandbox is open".into(),
        Opening::Ready { copied, sent_at, .. } => {
            let copied = copied.map(|copied| format!("{} copied", counted(copied as usize, "turn")));
            let sent = sent_at.filter(|at| *at > 0).map(|at| format!("Original sent {}", settings.moment(at)));
            copied.into_iter().chain(sent).collect::<Vec<_>>().join(" · ")
        }
    };
    view! { <p class="note">{text}</p> }
}

#[component]
fn ReportButton() -> impl IntoView {
    let (panel, session) = (use_panel(), use_session());
    let report = move || {
        let link = absolute(&anchor_link(session, &panel.fork.read_untracked().anchor));
        report::markdown(&panel.forks.machine.read_untracked(), &link, &panel.production.read_untracked())
    };
    view! {
        <Show when=move || panel.forks.machine.read().results().next().is_some()>
            <CopyButton label="Copy report" text=report />
        </Show>
    }
}

#[component]
fn DiscardButton(on_leave: Callback<()>) -> impl IntoView {
    let (panel, dialogs) = (use_panel(), use_dialogs());
    let discard = move || {
        panel.click(Click::Discard);
        on_leave.run(());
    };
    let ask = move || {
        if !panel.forks.machine.read_untracked().has_work() {
            return discard();
        }
        let text = "Its results, marks and typed text go, and its held writes are rejected.".into();
        dialogs.confirm(Question { title: "Discard this fork?", text, action: "Discard the fork" }, discard);
    };
    view! { <Button once=true on_click=ask>"Discard"</Button> }
}

/// Stays in sight however far the results are scrolled.
#[component]
fn Activity() -> impl IntoView {
    let panel = use_panel();
    let machine = panel.forks.machine;
    let held = Memo::new(move |_| machine.read().held_writes());
    // Counts the latest Send, and earlier attempts that are still going.
    let progress = Memo::new(move |_| {
        let machine = machine.read();
        let latest = machine.results().map(|attempt| attempt.round).max();
        let counted = machine.results().filter(|attempt| attempt.is_unfinished() || Some(attempt.round) == latest);
        let ended = counted.clone().filter(|attempt| attempt.can_continue()).count();
        machine.results().any(Attempt::is_unfinished).then(|| format!("{ended} of {} finished", counted.count()))
    });
    view! {
        <div class="activity" class:idle=move || progress.read().is_none()>
            <span role="status">{move || progress.get()}</span>
            <div class="actions">
                <Show when=move || held.get() != 0>
                    <Button class="small" on_click=|| focus(".hold:not(.settled)")>
                        {move || format!("Go to {}", counted(held.get(), "held write"))}
                    </Button>
                </Show>
                <Show when=move || machine.read().can_stop()>
                    <Button class="small" once=true on_click=move || panel.click(Click::Stop)>"Stop"</Button>
                </Show>
            </div>
        </div>
    }
}
