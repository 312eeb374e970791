//! A customer's name. It needs a scope of its own and a request per person, so it is optional and loads on sight.

use leptos::{html::Span, prelude::*};
use leptos_use_intersection_observer::use_intersection_observer;

use crate::{
    api::{agents, ids::Id},
    ui::{browser::text::preview, load::Load, session::Session},
};

/// A box that reports whether it is on screen.
pub fn on_sight(in_view: RwSignal<bool>, content: AnyView) -> AnyView {
    let element = NodeRef::<Span>::new();
    use_intersection_observer(element, move |entries, _| {
        entries.last().map(|entry| in_view.try_set(entry.is_intersecting()));
    });
    view! { <span node_ref=element class="on-sight" dir="auto">{content}</span> }.into_any()
}

pub fn customer_name(session: Session, id: Id) -> AnyView {
    let in_view = RwSignal::new(false);
    let seen = Memo::new(move |before: Option<&bool>| before == Some(&true) || in_view.get());
    let fallback = format!("Customer {}", preview(id.as_str(), 8));
    let cached = session.names.read_value().get(&id).cloned().flatten();
    let name = Load::when(session, move |client| {
        let (id, requests) = (id.clone(), session.name_requests.get_value());
        (seen.get() && session.health.read().allows("participants:read")).then_some(async move {
            let _permit = requests.acquire().await;
            if let Some(known) = session.names.read_value().get(&id) {
                return Ok(known.clone());
            }
            let name = client.get(agents::participant(&id)).await?.display_name;
            session.names.write_value().insert(id, name.clone());
            Ok(name)
        })
    });
    let shown = move || name.get().and_then(|name| (*name).clone()).or(cached.clone()).unwrap_or(fallback.clone());
    on_sight(in_view, shown.into_any())
}
