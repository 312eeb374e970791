//! The fork panel: its head, and what it shows while the fork is made, failed or ready.

use api::error::ApiError;
use leptos::prelude::*;
use model::{
    fork::{Click, ForkId, Opening},
    format::counted,
};
use parts::on_demand::OnDemand;
use platform::keys::on_press;
use state::{agent::use_agent, settings::use_settings};
use widgets::{
    button::Button,
    dialog::use_dialogs,
    icon::{Icon, Shape},
    status::{Alert, Skeleton},
};

use super::{
    activity::Activity,
    composer::Composer,
    context::{Panel, use_panel},
    open_forks::discard_question,
    show_panel,
};
use crate::fork_link::ForkModules;

/// `on_leave` is told when the panel goes, so that the focus can return to its row.
#[component]
pub fn ForkPanel(id: ForkId, #[prop(into)] on_leave: Callback<()>) -> impl IntoView {
    let panel = Panel::new(id)?;
    provide_context(panel);
    let modules = expect_context::<ForkModules>();
    // The deployed revision may have changed since the page was opened.
    use_agent().details.refresh();
    let hide = move || {
        panel.forks.panel_open.set(false);
        on_leave.run(());
    };
    let wide = panel.forks.panel_wide;
    let on_key = on_press(move |press| {
        if press.name() == "Escape" && press.within("dialog").is_none() {
            hide();
        }
    });
    let opening = Memo::new(move |_| panel.fork.read().opening.clone());
    Some(view! {
        <section class="fork-panel" class:wide=move || wide.get() aria-label="Fork" tabindex="-1" on:keydown=on_key>
            <div class="fork-head">
                <h2>"Fork"</h2>
                <Origin opening />
                <div class="actions">
                    <DiscardButton on_hide=hide />
                    <Button class="quiet widen" on_click=move || wide.update(|wide| *wide = !*wide)>
                        {move || if wide.get() { "Narrow" } else { "Widen" }}
                    </Button>
                    <Button class="square quiet" label="Hide the panel" on_click=hide>
                        <Icon shape=Shape::Close />
                    </Button>
                </div>
            </div>
            <div class="fork-body">
                {move || match opening.get() {
                    Opening::Forking => view! { <Skeleton lines=5 /> }.into_any(),
                    Opening::Failed(error) => view! { <NotForked error /> }.into_any(),
                    Opening::Ready { .. } => {
                        view! {
                            <Composer />
                            <div class="checks-slot">
                                <OnDemand module=modules.checks_editor props=() what="the checks" skeleton=false />
                            </div>
                            <div class="results">
                                <OnDemand module=modules.results props=() what="the replies" />
                                <OnDemand module=modules.prompt_changes props=() what="the prompt's changes" skeleton=false />
                            </div>
                        }
                            .into_any()
                    }
                }}
            </div>
            <Activity />
        </section>
    })
}

#[component]
fn NotForked(error: ApiError) -> impl IntoView {
    if error.status() == Some(400) {
        let cause = format!("{} Pick another message.", error.cause());
        return view! { <Alert title="This message cannot be forked" cause /> };
    }
    let panel = use_panel();
    let again = move || {
        let fork = panel.fork.get_untracked();
        panel.forks.open(fork.anchor, fork.original, Some(fork.text));
        show_panel(panel.forks);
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
fn DiscardButton(#[prop(into)] on_hide: Callback<()>) -> impl IntoView {
    let panel = use_panel();
    let dialogs = use_dialogs();
    // The panel is hidden too, or another fork of this conversation would take this one's place under the pointer.
    let discard = move || {
        panel.forks.click(Click::Discard(panel.id));
        // The panel can go while the question is open.
        on_hide.try_run(());
    };
    let ask = move || {
        if !panel.forks.peek(|machine| machine.has_work(panel.id)) {
            return discard();
        }
        dialogs.confirm(discard_question(panel.forks, panel.id), discard);
    };
    view! {
        <Button once=true on_click=ask>
            "Discard"
        </Button>
    }
}
