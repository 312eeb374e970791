//! An agent's conversations, searched or paged.

use leptos::prelude::*;

use crate::{
    api::{
        ids::Id,
        topics::{self, MOST_SEARCH_RESULTS, Topic, TopicState},
    },
    model::{
        format::NO_VALUE,
        route::{AgentPage, Query},
    },
    ui::{
        agents::{filters::Filters, scope::AgentScope},
        browser::text::preview,
        listing::Listing,
        load::Load,
        reactive::{remount, text},
        widgets::{
            controls::{choices, link},
            customer::customer_name,
            status::{Tone, badge, empty, group, note},
            table::{Column, row, table},
        },
    },
};

const COLUMNS: [Column; 4] =
    [Column::main("Conversation"), Column::text("Customer"), Column::text("State"), Column::text("Last activity")];

pub fn page(agent: AgentScope) -> AnyView {
    agent.set_title(|| "Conversations".into());
    let filters = Filters::of_page(agent.app);
    let states =
        choices([("", "Any")].into_iter().chain(TopicState::KNOWN.iter().map(|state| (state.wire(), state.label()))));
    let toolbar = vec![
        filters.search("Search conversations"),
        filters.select("State", "state", "", states.into()),
        filters.checkbox("Show sandbox conversations", "sandbox", false),
    ];
    let list = remount(
        move || filters.query.get(),
        move |query| {
            let state = match query.parsed("state", "a conversation's state, such as ACTIVE", TopicState::parse) {
                Ok(state) => state,
                Err(cause) => return filters.refusal(cause),
            };
            let with_sandboxes = query.is("sandbox", "true");
            let shows = move |topic: &Topic| {
                (with_sandboxes || !topic.is_sandbox) && state.is_none_or(|state| topic.state == state)
            };
            let list = match query.get("q") {
                Some(words) => found(agent, words.to_owned(), shows),
                None => {
                    Listing::new(agent.session, vec![topics::list(&agent.id(), state, None)], |topic| &topic.id, shows)
                        .view("conversation", frame, move |topic| topic_row(agent, &topic))
                }
            };
            group("panel", vec![list])
        },
    );
    group("page", vec![group("toolbar", toolbar), list])
}

fn frame(rows: AnyView) -> AnyView {
    table("Conversations", &COLUMNS, rows)
}

fn found(agent: AgentScope, words: String, shows: impl Fn(&Topic) -> bool + Send + Sync + 'static) -> AnyView {
    let results = Load::new(agent.session, move |client| {
        let read = topics::search(&agent.id(), &words);
        async move { Ok(client.get(read).await?.items) }
    });
    results.view("the conversations", 8, move |topics| {
        let rows: Vec<AnyView> =
            topics.iter().filter(|topic| shows(topic)).map(|topic| untrack(|| topic_row(agent, topic))).collect();
        let list = if rows.is_empty() {
            empty("No conversations match", "Try other words or filters.")
        } else {
            frame(rows.into_any())
        };
        let reach =
            format!("Search reads goals and outcomes, not message text, and finds {MOST_SEARCH_RESULTS} at most.");
        vec![list, group("list-foot", vec![reach.into_any()])].into_any()
    })
}

pub fn state_badges(topic: &Topic) -> AnyView {
    let tone = match topic.state {
        TopicState::Active => Tone::Accent,
        TopicState::Resolved => Tone::Ok,
        _ => Tone::Neutral,
    };
    vec![badge(topic.state.label(), tone), topic.is_sandbox.then(|| badge("Sandbox", Tone::Warn)).into_any()].into_any()
}

fn topic_row(agent: AgentScope, topic: &Topic) -> AnyView {
    let title =
        link(preview(topic.title(), 200), "title", agent.link(AgentPage::Topic(topic.id.clone()), &Query::default()));
    let outcome = topic.outcome_one_liner.as_ref().map(|outcome| note(preview(outcome, 200)));
    let active_at = topic.last_activity_at.or(topic.created_at);
    let cells = vec![
        vec![title, outcome.into_any()].into_any(),
        topic.participant_id.clone().map(|id: Id| customer_name(agent.session, id)).into_any(),
        group("inline", vec![state_badges(topic)]),
        text(move || active_at.map_or(NO_VALUE.into(), |at| agent.app.moment(at))).into_any(),
    ];
    row(&COLUMNS, cells)
}
