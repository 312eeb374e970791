//! One turn of a list: its labels, its buttons and its note.

use std::sync::Arc;

use api::{excerpt::excerpt, ids::Id};
use leptos::{html::Div, prelude::*};
use model::{
    review::{
        item::{ItemLabel, ReviewItem},
        marks::{Rating, ReviewMark},
        view::ReviewList,
    },
    route::{AgentPage, Params},
};
use parts::{loaded::Pending, moment::Moment};
use platform::{
    focus::{focus, focus_within},
    keys::on_press,
};
use state::{agent::use_agent, queries, query::use_query, session::use_session};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
    status::{Badge, Tone},
    text_line::TextLine,
};

use crate::{
    guards::SaveAsCases,
    queue::{selector_of, use_queue},
    source::QueueEntry,
    turn::TurnBody,
};

#[component]
pub fn Item(entry: QueueEntry) -> impl IntoView {
    let queue = use_queue();
    let agent = use_agent();
    let session = use_session();
    let run = StoredValue::new(entry.id.clone());
    let kept = queue.item(&entry.id);
    let listed = entry.run.clone();
    let is_kept = kept.is_some();
    let query = use_query(move || {
        (!is_kept).then(|| queries::review::item(session, &agent.id(), &run.read_value(), listed.clone()))
    });
    let item = Memo::new(move |_| kept.clone().or_else(|| Option::clone(&*query.data()?)));
    Effect::new(move || item.get().into_iter().for_each(|item| queue.keep(item)));
    let mark = Memo::new(move |_| queue.mark_of(&run.read_value()));
    let is_current = Memo::new(move |_| queue.current.read().as_ref() == Some(&run.read_value()));
    let takes_a_note = Memo::new(move |_| {
        mark.read().as_ref().is_some_and(|mark| mark.rating == Rating::Bad || !mark.note.is_empty())
    });
    let (started_at, revision) = match (&entry.run, mark.get_untracked()) {
        (Some(run), _) => (run.start_time, run.agent_revision),
        (None, mark) => mark.map(|mark| (mark.started_at, mark.revision)).unwrap_or_default(),
    };
    let title = move || item.read().as_ref()?.turn()?.customer_name.as_deref().map(excerpt);
    view! {
        <article
            class="review-item"
            class:current=is_current
            data-run-id=entry.id.to_string()
            data-item=entry.id.encoded()
            tabindex="-1"
            on:focusin=move |_| queue.current.set(Some(run.get_value()))
        >
            <header>
                <div class="inline">
                    <bdi class="title">{title}</bdi>
                    <span class="note">
                        <Moment at=started_at />
                        {revision.map(|number| format!(" · Revision {number}"))}
                    </span>
                    <Links run item />
                    {move || item.get().map(|item| view! { <Labels item /> })}
                </div>
                <Buttons run item mark />
            </header>
            <Show when=move || takes_a_note.get()>
                <Note run />
            </Show>
            <Pending query what="this turn" lines=5 />
            <Show when=move || query.data().is_some_and(|item| item.is_none())>
                <p class="note">"Fruxon no longer keeps this run, so only your mark is left."</p>
            </Show>
            {move || item.get().map(|item| untrack(|| view! { <TurnBody item /> }))}
        </article>
    }
}

#[component]
fn Links(run: StoredValue<Id>, item: Memo<Option<Arc<ReviewItem>>>) -> impl IntoView {
    let agent = use_agent();
    let conversation = move || {
        let place = item.get()?.words.as_ref().ok()?.place.clone();
        let href = agent.link(AgentPage::Topic(place.topic.clone()), &place.query());
        Some(view! {
            <a class="note" href=href>
                "Conversation"
            </a>
        })
    };
    view! {
        {conversation}
        <a class="note" href=agent.link(AgentPage::Run(run.get_value()), &Params::default())>
            "Run"
        </a>
    }
}

#[component]
fn Labels(item: Arc<ReviewItem>) -> impl IntoView {
    let queue = use_queue();
    let own = item.labels();
    let is_repeated = Memo::new(move |_| queue.seen_writes.read().has_a_repeat_of(&item));
    let badge = |label: ItemLabel| {
        let has_failed = matches!(label, ItemLabel::WriteFailed | ItemLabel::HandOffFailed);
        view! { <Badge label=label.text() tone=if has_failed { Tone::Bad } else { Tone::Warn } /> }
    };
    view! {
        {own.into_iter().map(badge).collect_view()}
        {move || is_repeated.get().then(|| badge(ItemLabel::RepeatedElsewhere))}
    }
}

#[component]
fn Buttons(
    run: StoredValue<Id>,
    item: Memo<Option<Arc<ReviewItem>>>,
    mark: Memo<Option<Arc<ReviewMark>>>,
) -> impl IntoView {
    let queue = use_queue();
    let is_rated = move |rating: Rating| mark.read().as_ref().is_some_and(|mark| mark.rating == rating);
    let rate = move |rating: Rating, class: &'static str| {
        view! {
            <Button
                class
                once=true
                pressed=move || is_rated(rating)
                unavailable=move || item.read().is_none()
                on_click=move || queue.mark(&run.get_value(), rating)
            >
                {rating.label()}
            </Button>
        }
    };
    let obstacle = move || queue.fork_obstacle(&*item.get()?);
    let is_reviewed = queue.list == ReviewList::Reviewed;
    view! {
        <div class="actions">
            <Show when=move || is_reviewed && is_rated(Rating::Good) && item.read().is_some()>
                <SaveAsCases label="Save as case".to_owned() runs=move || vec![run.get_value()] />
            </Show>
            <Show when=move || is_reviewed>
                <Button class="small quiet" once=true on_click=move || queue.unmark(&run.get_value())>
                    "Remove the mark"
                </Button>
            </Show>
            {rate(Rating::Good, "small rate-good")}
            {rate(Rating::Bad, "small rate-bad")}
            <span title=obstacle>
                <Button
                    class="small"
                    once=true
                    unavailable=move || item.read().is_none() || obstacle().is_some()
                    on_click=move || queue.fork(&run.get_value())
                >
                    <Icon shape=Shape::Fork />
                    "Fork here"
                </Button>
            </span>
        </div>
    }
}

/// It is stored with each key, so nothing has to be confirmed.
#[component]
fn Note(run: StoredValue<Id>) -> impl IntoView {
    let queue = use_queue();
    let stored = untrack(|| queue.mark_of(&run.read_value())).map(|mark| mark.note.clone());
    let note = RwSignal::new(stored.unwrap_or_default());
    Effect::new(move || queue.set_note(&run.get_value(), note.get()));
    let finish = move || queue.move_past(&run.get_value(), || queue.problem.read_untracked().is_none());
    // It takes the focus before the next key arrives, or a quickly typed note would act as shortcuts.
    let line = NodeRef::<Div>::new();
    Effect::new(move || {
        let is_wanted = queue.noting.read().as_ref() == Some(&run.read_value());
        line.get().filter(|_| is_wanted).inspect(|line| focus_within(line, "input"));
    });
    let leave = on_press(move |press| {
        if press.name() == "Escape" {
            focus(&selector_of(&run.read_value()));
        }
    });
    view! {
        <div node_ref=line class="review-note toolbar" on:keydown=leave>
            <TextLine label="Note: what was wrong?" value=note on_submit=finish />
            <Show when=move || queue.list != ReviewList::Reviewed>
                <Button once=true on_click=finish>
                    "Next turn"
                </Button>
            </Show>
        </div>
    }
}
