//! The panel with the turns: the choice of a list, and the part of it that is near the view.

use api::excerpt::excerpt;
use leptos::{context::Provider, prelude::*};
use model::{
    compare::tools::same_tool,
    format::counted,
    review::{
        marks::tally,
        view::{QueueKind, ReviewList},
    },
};
use parts::loaded::LoadFailure;
use state::navigation::use_navigation;
use widgets::{
    button::Button,
    fields::{Radio, RadioGroup},
    lasting_for::LastingFor,
    on_sight::OnSight,
    status::{Empty, Notice, Skeleton, Tone},
};

use crate::{
    bar::Bar,
    item::Item,
    page::use_page,
    queue::{Queue, use_queue},
    reviewed::ReviewedActions,
};

#[component]
pub fn QueuePanel() -> impl IntoView {
    let page = use_page();
    let navigation = use_navigation();
    let entry = navigation.page_entry();
    let choice = move |list: ReviewList| {
        let choose = move || navigation.set_param("queue", list.slug());
        view! { <Radio label=list.label() checked=move || page.list() == list on_choose=choose /> }
    };
    // A list of one, so that each view of the page starts its queue afresh.
    let view_of_page = move || vec![(page.list(), entry.get(), page.query.read().to_string())];
    view! {
        <section class="panel review-queue" aria-labelledby="queue-title">
            <div class="panel-head">
                <div class="inline">
                    <h2 id="queue-title">"Turns"</h2>
                    <RadioGroup legend="Turns to show">{ReviewList::ALL.map(choice)}</RadioGroup>
                    <PickedTool />
                </div>
                <Tally />
            </div>
            <LastingFor each=view_of_page key=Clone::clone let((list, entry, _))>
                <Provider value=Queue::new(list, entry)>
                    <Turns />
                </Provider>
            </LastingFor>
        </section>
    }
}

#[component]
fn PickedTool() -> impl IntoView {
    let page = use_page();
    let navigation = use_navigation();
    move || {
        let key = page.tool()?;
        let title = page.actions.data().and_then(|actions| {
            actions.0.iter().find(|action| same_tool(&action.key, &key)).map(|action| action.title.clone())
        });
        Some(view! {
            <span class="note">"Only " <bdi class="title">{title.unwrap_or_else(|| excerpt(&key))}</bdi></span>
            <Button class="small quiet" on_click=move || navigation.set_param("tool", "")>
                "Show all actions"
            </Button>
        })
    }
}

/// The two queues are counted apart, since one is a random sample and the other is not.
#[component]
fn Tally() -> impl IntoView {
    let page = use_page();
    let text = move || {
        let marks = page.marks_in_view();
        let of = |kind: QueueKind| tally(marks.iter().map(AsRef::as_ref).filter(|mark| mark.queue == kind));
        let named = |kind: QueueKind| Some(format!("{}: {}", ReviewList::Queue(kind).label(), of(kind)?));
        match page.list() {
            ReviewList::Queue(kind) => of(kind),
            ReviewList::Reviewed => Some(
                [QueueKind::Actions, QueueKind::Sample].into_iter().filter_map(named).collect::<Vec<_>>().join(" · "),
            ),
        }
    };
    view! { <p class="review-tally">{text}</p> }
}

#[component]
fn Turns() -> impl IntoView {
    let page = use_page();
    let queue = use_queue();
    let source = queue.source;
    let is_empty = move || queue.entries.read().is_empty();
    let has_failed =
        move || page.actions.error().is_some() || source.status().is_some_and(|status| status.error().is_some());
    let is_waiting = move || source.may_have_more() && !has_failed() && queue.range().end == queue.entries.read().len();
    view! {
        <Introduction />
        {move || source.shortfall().map(|text| view! { <Notice tone=Tone::Warn text /> })}
        <Show when=move || queue.range().start != 0>
            <div class="review-more">
                <Button class="small" on_click=move || queue.show_earlier()>
                    {move || format!("Show the turns above ({})", queue.range().start)}
                </Button>
            </div>
        </Show>
        <LastingFor each=move || queue.shown() key=|entry| entry.id.clone() let:entry>
            <Item entry />
        </LastingFor>
        {source.status().map(|query| view! { <LoadFailure query what="the turns" /> })}
        <Show when=is_waiting>
            <Skeleton lines=3 />
        </Show>
        <Show when=move || queue.range().end < queue.entries.read().len()>
            <ShowLater />
        </Show>
        <Show when=move || is_empty() && !source.may_have_more() && source.shortfall().is_none()>
            <NothingLeft />
        </Show>
        <Bar />
    }
}

#[component]
fn Introduction() -> impl IntoView {
    let queue = use_queue();
    let text = move || match queue.list {
        ReviewList::Queue(QueueKind::Actions) => {
            let runs =
                queue.source.total().map(|total| format!("{} in all, newest first. ", counted(total as usize, "run")));
            runs.unwrap_or_default() + "Did the agent do what the customer agreed to? A turn leaves once you mark it."
        }
        ReviewList::Queue(QueueKind::Sample) => {
            "A random sample of customers' turns with no known write or hand-off. A wrong quote writes nothing.".into()
        }
        ReviewList::Reviewed => "Your marks for this window. They are kept in this browser alone.".to_owned(),
    };
    view! {
        <div class="review-intro">
            <p class="note">{text}</p>
            {(queue.list == ReviewList::Reviewed).then(|| view! { <ReviewedActions /> })}
        </div>
    }
}

/// Scrolling to it presses it.
#[component]
fn ShowLater() -> impl IntoView {
    let queue = use_queue();
    let in_view = RwSignal::new(false);
    let is_in_view = Memo::new(move |_| in_view.get());
    Effect::new(move || {
        if is_in_view.get() {
            queue.show_later();
        }
    });
    view! {
        <div class="review-more">
            <OnSight in_view>
                <Button class="small" on_click=move || queue.show_later()>
                    "Show more turns"
                </Button>
            </OnSight>
        </div>
    }
}

#[component]
fn NothingLeft() -> impl IntoView {
    let queue = use_queue();
    move || {
        let (title, advice) = match queue.list {
            ReviewList::Reviewed => ("No marks for this window", "Mark a turn Good or Bad, and it is listed here."),
            _ if queue.source.entries().is_empty() => {
                ("No such turns in this window", "Try a longer window, or all revisions.")
            }
            _ => ("You have reviewed all of these turns", "They are listed under Reviewed."),
        };
        view! { <Empty title advice /> }
    }
}
