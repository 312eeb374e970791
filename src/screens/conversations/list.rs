//! An agent's conversations, searched or paged.

use std::sync::Arc;

use api::topics::{MOST_SEARCH_RESULTS, Topic, TopicState};
use leptos::prelude::*;
use model::route::{AgentPage, Query};
use parts::{
    customer::CustomerName,
    filters::{RefusedView, SearchFilter, SelectFilter, SwitchFilter},
    listing::ListingTable,
    loaded::Loaded,
    moment::Moment,
};
use platform::text::preview;
use state::{
    agent::use_agent,
    navigation::use_navigation,
    queries::{self, conversations::TopicFilter},
    query::{use_listing, use_query},
};
use widgets::{
    fields::choices,
    status::{Empty, TopicBadges},
    table::{Cell, Column, Table},
};

const CONVERSATION: Column = Column::main("Conversation");
const CUSTOMER: Column = Column::text("Customer");
const STATE: Column = Column::text("State");
const ACTIVITY: Column = Column::text("Last activity");
const COLUMNS: &[Column] = &[CONVERSATION, CUSTOMER, STATE, ACTIVITY];

#[component]
pub fn ConversationsScreen() -> impl IntoView {
    let (agent, query) = (use_agent(), use_navigation().page_query());
    agent.set_title(|| "Conversations".into());
    let filter = Memo::new(move |_| {
        let query = query.read();
        let state = query.parsed("state", "a conversation's state, such as ACTIVE", TopicState::parse)?;
        Ok::<_, String>(TopicFilter { state, with_sandboxes: query.is_on("sandbox", false) })
    });
    let words = Memo::new(move |_| query.read().get("q").map(String::from));
    let listing = use_listing(move || {
        let filter = filter.get().ok().filter(|_| words.read().is_none())?;
        Some(queries::conversations::list(&agent.id(), filter))
    });
    let found = use_query(move || Some(queries::conversations::search(&agent.id(), words.read().as_ref()?)));
    let states = TopicState::KNOWN.iter().map(|state| (state.wire(), state.label()));
    view! {
        <div class="page">
            <div class="toolbar">
                <SearchFilter label="Search conversations" />
                <SelectFilter label="State" key="state" choices=choices([("", "Any")].into_iter().chain(states)) />
                <SwitchFilter label="Show sandbox conversations" key="sandbox" />
            </div>
            {move || filter.get().err().map(|cause| view! { <RefusedView cause /> })}
            <Show when=move || filter.read().is_ok()>
                <div class="panel">
                    <ListingTable listing label="Conversations" noun="conversation" columns=COLUMNS let:topic>
                        <TopicRow topic />
                    </ListingTable>
                    <Loaded query=found what="the conversations" lines=8 let:topics>
                        {move || {
                            let filter = filter.get().ok()?;
                            let topics = topics.iter().filter(|topic| filter.shows(topic)).cloned().collect();
                            Some(view! { <SearchResults topics /> })
                        }}
                    </Loaded>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn SearchResults(topics: Vec<Arc<Topic>>) -> impl IntoView {
    let results = if topics.is_empty() {
        view! { <Empty title="No conversations match" advice="Try other words or filters." /> }.into_any()
    } else {
        view! {
            <Table label="Conversations" columns=COLUMNS>
                <tbody>{topics.into_iter().map(|topic| view! { <TopicRow topic /> }).collect_view()}</tbody>
            </Table>
        }
        .into_any()
    };
    view! {
        {results}
        <div class="list-foot">
            {format!("Search reads goals and outcomes, not message text, and finds {MOST_SEARCH_RESULTS} at most.")}
        </div>
    }
}

#[component]
fn TopicRow(topic: Arc<Topic>) -> impl IntoView {
    let href = use_agent().link(AgentPage::Topic(topic.id.clone()), &Query::default());
    let (title, outcome) =
        (preview(topic.title(), 200), topic.outcome_one_liner.as_ref().map(|text| preview(text, 200)));
    let (customer, state, is_sandbox) = (topic.participant_id.clone(), topic.state, topic.is_sandbox);
    let active_at = topic.last_activity_at.or(topic.created_at);
    view! {
        <tr>
            <Cell column=CONVERSATION>
                <a class="title" href=href dir="auto">{title}</a>
                {outcome.map(|outcome| view! { <p class="note" dir="auto">{outcome}</p> })}
            </Cell>
            <Cell column=CUSTOMER>{customer.map(|id| view! { <CustomerName id /> })}</Cell>
            <Cell column=STATE><div class="inline"><TopicBadges state is_sandbox /></div></Cell>
            <Cell column=ACTIVITY><Moment at=active_at /></Cell>
        </tr>
    }
}
