//! The conversation page: its title, the transcript, and the fork panel beside it.

use leptos::prelude::*;

use super::{
    find_bar, keys,
    list::state_badges,
    row,
    transcript::{Reach, Transcript},
};
use crate::{
    api::{
        ids::Id,
        topics::{self, Topic},
    },
    model::{
        format::{count, counted},
        transcript::rows::MOST_MESSAGES,
    },
    ui::{
        agents::scope::AgentScope,
        browser::text::preview,
        fork::panel,
        load::Load,
        reactive::{live, nothing, remount, text, when},
        widgets::{
            controls::{Button, button},
            customer::customer_name,
            icon::Icon,
            status::{Tone, empty, failure, group, notice, skeleton},
        },
    },
};

pub fn page(agent: AgentScope, id: Id) -> AnyView {
    let transcript = Transcript::new(agent, id);
    let topic = Load::new(agent.session, move |client| async move {
        client.get(topics::get(&agent.id(), &transcript.topic.get_value())).await
    });
    agent.set_title(move || topic.get().map_or("Conversation".into(), |topic| preview(topic.title(), 60)));
    keys::listen(transcript);

    let help = Button::icon(Icon::Help, "Keyboard shortcuts")
        .class("square quiet pointer-only")
        .on(move || keys::show_help(agent.app.dialogs));
    let head =
        group("transcript-head", vec![title(agent, topic), group("actions", vec![find_bar::view(transcript), help])]);
    let no_rows = move || transcript.rows.read().is_empty();
    let states = vec![
        when(move || no_rows() && transcript.progress.loading.get(), || skeleton(8)),
        when(
            move || no_rows() && !transcript.has_older(),
            || empty("No messages", "Nothing has been written in this conversation."),
        ),
    ];
    let messages =
        transcript.scroller.view(text(move || oldest_end(transcript)).into_any(), move |id| row::view(transcript, id));
    let banners =
        group("banners", vec![transcript.progress.alert("the messages"), paging(transcript), link_problem(transcript)]);

    let forks = agent.session.forks;
    let fork = remount(
        move || {
            let shown = transcript.forked.get().filter(|_| forks.panel_open.get());
            shown.zip(forks.machine.read().bench.as_ref().map(|bench| bench.anchor.linked_run.clone()))
        },
        move |anchor| {
            anchor
                .map(|(id, _)| panel::view(agent, Callback::new(move |()| transcript.focus_row(id, ".fork-here"))))
                .into_any()
        },
    );
    group("conversation", vec![group("transcript", vec![head, banners, states.into_any(), messages]), fork])
}

fn title(agent: AgentScope, topic: Load<Topic>) -> AnyView {
    live(move || {
        let topic = topic.get();
        let name = topic.as_ref().map_or("Conversation".into(), |topic| preview(topic.title(), 140));
        let customer = topic
            .as_ref()
            .and_then(|topic| topic.participant_id.clone())
            .map(|id| untrack(|| customer_name(agent.session, id)));
        let facts = group("inline note", vec![customer.into_any(), topic.map(|topic| state_badges(&topic)).into_any()]);
        view! { <div><h2 dir="auto">{name}</h2>{facts}</div> }.into_any()
    })
}

fn oldest_end(transcript: Transcript) -> String {
    match (transcript.rows.read().is_empty(), transcript.pager.read().is_finished()) {
        (true, _) => String::new(),
        (false, true) => "The conversation begins here".into(),
        _ if transcript.has_older() => "Loading older messages…".into(),
        _ => limit_text(),
    }
}

fn limit_text() -> String {
    format!("Retake loads {} messages at most, so older ones are not shown.", count(MOST_MESSAGES as u64))
}

fn paging(transcript: Transcript) -> AnyView {
    let long_way = move || transcript.reach.get() != Reach::OnePage && !transcript.rows.read().is_empty();
    let progress = text(move || {
        let goal = if transcript.reach.get() == Reach::Everything {
            "Loading the rest"
        } else {
            "Paging back to the linked message"
        };
        let of_total = transcript.pager.read().total.map(|total| format!(" of {}", count(total))).unwrap_or_default();
        format!("{goal}: {} loaded{of_total}", counted(transcript.rows.read().len(), "message"))
    });
    let cancel = move || button("Cancel", "small", move || transcript.reach.set(Reach::OnePage));
    let at_limit = move || transcript.rows.read().is_full() && !transcript.pager.read().is_finished();
    vec![
        when(long_way, move || notice(Tone::Accent, progress, cancel())),
        when(at_limit, || notice(Tone::Warn, limit_text(), nothing())),
    ]
    .into_any()
}

fn link_problem(transcript: Transcript) -> AnyView {
    let problem = Memo::new(move |_| match transcript.query.read().message() {
        Ok(linked) => {
            let (id, rows) = (linked?, transcript.rows.read());
            let would_be_loaded = transcript.pager.read().is_finished() || !rows.starts_after(id);
            (would_be_loaded && rows.index_of(id).is_none())
                .then(|| format!("Message {id} is not in this conversation."))
        }
        Err(cause) => Some(cause),
    });
    live(move || problem.get().map(|cause| failure("The linked message cannot be shown", cause, None)).into_any())
}
