//! What every page says about the open forks.

use leptos::prelude::*;
use model::{
    fork::{Anchor, Fork, ForkId, ForkStatus, MOST_FORKS, Machine},
    route::{AgentPage, Page},
};
use parts::running::RunBanner;
use platform::frame::is_framed;
use state::{forks::use_forks, navigation::use_navigation};
use widgets::{
    button::Button,
    status::{Alert, Notice, Tone},
};

use super::open_forks::{OpenForks, use_show_fork, waiting_for};

const IN_ANOTHER_TAB: &str = "This tab is a copy. Its forks are open in another tab, and can be answered only there.";
const NOT_STORED: &str = "Until you leave them to that tab, a reload loses the forks that you open here.";

/// The fork that a conversation's panel shows: the one last chosen, or else its newest.
pub fn fork_of_page<'a>(machine: &'a Machine, page: &Page) -> Option<&'a Fork> {
    let is_here = |anchor: &Anchor| *page == Page::Agent(anchor.agent.clone(), AgentPage::Topic(anchor.topic.clone()));
    let mut here = machine.forks().iter().filter(|fork| is_here(&fork.anchor));
    here.clone().find(|fork| Some(fork.id) == machine.selected()).or_else(|| here.next_back())
}

#[component]
pub fn ForkBanner() -> impl IntoView {
    let forks = use_forks();
    let is_full = move || forks.read(|machine| machine.forks().len() >= MOST_FORKS);
    let refusal =
        format!("{MOST_FORKS} forks are open, which is the most. Discard one from Open forks, then fork again.");
    // A refusal is over once there is room, and must not come back when the room is used again.
    Effect::new(move || {
        if !is_full() && forks.was_refused.get_untracked() {
            forks.was_refused.set(false);
        }
    });
    view! {
        // A frame has no top bar.
        {is_framed()
            .then(|| {
                view! {
                    <div class="frame-bar">
                        <OpenForks />
                    </div>
                }
            })}
        <WaitingNotice />
        <RunBanner />
        <Show when=move || forks.was_refused.get()>
            <Alert title="No room for another fork" cause=refusal.clone()>
                <Button class="small" on_click=move || forks.was_refused.set(false)>
                    "Dismiss"
                </Button>
            </Alert>
        </Show>
        <Show when=move || forks.are_in_another_tab.get()>
            <CopyNotice />
        </Show>
    }
}

#[component]
fn CopyNotice() -> impl IntoView {
    let forks = use_forks();
    let has_own_work = Memo::new(move |_| forks.read(|machine| !machine.is_empty()));
    let text =
        move || if has_own_work.get() { format!("{IN_ANOTHER_TAB} {NOT_STORED}") } else { IN_ANOTHER_TAB.into() };
    view! {
        <Notice tone=Tone::Warn text>
            <Show when=move || !has_own_work.get()>
                <Button class="small" on_click=move || forks.take_up_stored_forks()>
                    "Check again"
                </Button>
            </Show>
            <Button class="small" on_click=move || forks.forget_stored_forks()>
                "Leave them to that tab"
            </Button>
        </Notice>
    }
}

/// It tells of the forks that wait for an answer out of sight.
#[component]
fn WaitingNotice() -> impl IntoView {
    let forks = use_forks();
    let navigation = use_navigation();
    let show = use_show_fork();
    let waiting: Memo<Vec<(ForkId, usize, usize)>> = Memo::new(move |_| {
        let route = navigation.route.read();
        let panel_open = forks.panel_open.get();
        forks.read(|machine| {
            let in_sight = fork_of_page(machine, &route.page).filter(|_| panel_open).map(|fork| fork.id);
            let gates = |fork: &Fork| match machine.status(fork) {
                ForkStatus::Waiting { writes, consults } => Some((fork.id, writes, consults)),
                _ => None,
            };
            machine.forks().iter().filter(|fork| Some(fork.id) != in_sight).filter_map(gates).collect()
        })
    });
    let text = move || {
        let waiting = waiting.read();
        let gates = waiting_for(waiting.iter().map(|fork| fork.1).sum(), waiting.iter().map(|fork| fork.2).sum());
        match waiting.len() {
            1 => format!("A fork is open, with {gates} waiting for your answer."),
            several => format!("{several} forks have {gates} waiting for your answer."),
        }
    };
    let show_first = move || {
        if let Some((id, ..)) = waiting.get_untracked().first() {
            show.run(*id);
        }
    };
    view! {
        <Show when=move || !waiting.read().is_empty()>
            <Notice tone=Tone::Warn text>
                <Button class="small" on_click=show_first>
                    {move || if waiting.read().len() == 1 { "Show it" } else { "Show the first" }}
                </Button>
            </Notice>
        </Show>
    }
}
