//! A customer's name, as a link to their conversations.
//!
//! It needs a scope of its own and a request per person, so it is optional and loads on sight.

use api::ids::Id;
use leptos::prelude::*;
use model::route::{AgentPage, Params};
use platform::text::preview;
use state::{agent::use_agent, queries, query::use_query, session::use_session};
use widgets::on_sight::OnSight;

#[component]
pub fn CustomerName(id: Id) -> impl IntoView {
    let session = use_session();
    let href = use_agent().link(AgentPage::Topics, &Params::default().with("customer", &id));
    let fallback = format!("Customer {}", preview(id.as_str(), 8));
    let is_known = session.cache().peek(&queries::agents::customer(&id)).is_some();
    let in_view = RwSignal::new(false);
    let was_seen = Memo::new(move |before: Option<&bool>| is_known || before == Some(&true) || in_view.get());
    let customer = use_query(move || {
        (was_seen.get() && session.allows("participants:read")).then(|| queries::agents::customer(&id))
    });
    let name = move || customer.data().and_then(|customer| customer.display_name.clone()).unwrap_or(fallback.clone());
    view! {
        <OnSight in_view>
            <a class="customer-name" href=href>
                {name}
            </a>
        </OnSight>
    }
}
