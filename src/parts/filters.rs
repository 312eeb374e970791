//! Controls that are bound to a key of the URL's query. Each writes to the URL, and the page follows the URL.

use api::reliability::Origin;
use leptos::prelude::*;
use model::route::Params;
use platform::text::preview;
use state::{agent::use_agent, navigation::use_navigation};
use widgets::{
    fields::{Checkbox, Choices, Select, choices},
    popover::Popover,
    status::{Alert, Badge, Tone},
    text_fields::SearchBox,
};

use crate::loaded::PageLimit;

#[component]
pub fn SelectFilter(
    label: &'static str,
    key: &'static str,
    #[prop(optional)] default: &'static str,
    #[prop(into)] choices: Signal<Choices>,
) -> impl IntoView {
    let navigation = use_navigation();
    let query = navigation.page_query();
    view! {
        <Select
            label
            choices
            value=move || query.read().get(key).unwrap_or(default).to_owned()
            on_change=move |value: String| navigation.set_param(key, &value)
        />
    }
}

/// Only a state that is not the default is written to the URL.
#[component]
pub fn SwitchFilter(label: &'static str, key: &'static str, #[prop(optional)] default: bool) -> impl IntoView {
    let navigation = use_navigation();
    let query = navigation.page_query();
    let set = move |on: bool| navigation.set_param(key, &if on == default { String::new() } else { on.to_string() });
    view! { <Checkbox label checked=move || query.read().is_on(key, default) on_change=set /> }
}

#[component]
pub fn SearchFilter(label: &'static str) -> impl IntoView {
    let navigation = use_navigation();
    let query = navigation.page_query();
    view! {
        <SearchBox
            label
            value=move || query.read().get("q").unwrap_or_default().to_owned()
            on_change=move |typed: String| {
                navigation.replace(&navigation.link_here(|query| query.with("q", typed.trim())))
            }
        />
    }
}

#[component]
pub fn RevisionFilter() -> impl IntoView {
    let agent = use_agent();
    let listed = move || {
        let mut listed = choices([("*", "All revisions")]);
        for revision in agent.revisions.data().unwrap_or_default().iter() {
            let number = revision.agent_revision;
            let comment = revision.comment.as_ref().map(|comment| format!(": {}", preview(comment, 48)));
            listed.push((number.to_string(), format!("Revision {number}{}", comment.unwrap_or_default())));
        }
        listed
    };
    view! {
        <SelectFilter label="Revision" key="revision" default="*" choices=listed />
        <PageLimit list=agent.revisions what="revisions" />
    }
}

#[component]
pub fn OriginFilter() -> impl IntoView {
    let choices = choices(Origin::KNOWN.iter().map(|origin| (origin.wire(), origin.label())));
    view! { <SelectFilter label="Origin" key="origin" default=Origin::Production.wire() choices /> }
}

/// One button for the filters that are seldom used. It counts those that are on.
#[component]
pub fn MoreFilters(
    /// The keys of the URL that the children set, each with the value that counts as off.
    keys: &'static [(&'static str, &'static str)],
    children: ChildrenFn,
) -> impl IntoView {
    let query = use_navigation().page_query();
    let count = move || {
        let query = query.read();
        let on = keys.iter().filter(|(key, off)| query.get(key).is_some() && !query.is(key, off)).count();
        (on > 0).then(|| view! { <Badge label=format!("{on} on") tone=Tone::Accent /> })
    };
    view! {
        <Popover label="Filters" class="more-filters" summary=move || view! { "Filters " {count} }>
            <div class="stack">{children()}</div>
        </Popover>
    }
}

/// For a link whose query cannot be used.
#[component]
pub fn RefusedView(cause: String) -> impl IntoView {
    let reset = use_navigation().link_here(|_| Params::default());
    view! {
        <Alert title="This view cannot be shown" cause>
            <a class="button" href=reset>
                "Reset the view"
            </a>
        </Alert>
    }
}
