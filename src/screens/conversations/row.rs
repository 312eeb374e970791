//! One row of a transcript, and the line below it where a new episode begins.

mod activity;

use std::sync::Arc;

use api::{
    ids::{Id, MessageId},
    sandbox,
    topics::{Author, EndCause, EpisodeKind},
};
use leptos::prelude::*;
use model::{
    route::{AgentPage, Params},
    transcript::{find::Site, rows::Row},
};
use platform::{page::is_repeat, text::preview};
use state::{
    agent::use_agent,
    navigation::use_navigation,
    session::{Session, use_session},
    settings::use_settings,
};
use widgets::{
    button::CopyButton,
    icon::{Icon, Shape},
    message_text::{MessageText, PlainText, Sought},
    status::{Notice, Tone},
};

use self::activity::TurnActivity;
use crate::{fork_link::RowBadges, transcript::use_transcript};

const READ_ONLY: &str = "This token is read-only: forking needs the agents:test scope.";

pub fn fork_obstacle(session: Session, row: &Row) -> Option<&'static str> {
    row.fork_obstacle().or((!session.allows(sandbox::SCOPE)).then_some(READ_ONLY))
}

#[component]
pub fn MessageRow(id: MessageId) -> impl IntoView {
    let messages = use_transcript().messages;
    let row = messages.rows.with_untracked(|rows| rows.get(rows.index_of(id)?).cloned());
    // The line belongs to the older row, so that loading older rows never changes one that is already shown.
    let episode_line = move || {
        messages.additions_below.track();
        let (ended, begun) = messages.rows.with_untracked(|rows| rows.episode_change_below(rows.index_of(id)?))?;
        Some(view! { <EpisodeLine ended begun /> })
    };
    let is_customer_turn = row.as_ref().is_some_and(|row| row.is_customer_turn());
    view! {
        {(!is_customer_turn).then(|| view! { <TurnActivity id /> })}
        {row.map(|row| view! { <Message row /> })}
        {is_customer_turn.then(|| view! { <TurnActivity id /> })}
        <OpeningLine id />
        {episode_line}
    }
}

#[component]
fn Message(row: Arc<Row>) -> impl IntoView {
    let transcript = use_transcript();
    let id = row.id;
    let opened = transcript.opened(id);
    let kind = match row.author {
        _ if row.is_tool_note() => "other",
        Author::Participant => "customer",
        Author::Agent => "agent",
        Author::HumanOperator => "colleague",
        Author::Platform | Author::Unknown => "other",
    };
    let shown_bytes = RwSignal::from(opened.bytes);
    let raw = RwSignal::from(opened.raw);
    let shown_row = row.clone();
    let words = move || {
        let text = shown_row.text.clone();
        let current = Signal::derive(move || match transcript.found.get().filter(|found| found.message == id)?.site {
            Site::Text(rank) => Some(rank),
            Site::Call(_) => None,
        });
        let sought = Sought { needle: transcript.needle.get(), current };
        if text.trim().is_empty() {
            view! { <p class="muted">"Empty message"</p> }.into_any()
        } else if shown_row.is_customer_turn() || shown_row.is_tool_note() {
            view! { <PlainText text sought shown_bytes /> }.into_any()
        } else {
            view! { <MessageText text sought shown_bytes raw /> }.into_any()
        }
    };
    view! {
        <article
            class=format!("message {kind}")
            class:current=move || transcript.current.get() == Some(id)
            data-message-id=id.to_string()
            aria-label=format!("{} message", row.author_label())
            tabindex="-1"
            on:click=move |_| transcript.choose(id)
        >
            <MessageHead row=row.clone() />
            {words}
            {move || transcript.linked_run(id).map(|run| view! { <MatchedByTime run /> })}
        </article>
    }
}

