//! An agent's conversations, searched or paged.

mod search;

use std::sync::Arc;

use api::{
    ids::Id,
    paging::Extent,
    topics::{Topic, TopicState},
};
use leptos::prelude::*;
use model::{
    route::{AgentPage, Params},
    search::conversations::ConversationsView,
};
use parts::{
    customer::CustomerName,
    filters::{MoreFilters, RefusedView, SearchFilter, SelectFilter, SwitchFilter},
    listing::ListingTable,
    moment::Moment,
};
use platform::text::preview;
use state::{
    agent::{Browsed, use_agent},
    navigation::use_navigation,
    queries,
    query::use_listing,
};
use widgets::{
    button::Button,
    fields::choices,
    status::{Empty, TopicBadges},
    table::{Cell, Column},
};

use self::search::SearchResults;

const CONVERSATION: Column = Column::main("Conversation");
const CUSTOMER: Column = Column::text("Customer");
const STATE: Column = Column::text("State");
const ACTIVITY: Column = Column::text("Last activity");
const COLUMNS: &[Column] = &[CONVERSATION, CUSTOMER, STATE, ACTIVITY];

#[component]
pub fn ConversationsScreen() -> impl IntoView {
    let agent = use_agent();
    let query = use_navigation().page_query();
    agent.set_title(|| "Conversations".into());
    let parsed = Memo::new(move |_| ConversationsView::parse(&query.read()));
    let asked = Memo::new(move |_| parsed.get().ok());
    let is_search = Memo::new(move |_| asked.get().map(|asked| asked.words.is_some()));
    let customer = Memo::new(move |_| asked.get()?.customer);
    let listing = use_listing(move || {
        Some(queries::conversations::list(&agent.id(), asked.get().filter(|asked| asked.words.is_none())?))
    });
    Effect::new(move || {
        if let Some(listing) = listing.data() {
            let topics = listing.rows.iter().map(|topic| topic.id.clone()).collect();
            let rest = (listing.extent() == Extent::Cut).then(|| query.get_untracked());
            agent.browsed.set_value(Browsed { topics, rest });
        }
    });
    let states = || {
        choices([("", "Any")].into_iter().chain(TopicState::KNOWN.iter().map(|state| (state.wire(), state.label()))))
    };
    view! {
        <div class="page">
            <div class="filter-bar">
                <SearchFilter label="Search conversations" />
                <MoreFilters keys=&[("state", ""), ("sandbox", "false")]>
                    <SelectFilter label="State" key="state" choices=states() />
                    <SwitchFilter label="Show sandbox conversations" key="sandbox" />
                </MoreFilters>
            </div>
            {move || parsed.get().err().map(|cause| view! { <RefusedView cause /> })}
            {move || customer.get().map(|id| view! { <OfCustomer id /> })}
            <Show when=move || is_search.get() == Some(true)>
                <SearchResults asked />
            </Show>
            <Show when=move || is_search.get() == Some(false)>
                <div class="panel">
                    <ListingTable listing label="Conversations" noun="conversation" columns=COLUMNS empty=move || view! { <NoConversations asked /> } let:topic>
                        <TopicRow topic />
                    </ListingTable>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn NoConversations(
    asked: Memo<Option<ConversationsView>>,
    #[prop(optional, into)] has_customers: Signal<bool>,
) -> impl IntoView {
    let agent = use_agent();
    let query = use_navigation().page_query();
    move || {
        let asked = asked.get()?;
        let (title, advice) = match (&asked.words, asked.is_narrowed()) {
            _ if has_customers.get() => {
                ("No goal or outcome has these words", "Pick a customer above for their conversations.")
            }
            (Some(_), true) => ("No conversations match", "The search looked only at those that pass the filters."),
            (Some(_), false) => ("No conversations match", "Try other words, or look in what was said."),
            (None, true) => ("No conversations match", "The filters leave them all out."),
            (None, false) => ("No conversations match", "This agent has none yet."),
        };
        let unfiltered = agent.link(AgentPage::Topics, &query.get().without("state").without("customer"));
        let label = if asked.words.is_some() { "Search without these filters" } else { "Remove the filters" };
        Some(view! {
            <Empty title advice>
                {asked.is_narrowed().then(|| view! { <a class="button" href=unfiltered>{label}</a> })}
            </Empty>
        })
    }
}

#[component]
fn OfCustomer(id: Id) -> impl IntoView {
    let navigation = use_navigation();
    view! {
        <div class="inline">
            <p class="finding-sentence">"Conversations of " <CustomerName id /></p>
            <Button class="small" on_click=move || navigation.set_param("customer", "")>
                "Show all customers"
            </Button>
        </div>
    }
}

#[component]
fn TopicRow(topic: Arc<Topic>) -> impl IntoView {
    let href = use_agent().link(AgentPage::Topic(topic.id.clone()), &Params::default());
    let title = preview(topic.title(), 200);
    let outcome = topic.outcome_one_liner.as_ref().map(|text| preview(text, 200));
    let customer = topic.participant_id.clone();
    let state = topic.state;
    let is_sandbox = topic.is_sandbox;
    let active_at = topic.last_activity_at.or(topic.created_at);
    view! {
        <tr>
            <Cell column=CONVERSATION>
                <a class="title" href=href dir="auto">
                    {title}
                </a>
                {outcome
                    .map(|outcome| {
                        view! {
                            <p class="note" dir="auto">
                                {outcome}
                            </p>
                        }
                    })}
            </Cell>
            <Cell column=CUSTOMER>{customer.map(|id| view! { <CustomerName id /> })}</Cell>
            <Cell column=STATE>
                <div class="inline">
                    <TopicBadges state is_sandbox />
                </div>
            </Cell>
            <Cell column=ACTIVITY>
                <Moment at=active_at />
            </Cell>
        </tr>
    }
}
