//! A query on screen: loading, failed, or there.

use std::sync::Arc;

use api::paging::Bounded;
use leptos::prelude::*;
use model::format::shortfall;
use state::{
    query::{QueryResult, QueryStatus},
    session::use_session,
};
use widgets::status::{Alert, Notice, Skeleton, Tone};

/// A skeleton of `lines` lines, and then the data or the failure.
#[component]
pub fn Loaded<T, V>(
    query: QueryResult<T>,
    /// Completes "Could not load …".
    what: &'static str,
    lines: usize,
    children: impl Fn(Arc<T>) -> V + Send + 'static,
) -> impl IntoView
where
    T: Send + Sync + 'static,
    V: IntoView + 'static,
{
    view! {
        <Pending query what lines />
        {move || query.data().map(|data| untrack(|| children(data).into_any()))}
    }
}

/// What stands in for a query's data: a skeleton of `lines` lines, or the failure.
#[component]
pub fn Pending(#[prop(into)] query: QueryStatus, what: &'static str, lines: usize) -> impl IntoView {
    view! {
        <LoadFailure query what />
        <Show when=move || query.is_loading() && !query.has_data()>
            <Skeleton lines />
        </Show>
    }
}

/// Its Try again repeats every read that failed on the page, since one cause often fails several.
#[component]
pub fn LoadFailure(#[prop(into)] query: QueryStatus, what: &'static str) -> impl IntoView {
    let session = use_session();
    move || {
        let cause = query.error()?.to_string();
        Some(
            view! { <Alert title=format!("Could not load {what}") cause on_retry=move || session.cache().retry_failed() /> },
        )
    }
}

/// Says so where a list goes on past what Retake reads. `what` is its rows' name, such as "agents".
#[component]
pub fn PageLimit<T: Send + Sync + 'static>(list: QueryResult<Bounded<T>>, what: &'static str) -> impl IntoView {
    move || {
        let text = shortfall(&*list.data()?, what)?;
        Some(view! { <Notice tone=Tone::Warn text /> })
    }
}
