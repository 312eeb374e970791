//! Where forks meet a transcript: Fork here, the badges on its rows, and the panel beside it.

use api::ids::{Id, MessageId};
use leptos::prelude::*;
use model::{
    fork::{Anchor, Fork, ForkStatus, Opening},
    route::{AgentPage, Page},
    transcript::exchange::Exchange,
};
use parts::on_demand::OnDemand;
use platform::focus::keep_in_view;
use state::{
    agent::use_agent,
    forks::{Forks, use_forks},
};
use widgets::status::Tone;

use super::{
    notices::fork_of_page,
    panel::ForkPanel,
    sheet::{close_with_back, uncover_transcript},
    show_panel,
};
use crate::{
    fork_link::{ForkModules, RowBadge},
    messages::Reach,
    transcript::{Transcript, use_transcript},
};

#[component]
pub fn ForkSide() -> impl IntoView {
    let transcript = use_transcript();
    let link = transcript.forks;
    let modules = expect_context::<ForkModules>();
    let forks = use_forks();
    let agent = use_agent();
    let page = Page::Agent(agent.id(), AgentPage::Topic(transcript.topic_id.get_value()));
    let own_fork = Memo::new(move |_| {
        forks.read(|machine| {
            fork_of_page(machine, &page).map(|fork| (fork.id, fork.anchor.message, fork.anchor.linked_run.clone()))
        })
    });
    let shown_fork = Memo::new(move |_| own_fork.get().filter(|_| forks.panel_open.get()));
    let is_shown = Memo::new(move |_| shown_fork.read().is_some());
    Effect::new(move || link.is_panel_shown.set(is_shown.get()));
    // It outlasts a fork that is discarded.
    let last_row = StoredValue::new(None);
    Effect::new(move || {
        if let Some((_, row, _)) = shown_fork.get() {
            last_row.set_value(Some(row));
        }
    });
    close_with_back(forks, is_shown, move || {
        keep_in_view(".fork-here:focus");
        last_row.get_value().into_iter().for_each(|row| transcript.focus_row(row, ".fork-here"));
    });
    follow_link(transcript, forks, move || Some(own_fork.get_untracked()?.1));
    show_badges(transcript, forks, agent.id());
    Effect::new(move || {
        if let Some(message) = link.wanted.get() {
            link.wanted.set(None);
            untrack(|| open_fork(transcript, forks, agent.id(), message));
        }
    });
    // On HTTP/1.1, this download would take the connections that the fork's own request needs.
    let may_load_cases = Memo::new(move |before: Option<&bool>| {
        let is_forking = |fork: &Fork| fork.opening == Opening::Forking;
        before == Some(&true)
            || (link.wanted.read().is_none() && !forks.read(|machine| machine.forks().iter().any(is_forking)))
    });
    view! {
        <For each=move || shown_fork.get() key=Clone::clone let((id, row, _))>
            <ForkPanel id on_leave=move || transcript.focus_row(row, ".fork-here") />
        </For>
        <div class="floating-notice">
            <Show when=move || may_load_cases.get()>
                <OnDemand module=modules.saved_cases props=() what="your saved cases" skeleton=false />
            </Show>
        </div>
    }
}

pub fn open_fork(transcript: Transcript, forks: Forks, agent: Id, message: MessageId) {
    let linked_run = transcript.linked_run(message);
    let original = Exchange::at(&transcript.messages.rows.read(), message, linked_run.clone());
    let anchor = Anchor { agent, topic: transcript.topic_id.get_value(), message, linked_run };
    if forks.open(anchor, original, None) {
        show_panel(forks);
        transcript.show(message);
    }
}

/// A link that names no row leads to the forked one. A link to another row must not leave that row covered.
fn follow_link(transcript: Transcript, forks: Forks, forked_row: impl Fn() -> Option<MessageId> + 'static) {
    let linked = Memo::new(move |_| transcript.query.read().message().ok().flatten());
    Effect::new(move |has_run: Option<()>| match (linked.get(), forked_row()) {
        _ if has_run.is_none() && (transcript.is_return || transcript.forks.wanted.read_untracked().is_some()) => {}
        (None, Some(forked)) => transcript.messages.reach.set(Reach::Until(forked)),
        (linked, forked) if linked != forked => uncover_transcript(forks),
        _ => {}
    });
}

fn show_badges(transcript: Transcript, forks: Forks, agent: Id) {
    let badges = Memo::new(move |_| {
        forks.read(|machine| {
            let badge = |fork: &Fork| {
                let (label, tone) = match machine.status(fork) {
                    ForkStatus::Waiting { .. } => ("Fork open, waiting for you", Tone::Warn),
                    _ => ("Fork open", Tone::Accent),
                };
                RowBadge { message: fork.anchor.message, label: label.into(), tone, href: None }
            };
            machine.forks().iter().filter(|fork| fork.anchor.agent == agent).map(badge).collect::<Vec<_>>()
        })
    });
    Effect::new(move || transcript.forks.fork_badges.set(badges.get()));
}
