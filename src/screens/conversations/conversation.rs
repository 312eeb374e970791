//! The conversation page: its title, the transcript, and the fork panel beside it.

use api::ids::Id;
use api::paging::STALLED;
use leptos::prelude::*;
use model::{
    format::{count, counted},
    transcript::rows::MOST_MESSAGES,
};
use parts::{
    customer::CustomerName,
    loaded::{LoadFailure, PageLimit},
    on_demand::{Module, OnDemand, fetch_ahead},
};
use platform::{page::media_matches, text::preview};
use state::{agent::use_agent, errand::ForkErrand, navigation::use_navigation, session::use_session};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
    status::{Alert, Empty, Notice, Skeleton, Tone, TopicBadges},
};

use crate::{
    find_bar::FindBar,
    fork_link::ForkModules,
    keys::Shortcuts,
    messages::{Messages, Reach},
    neighbours::{NeighbourButtons, Neighbours},
    row::MessageRow,
    scroller::ScrolledRows,
    side_pane::{ActionsMenu, SidePane},
    transcript::{Transcript, use_transcript},
    turns::ReadAllTurns,
};

const HAS_ROOM_BESIDE: &str = "(width >= 1100px)";

#[component]
pub fn ConversationScreen(id: Id, modules: ForkModules) -> impl IntoView {
    let transcript = Transcript::new(id);
    provide_context(transcript);
    provide_context(modules);
    if let Some(ForkErrand { message, offers_checks }) = use_navigation().take_errand() {
        transcript.forks.offers_checks_at.set_value(offers_checks.then_some(message));
        transcript.once_loaded(message, move || transcript.fork_at(message));
    }
    use_agent()
        .set_title(move || transcript.topic.data().map_or("Conversation".into(), |topic| preview(topic.title(), 60)));
    let messages = transcript.messages;
    let has_no_rows = move || messages.rows.read().is_empty();
    let neighbours = Neighbours::of(transcript.topic_id);
    let has_side_pane = Memo::new(move |_| media_matches(HAS_ROOM_BESIDE) && !transcript.forks.is_panel_shown.get());
    view! {
        <div class="conversation">
            <div class="transcript">
                <div class="transcript-head">
                    <Title />
                    <FindBar />
                    <div class="actions">
                        <Show when=move || !has_side_pane.get()>
                            <ActionsMenu />
                        </Show>
                        <NeighbourButtons neighbours />
                        <Button
                            class="square quiet"
                            label="Refresh"
                            unavailable=move || messages.newer.is_loading()
                            on_click=move || transcript.refresh()
                        >
                            <Icon shape=Shape::Refresh />
                        </Button>
                        <Shortcuts neighbours />
                    </div>
                </div>
                <div class="banners">
                    <Failures />
                    <PageLimit list=transcript.episodes what="episodes" />
                    <PagingNotices messages />
                    <LinkProblem />
                    <div role="status">{move || neighbours.dead_end.get().map(|text| view! { <Notice text /> })}</div>
                </div>
                <Show when=move || has_no_rows() && messages.older.is_loading()>
                    <Skeleton lines=8 />
                </Show>
                <Show when=move || has_no_rows() && !messages.has_older()>
                    <Empty title="No messages" advice="Nothing has been written in this conversation." />
                </Show>
                <ScrolledRows scroller=messages.scroller head=move || oldest_end(messages) let:id>
                    <MessageRow id />
                </ScrolledRows>
            </div>
            <Show when=move || has_side_pane.get()>
                <SidePane />
            </Show>
            <ForksOnDemand module=modules.fork_side />
            <ReadAllTurns />
        </div>
    }
}

/// The fork's code is fetched once the rows are painted, so that it delays no reader and is there for Fork here.
#[component]
fn ForksOnDemand(module: &'static Module) -> impl IntoView {
    let Transcript { messages, forks, .. } = use_transcript();
    let session = use_session();
    let is_there = fetch_ahead(module, move || !messages.rows.read().is_empty() || !messages.older.is_loading());
    let is_needed = Memo::new(move |before: Option<&bool>| {
        before == Some(&true) || is_there.get() || forks.wanted.read().is_some() || session.has_forks.get()
    });
    view! {
        <Show when=move || is_needed.get()>
            <OnDemand module props=() what="the fork panel" skeleton=forks.wanted.read_untracked().is_some() />
        </Show>
    }
}

