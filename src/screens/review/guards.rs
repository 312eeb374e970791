//! Saves good turns as cases that guard their actions.

use std::sync::Arc;

use api::{error::ApiError, ids::Id};
use engine::reader::read_each;
use leptos::prelude::*;
use model::{
    cases::check_room,
    review::{guard_case::Guarding, item::ReviewItem},
    route::{AgentPage, Params},
};
use parts::on_demand::OnDemand;
use platform::{locks::unique_name, task::Latest};
use state::{agent::use_agent, cases::Library, queries, session::use_session};
use widgets::button::Button;

use crate::{page::use_page, queue::use_queue};

#[derive(Clone, PartialEq)]
enum Saving {
    NotStarted,
    /// How many turns have been read, and of how many.
    Reading(usize, usize),
    Ended(Result<String, String>),
}

#[derive(Clone, Copy)]
pub struct GoodTurns {
    label: Signal<String>,
    runs: Signal<Vec<Id>>,
}

/// The code of cases comes only once there is a good turn to save.
#[component]
pub fn SaveAsCases(#[prop(into)] label: Signal<String>, #[prop(into)] runs: Signal<Vec<Id>>) -> impl IntoView {
    let module = use_page().guarding;
    view! { <OnDemand module props=GoodTurns { label, runs } what="the button that saves cases" skeleton=false /> }
}

#[component]
pub fn GuardButton(turns: GoodTurns) -> impl IntoView {
    let GoodTurns { label, runs } = turns;
    let queue = use_queue();
    let agent = use_agent();
    let session = use_session();
    let saving = RwSignal::new(Saving::NotStarted);
    let work = Latest::default();
    let read = move |run: &Id| {
        let last_marked = queue.last_marked.get_untracked().filter(|item| item.run.id == *run);
        let known = queue.item(run).or(last_marked);
        let query = untrack(|| queries::review::item(session, &agent.id(), run, None));
        async move {
            match known {
                Some(item) => Ok(Some(item)),
                None => Ok(Option::clone(&*session.cache().fetch(query).await?)),
            }
        }
    };
    let save = move || {
        let runs = runs.get_untracked();
        if let Err(why) = check_room(runs.len()) {
            return saving.set(Saving::Ended(Err(why)));
        }
        let library = Library::of(session, &agent.id());
        let total = runs.len();
        saving.set(Saving::Reading(0, total));
        work.run(async move {
            let mut guarding = Guarding::of(total);
            let take = |_, item: Result<Option<Arc<ReviewItem>>, ApiError>| {
                let saved_at = |message| untrack(|| library.at_message(message));
                guarding.add(item.as_ref().map(Option::as_deref), &saved_at, &unique_name());
                saving.set(Saving::Reading(guarding.read, total));
            };
            // The turns that it gave up on are counted in the sentence.
            drop(read_each(runs, read, take).await);
            let sentence = guarding.sentence();
            let stored = library.save(guarding.cases).and_then(|()| match untrack(|| library.unsaved()) {
                0 => Ok(sentence),
                _ => Err(format!("{sentence} This browser's storage is full or blocked, so export your cases now.")),
            });
            saving.set(Saving::Ended(stored));
        });
    };
    let outcome = move || match saving.get() {
        Saving::NotStarted => ().into_any(),
        Saving::Reading(read, total) => {
            view! { <span class="note">{format!("Read {read} of {total}. Stay on this page.")}</span> }.into_any()
        }
        Saving::Ended(Err(why)) => view! {
            <span class="bad-text" role="alert">
                {why}
            </span>
        }
        .into_any(),
        Saving::Ended(Ok(sentence)) => view! {
            <span class="note" role="status">
                {sentence}
                " "
                <a href=agent.link(AgentPage::Cases, &Params::default())>"Show the cases"</a>
            </span>
        }
        .into_any(),
    };
    let unavailable = move || runs.read().is_empty() || matches!(saving.get(), Saving::Reading(..));
    view! {
        <Button class="small" once=true unavailable on_click=save>
            {label}
        </Button>
        {outcome}
    }
}
