//! One case, opened beside the table, with the way to the next and the previous one.

use std::sync::Arc;

use api::{excerpt::excerpt, ids::Id};
use leptos::prelude::*;
use model::{
    cases::Case,
    format::count,
    route::{AgentPage, Params},
};
use parts::{
    cases::OpenAsFork,
    on_demand::{Module, OnDemand},
};
use platform::{focus::focus, keys::on_press, page::after_render, text::preview};
use state::{agent::use_agent, navigation::use_navigation};
use widgets::{
    button::Button,
    icon::{Icon, Shape},
    status::{Notice, Tone},
};

use crate::screen::use_screen;

/// The case that the link's `case` names. `result` holds [`crate::OpenedResult`].
#[component]
pub fn OpenCase(result: &'static Module<Arc<Case>>) -> impl IntoView {
    let screen = use_screen();
    let case = Memo::new(move |_| screen.cases.library.get(&screen.opened.get()?));
    let unknown = move || {
        let id = screen.opened.get().filter(|_| case.read().is_none())?;
        let text = format!("This browser has no case “{}”. Import the file that has it.", excerpt(id.as_str()));
        Some(view! { <Notice tone=Tone::Warn text /> })
    };
    view! {
        {unknown}
        <Show when=move || case.read().is_some()>
            <Detail case result />
        </Show>
    }
}

#[component]
fn Detail(case: Memo<Option<Arc<Case>>>, result: &'static Module<Arc<Case>>) -> impl IntoView {
    let screen = use_screen();
    let navigation = use_navigation();
    let show = move |id: Id| navigation.replace(&navigation.link_here(|query| query.with("case", id)));
    let close = move || {
        let row = screen.opened.get_untracked().map(|id| navigation.link_here(|query| query.with("case", id)));
        show(Id::default());
        after_render(move || focus(&format!(".case-table a[href={:?}]", row.unwrap_or_default())));
    };
    let place = Memo::new(move |_| {
        screen.listed.read().iter().position(|listed| Some(&listed.id) == screen.opened.read().as_ref())
    });
    let neighbour = move |by: isize| Some(screen.listed.read().get(place.get()?.checked_add_signed(by)?)?.id.clone());
    let step = move |label: &'static str, shape: Shape, by: isize| {
        view! {
            <Button
                class="square"
                label
                unavailable=move || neighbour(by).is_none()
                on_click=move || untrack(|| neighbour(by)).into_iter().for_each(show)
            >
                <Icon shape />
            </Button>
        }
    };
    let position =
        move || Some(format!("{} of {}", count(place.get()? as u64 + 1), count(screen.listed.read().len() as u64)));
    let on_key = on_press(move |press| {
        if press.name() == "Escape" {
            close();
        }
    });
    after_render(|| focus(".case-detail"));
    view! {
        <section class="panel case-detail" aria-labelledby="case-title" tabindex="-1" on:keydown=on_key>
            <div class="panel-head">
                <h2 id="case-title" dir="auto">
                    {move || case.read().as_ref().map(|case| preview(&case.name, 300))}
                </h2>
                <div class="actions">
                    <span class="note">{position}</span>
                    <div class="joined">{step("Previous case", Shape::Up, -1)} {step("Next case", Shape::Down, 1)}</div>
                    <Button class="square quiet" label="Close" on_click=close>
                        <Icon shape=Shape::Close />
                    </Button>
                </div>
            </div>
            <div class="stack">
                {move || {
                    case.get()
                        .map(|case| untrack(|| {
                            view! {
                                <Ways case=case.clone() />
                                <OnDemand module=result props=case what="the result" />
                            }
                        }))
                }}
            </div>
        </section>
    }
}

#[component]
fn Ways(case: Arc<Case>) -> impl IntoView {
    let screen = use_screen();
    let href = use_agent().link(AgentPage::Topic(case.topic.clone()), &Params::default().with("message", case.message));
    let edited = case.clone();
    view! {
        <div class="inline">
            <Button class="small" on_click=move || screen.editing.set(Some(edited.clone()))>
                "Edit"
            </Button>
            <OpenAsFork class="small" case />
            <a class="button small" href=href>
                "Open conversation"
            </a>
        </div>
    }
}