#[component]
fn MessageHead(row: Arc<Row>) -> impl IntoView {
    let transcript = use_transcript();
    let agent = use_agent();
    let settings = use_settings();
    let navigation = use_navigation();
    let id = row.id;
    let at = row.at;
    let run =
        row.run.clone().filter(|_| row.is_agent_reply()).map(|run| agent.link(AgentPage::Run(run), &Params::default()));
    let address = move || {
        let topic = AgentPage::Topic(transcript.topic_id.get_value());
        navigation.shareable(&agent.link(topic, &Params::default().with("message", id)))
    };
    view! {
        <div class="message-head">
            <div class="inline">
                <span class="author">{row.author_label()}</span>
                {row
                    .sender
                    .clone()
                    .map(|sender| {
                        view! {
                            <span class="sender" dir="auto">
                                {sender}
                            </span>
                        }
                    })}
                <span class="muted">{move || at.map(|at| settings.moment(at))}</span>
                <RowBadges message=id badges=transcript.forks.fork_badges />
                <RowBadges message=id badges=transcript.forks.case_badges />
            </div>
            <div class="actions">
                {run.map(|href| view! { <a class="button quiet small run-link" href=href>"Open this run"</a> })}
                <CopyButton label="Copy link" class="quiet small" text=address />
                {(!row.is_tool_note()).then(|| view! { <ForkButton row /> })}
            </div>
        </div>
    }
}

/// Where the row cannot be forked, the button stays and says why.
#[component]
fn ForkButton(row: Arc<Row>) -> impl IntoView {
    let transcript = use_transcript();
    let session = use_session();
    let id = row.id;
    let obstacle = Memo::new(move |_| fork_obstacle(session, &row));
    let reason_id = move || format!("why-not-{id}");
    view! {
        <span
            class="explained"
            class:dismissed=move || transcript.reason_dismissed.get()
            on:pointerenter=move |_| transcript.reason_dismissed.set(false)
            on:focusin=move |_| transcript.reason_dismissed.set(false)
        >
            <button
                type="button"
                class="button small fork-here"
                aria-disabled=move || obstacle.get().map(|_| "true")
                aria-describedby=move || obstacle.get().map(|_| reason_id())
                on:click=move |event| {
                    if obstacle.get_untracked().is_none() && !is_repeat(&event) {
                        transcript.fork_at(id);
                    }
                }
            >
                <Icon shape=Shape::Fork />
                "Fork here"
            </button>
            <span class="reason" id=reason_id()>
                {move || obstacle.get()}
            </span>
        </span>
    }
}

#[component]
fn MatchedByTime(run: Id) -> impl IntoView {
    let href = use_agent().link(AgentPage::Run(run), &Params::default());
    view! {
        <Notice
            tone=Tone::Warn
            text="The run has left no reply. This is the customer's turn just before it, matched by time."
        >
            <a href=href>"Open the run"</a>
        </Notice>
    }
}

/// Stands below the last row of the turn that opened this conversation from another.
#[component]
fn OpeningLine(id: MessageId) -> impl IntoView {
    let origin = use_transcript().origin;
    let agent = use_agent();
    move || {
        let origin = origin.data()?;
        let turn = origin.opening_turn.as_ref()?;
        turn.messages.iter().map(|message| message.id).max().filter(|last| *last == id)?;
        let reason = origin.reason.as_ref().map(|reason| format!(" Its reason: {}", preview(reason, 300)));
        let home = turn
            .topic_id
            .clone()
            .map(|home| agent.link(AgentPage::Topic(home), &Params::default().with("message", id)));
        Some(view! {
            <div class="episode">
                <span>
                    "The turn above opened this conversation from the customer's " <a href=home>"main one"</a> "."
                    {reason}
                </span>
            </div>
        })
    }
}

#[component]
fn EpisodeLine(ended: Id, begun: Id) -> impl IntoView {
    let episodes = use_transcript().episodes;
    let about = move || {
        let episodes = episodes.data().unwrap_or_default();
        let find = |id: &Id| episodes.iter().find(|episode| episode.legacy_agent_session_id.as_ref() == Some(id));
        let by_trigger = find(&begun).is_some_and(|episode| episode.kind == EpisodeKind::Trigger);
        let cause = find(&ended)
            .filter(|episode| episode.ended_at.is_some_and(|at| at > 0) && episode.end_cause != EndCause::Unknown);
        format!(
            "New episode{}: from here on, the agent does not remember the messages above.{}",
            if by_trigger { ", started by a trigger" } else { "" },
            cause.map(|episode| format!(" {}.", episode.end_cause.label())).unwrap_or_default()
        )
    };
    view! { <div class="episode">{about}</div> }
}
