//! "Find in conversation". The browser's own search cannot see rows that are not in the page.

use leptos::prelude::*;

use super::transcript::{Reach, Transcript};
use crate::{
    model::{
        format::{count, counted},
        transcript::find::Search,
    },
    ui::{
        reactive::{effect, flag, text, when},
        widgets::{
            controls::{Button, button, search_box},
            icon::Icon,
            status::group,
        },
    },
};

pub fn view(transcript: Transcript) -> AnyView {
    let (typed, search) = (RwSignal::new(String::new()), RwSignal::new(Search::default()));
    // Counts from the newest match.
    let place = RwSignal::new(None::<usize>);
    let go_to = move |index: usize| {
        if let Some(id) = search.read_untracked().hits.get(index).copied() {
            place.set(Some(index));
            transcript.show(id);
        }
    };
    effect(move || {
        let wanted = Search::new(&typed.read());
        if wanted.needle != search.read_untracked().needle {
            transcript.needle.set(wanted.needle.clone());
            place.set(None);
            search.set(wanted);
        }
        search.write().catch_up(&transcript.rows.read());
        if place.get_untracked().is_none() {
            go_to(0);
        }
    });
    let step = move |older: bool| {
        let hits = search.read_untracked().hits.len();
        if let Some(index) = place.get_untracked() {
            go_to((index + if older { 1 } else { hits - 1 }) % hits);
        }
    };
    let position = text(move || match (place.get(), search.read().hits.len()) {
        (Some(index), hits) => format!("{} of {}", count(index as u64 + 1), count(hits as u64)),
        (None, _) => "No matches".into(),
    });
    let coverage = text(move || {
        let searched = search.read().searched;
        match transcript.pager.read().total.filter(|total| *total > searched as u64) {
            _ if transcript.pager.read().is_finished() => format!("Searched all {}", counted(searched, "message")),
            Some(total) => format!("Searched the latest {} of {} messages", count(searched as u64), count(total)),
            None => format!("Searched the latest {}", counted(searched, "message")),
        }
    });
    let results = when(
        move || !transcript.needle.read().is_empty(),
        move || {
            let arrow = |picture: Icon, name: &'static str, older: bool| {
                Button::icon(picture, name).unavailable(flag(move || place.get().is_none())).on(move || step(older))
            };
            let load_rest = when(
                move || transcript.has_older() && transcript.reach.get() != Reach::Everything,
                move || button("Load the rest", "small", move || transcript.reach.set(Reach::Everything)),
            );
            view! {
                {group("joined", vec![arrow(Icon::Up, "Next match", true), arrow(Icon::Down, "Previous match", false)])}
                <span role="status">{position}</span>
                <span class="note">{coverage}</span>
                {load_rest}
            }
            .into_any()
        },
    );
    let on_key = move |event: web_sys::KeyboardEvent| {
        if event.key() == "Enter"
            && !event.is_composing()
            && event_target::<web_sys::Element>(&event).tag_name() == "INPUT"
        {
            let now_typed = event_target_value(&event);
            if now_typed == typed.get_untracked() { step(!event.shift_key()) } else { typed.set(now_typed) }
        }
    };
    let field = search_box("Find in conversation", typed.into(), Callback::new(move |text| typed.set(text)));
    view! { <div class="find" role="search" on:keydown=on_key>{field}{results}</div> }.into_any()
}