#[component]
fn Title() -> impl IntoView {
    let topic = use_transcript().topic;
    let customer = Memo::new(move |_| topic.data()?.participant_id.clone());
    view! {
        <div>
            <h2 dir="auto">
                {move || topic.data().map_or("Conversation".into(), |topic| preview(topic.title(), 140))}
            </h2>
            <div class="inline note">
                {move || customer.get().map(|id| view! { <CustomerName id /> })}
                {move || {
                    topic.data().map(|topic| view! { <TopicBadges state=topic.state is_sandbox=topic.is_sandbox /> })
                }}
            </div>
        </div>
    }
}

/// One cause often fails several reads, so only the one that matters most is reported.
#[component]
fn Failures() -> impl IntoView {
    let Transcript { messages, topic, origin, episodes, .. } = use_transcript();
    let reads = [
        (messages.older.status, "the messages"),
        (messages.newer.status, "the latest messages"),
        (topic.status, "the conversation's details"),
        (origin.status, "the turn that opened this conversation"),
        (episodes.status, "the conversation's episodes"),
    ];
    move || {
        let (query, what) = reads.into_iter().find(|(query, _)| query.error().is_some())?;
        Some(view! { <LoadFailure query what /> })
    }
}

fn oldest_end(messages: Messages) -> String {
    if messages.rows.read().is_empty() {
        String::new()
    } else if messages.is_complete() {
        "The conversation begins here".into()
    } else if messages.has_older() {
        "Loading older messages…".into()
    } else if messages.is_stalled() || messages.has_gap.get() {
        STALLED.into()
    } else {
        limit_text()
    }
}

fn limit_text() -> String {
    format!("Retake loads {} messages at most, so older ones are not shown.", count(MOST_MESSAGES as u64))
}

#[component]
fn PagingNotices(messages: Messages) -> impl IntoView {
    let progress = move || {
        let goal = match messages.reach.get() {
            Reach::Everything => "Loading the rest",
            _ => "Loading back to the linked message",
        };
        let of_total = messages.total().map(|total| format!(" of {}", count(total))).unwrap_or_default();
        format!("{goal}: {} loaded{of_total}", counted(messages.rows.read().len(), "message"))
    };
    let stall = move || match messages.total() {
        Some(_) => format!("Older messages are missing. {STALLED}"),
        None => format!("Older messages may be missing. {STALLED}"),
    };
    view! {
        <Show when=move || {
            messages.reach.get() != Reach::InView && !messages.rows.read().is_empty() && !messages.is_refreshing()
        }>
            <Notice tone=Tone::Accent text=progress>
                <Button class="small" on_click=move || messages.reach.set(Reach::InView)>
                    "Cancel"
                </Button>
            </Notice>
        </Show>
        <Show when=move || messages.rows.read().is_full() && !messages.is_complete()>
            <Notice tone=Tone::Warn text=limit_text() />
        </Show>
        <Show when=move || messages.is_stalled()>
            <Notice tone=Tone::Warn text=stall />
        </Show>
        <Show when=move || messages.has_gap.get()>
            <Notice tone=Tone::Warn text=format!("Messages may be missing above the newest ones. {STALLED}") />
        </Show>
    }
}

#[component]
fn LinkProblem() -> impl IntoView {
    let transcript = use_transcript();
    let Transcript { messages, query, .. } = transcript;
    let problem = Memo::new(move |_| match query.read().message() {
        Ok(linked) => {
            let id = linked?;
            let rows = messages.rows.read();
            let would_be_loaded = !messages.is_refreshing()
                && !messages.has_gap.get()
                && !transcript.awaits_opening_turn()
                && (messages.is_complete() || !rows.starts_after(id));
            (would_be_loaded && rows.index_of(id).is_none())
                .then(|| format!("Message {id} is not in this conversation."))
        }
        Err(cause) => Some(cause),
    });
    move || problem.get().map(|cause| view! { <Alert title="The linked message cannot be shown" cause /> })
}
