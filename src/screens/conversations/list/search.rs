//! What a search of conversations finds: customers by name, and conversations by goal and outcome.

use std::sync::Arc;

use api::{
    customers::{Customer, MOST_MATCHES},
    paging::Extent,
};
use by_address::ByAddress;
use leptos::prelude::*;
use model::{
    calendar::WallTime,
    route::{AgentPage, Params},
    search::{conversations::ConversationsView, customers::tag_among},
};
use parts::loaded::{LoadFailure, Pending};
use platform::text::preview;
use state::{
    agent::{Browsed, use_agent},
    navigation::use_navigation,
    queries,
    query::{QueryResult, use_query},
    session::use_session,
    settings::use_settings,
};
use widgets::{button::Button, table::Table, windowed::Windowed};

use super::{COLUMNS, NoConversations, TopicRow};

#[component]
pub fn SearchResults(asked: Memo<Option<ConversationsView>>) -> impl IntoView {
    let agent = use_agent();
    let session = use_session();
    let navigation = use_navigation();
    let customers = use_query(move || {
        let asked = asked.get().filter(|_| session.allows("participants:read"))?;
        Some(queries::search::customers(&asked.words?))
    });
    let found = use_query(move || queries::search::conversations(&agent.id(), asked.get()?));
    // The API's own hits show at once, and the look for the rest follows them.
    Effect::new(move || {
        let is_cut =
            found.data().is_some_and(|found| found.matches.extent == Extent::Cut && found.matches.scanned == 0);
        if is_cut && !found.is_loading() && found.error().is_none() {
            found.search_further();
        }
    });
    let rows = Memo::new(move |_| found.data().map(|found| found.matches.topics.clone()).unwrap_or_default());
    Effect::new(move || {
        let topics = rows.read().iter().map(|topic| topic.id.clone()).collect();
        agent.browsed.set_value(Browsed { topics, rest: None });
    });
    let extent = move || found.data().map(|found| found.matches.extent);
    let none = move || {
        let has_customers = move || customers.data().is_some_and(|customers| !customers.is_empty());
        (extent() == Some(Extent::Whole) && !customers.is_loading())
            .then(|| view! { <NoConversations asked has_customers /> })
    };
    let in_runs = move || {
        let words = asked.get().and_then(|asked| asked.words).unwrap_or_default();
        agent.link(AgentPage::Runs, &Params::default().with("q", words))
    };
    view! {
        <CustomerMatches customers />
        <div class="panel">
            <Show when=move || !rows.read().is_empty() fallback=move || none>
                <Table label="Conversations" columns=COLUMNS>
                    <Windowed
                        tag="tbody"
                        rows
                        key=|topic| ByAddress(topic.clone())
                        heights=navigation.remembered("matches")
                        let:topic
                    >
                        <TopicRow topic />
                    </Windowed>
                </Table>
            </Show>
            <Pending query=found what="the conversations" lines=8 />
            <Show when=move || found.status.has_data()>
                <div class="list-foot">
                    <span role="status">{move || found.data().map(|found| found.matches.summary())}</span>
                    <Show when=move || extent() == Some(Extent::Cut)>
                        <Button unavailable=move || found.is_loading() on_click=move || found.search_further()>
                            {move || if found.is_loading() { "Searching…" } else { "Search further" }}
                        </Button>
                    </Show>
                </div>
            </Show>
        </div>
        <p class="note">
            "Search reads goals and outcomes, not message text. "
            {move || {
                (!session.allows("participants:read"))
                    .then_some("Finding a customer by name needs the participants:read scope. ")
            }}
            <a href=in_runs>"Look in what was said"</a>
        </p>
    }
}

#[component]
fn CustomerMatches(customers: QueryResult<Vec<Customer>>) -> impl IntoView {
    let offers = move |customers: Arc<Vec<Customer>>| {
        let more = (customers.len() >= MOST_MATCHES).then_some("There may be more: type more of the name.");
        view! {
            <section class="inline" aria-label="Customers">
                <span class="muted">"Customers"</span>
                {customers.iter().map(|one| view! { <CustomerOffer customer=one.clone() tag=tag_among(one, &customers) /> }).collect_view()}
                <span class="note">{more}</span>
            </section>
        }
    };
    view! {
        <LoadFailure query=customers what="the customers" />
        {move || customers.data().filter(|customers| !customers.is_empty()).map(offers)}
    }
}

/// A customer with namesakes has a `tag`, and also shows when they last wrote.
#[component]
fn CustomerOffer(customer: Customer, tag: Option<String>) -> impl IntoView {
    let agent = use_agent();
    let settings = use_settings();
    let href = agent.link(AgentPage::Topics, &Params::default().with("customer", &customer.id));
    let name = preview(customer.display_name.as_deref().unwrap_or(customer.id.as_str()), 80);
    let has_namesakes = tag.is_some();
    let latest = use_query(move || has_namesakes.then(|| queries::search::last_activity(&agent.id(), &customer.id)));
    let activity = move || match *latest.data()? {
        Some(at) => Some(format!(", active {}", WallTime::at(at, settings.zone()).short_date())),
        None => Some(", no conversation".to_owned()),
    };
    view! {
        <a class="button" href=href>
            <bdi>{name}</bdi>
            {tag.map(|tag| view! { <span class="muted">{format!(" id …{}", preview(&tag, 40))} {activity}</span> })}
        </a>
    }
}
