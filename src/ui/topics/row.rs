//! One row of a transcript, and the line below it where a new episode begins.

use std::sync::Arc;

use leptos::prelude::*;

use super::transcript::Transcript;
use crate::{
    api::{
        ids::{Id, MessageId},
        sandbox,
        topics::{Author, EndCause, EpisodeKind},
    },
    model::{
        route::{AgentPage, Query},
        transcript::rows::Row,
    },
    ui::{
        browser::page::{absolute, is_repeat},
        reactive::{live, text, when},
        runs::trace,
        widgets::{
            controls::{copy_button, disclosure, link},
            icon::{Icon, icon},
            message_text::message_text,
            status::{Tone, badge, group, notice, span},
        },
    },
};

const READ_ONLY: &str = "This token is read-only: forking needs the agents:test scope.";

pub fn view(transcript: Transcript, id: MessageId) -> AnyView {
    let rows = transcript.rows.read_untracked();
    let Some((index, row)) = rows.index_of(id).and_then(|index| Some((index, rows.get(index)?.clone()))) else {
        return ().into_any();
    };
    // The line belongs to the older row, so that loading older rows never changes one that is already shown.
    let episode = rows.episode_change_below(index).map(|(ended, begun)| episode_line(transcript, ended, begun));
    vec![article(transcript, row), episode.into_any()].into_any()
}

pub fn fork_obstacle(transcript: Transcript, row: &Row) -> Option<&'static str> {
    row.fork_obstacle().or((!transcript.agent.session.health.read().allows(sandbox::SCOPE)).then_some(READ_ONLY))
}

fn article(transcript: Transcript, row: Arc<Row>) -> AnyView {
    let (agent, id, at, opened) = (transcript.agent, row.id, row.at, transcript.opened(row.id));
    let kind = match row.author {
        Author::Participant => "customer",
        Author::Agent => "agent",
        Author::HumanOperator => "colleague",
        Author::Platform | Author::Unknown => "other",
    };
    let address = move |()| {
        absolute(&agent.link(AgentPage::Topic(transcript.topic.get_value()), &Query::default().with("message", id)))
    };
    let who = vec![
        span("author", row.author_label().into()),
        row.sender.clone().map(|sender| span("sender", sender)).into_any(),
        view! { <span class="muted">{text(move || at.map(|at| agent.app.moment(at)).unwrap_or_default())}</span> }
            .into_any(),
        when(move || transcript.forked.get() == Some(id), || badge("Forked", Tone::Accent)),
    ];
    let actions = vec![
        copy_button(agent.app.dialogs, "Copy link", "quiet small", Callback::new(address)),
        fork_button(transcript, row.clone()),
    ];
    let tools = row.run.clone().filter(|_| !row.is_customer_turn()).map(|run| {
        let contents = move |()| {
            let open_run = link("Open this run".into(), "", agent.link(AgentPage::Run(run.clone()), &Query::default()));
            vec![trace::tool_calls(trace::load(agent, Some(run.clone())), true), open_run].into_any()
        };
        disclosure("Tool calls".into(), opened.tools.into(), Callback::new(contents))
    });
    let matched = live(move || transcript.linked_run(id).map(|run| matched_by_time(transcript, run)).into_any());
    let (label, shown_bytes) = (format!("{} message", row.author_label()), opened.bytes.into());
    view! {
        <article
            class=format!("message {kind}")
            class:current=move || transcript.current.get() == Some(id)
            data-message-id=id.to_string()
            aria-label=label
            tabindex="-1"
        >
            {group("message-head", vec![group("inline", who), group("actions", actions)])}
            {live(move || message_text(&row.text, &transcript.needle.read(), shown_bytes))}
            {tools}
            {matched}
        </article>
    }
    .into_any()
}

fn fork_button(transcript: Transcript, row: Arc<Row>) -> AnyView {
    let id = row.id;
    let obstacle = Memo::new(move |_| fork_obstacle(transcript, &row));
    let reason_id = format!("why-not-{id}");
    let described_by = reason_id.clone();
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
                aria-describedby=move || obstacle.get().map(|_| described_by.clone())
                on:click=move |event| if obstacle.get_untracked().is_none() && !is_repeat(&event) { transcript.fork_at(id) }
            >
                {icon(Icon::Fork)}
                "Fork here"
            </button>
            <span class="reason" id=reason_id>{move || obstacle.get()}</span>
        </span>
    }
    .into_any()
}

fn matched_by_time(transcript: Transcript, run: Id) -> AnyView {
    let text = "The run left no reply. This is the customer's turn just before it, matched by time.";
    notice(
        Tone::Warn,
        text,
        link("Open the run".into(), "", transcript.agent.link(AgentPage::Run(run), &Query::default())),
    )
}

fn episode_line(transcript: Transcript, ended: Id, begun: Id) -> AnyView {
    let about = text(move || {
        let episodes = transcript.episodes.get().unwrap_or_default();
        let find = |id: &Id| episodes.iter().find(|episode| episode.legacy_agent_session_id.as_ref() == Some(id));
        let by_trigger = find(&begun).is_some_and(|episode| episode.kind == EpisodeKind::Trigger);
        let cause = find(&ended)
            .filter(|episode| episode.ended_at.is_some_and(|at| at > 0) && episode.end_cause != EndCause::Unknown);
        format!(
            "New episode{}: the agent sees none of the rows above.{}",
            if by_trigger { ", started by a trigger" } else { "" },
            cause.map(|episode| format!(" {}.", episode.end_cause.label())).unwrap_or_default()
        )
    });
    group("episode", vec![about.into_any()])
}
