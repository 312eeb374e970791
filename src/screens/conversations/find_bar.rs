//! "Find in conversation". The browser's own search cannot see rows that are not in the page.

use leptos::prelude::*;
use model::{
    format::{count, counted},
    transcript::find::{Occurrence, Search},
};
use platform::keys::on_press;
use wasm_bindgen::JsCast;
use web_sys::HtmlInputElement;
use widgets::{
    button::Button,
    icon::{Icon, Shape},
    text_fields::SearchBox,
};

use crate::{
    messages::Reach,
    transcript::{Transcript, use_transcript},
};

#[derive(Clone, Copy)]
struct Finder {
    transcript: Transcript,
    search: RwSignal<Search>,
    /// The match that is shown, counted from the newest.
    place: RwSignal<Option<usize>>,
}

impl Finder {
    fn following(transcript: Transcript) -> Self {
        let finder = Self { transcript, search: RwSignal::default(), place: RwSignal::new(None) };
        let search = finder.search;
        Effect::new(move |searched_at: Option<u32>| {
            let wanted = Search::new(&transcript.find_text.read());
            let additions = transcript.messages.additions_below.get();
            if wanted.needle != search.read_untracked().needle {
                transcript.needle.set(wanted.needle.clone());
            }
            if wanted.needle != search.read_untracked().needle || searched_at != Some(additions) {
                finder.place.set(None);
                search.set(wanted);
            }
            search.write().catch_up(&transcript.messages.rows.read());
            // After Back the reader may have scrolled on from their match, so the view stays where it is.
            let left_at = transcript.found.get_untracked().filter(|_| searched_at.is_none());
            if let Some(found) = left_at {
                finder.place.set(search.read_untracked().hits.iter().position(|hit| *hit == found));
            } else if finder.place.get_untracked().is_none() {
                finder.go_to(0);
            }
            additions
        });
        finder
    }

    fn go_to(self, index: usize) {
        let found = self.search.read_untracked().hits.get(index).copied();
        self.transcript.found.set(found);
        if let Some(Occurrence { message, .. }) = found {
            self.place.set(Some(index));
            self.transcript.current.set(Some(message));
            self.transcript.messages.scroller.reveal_match(message);
        }
    }

    fn step(self, to_older: bool) {
        let hits = self.search.read_untracked().hits.len();
        if let Some(index) = self.place.get_untracked() {
            self.go_to((index + if to_older { 1 } else { hits - 1 }) % hits);
        }
    }
}

#[component]
pub fn FindBar() -> impl IntoView {
    let finder = Finder::following(use_transcript());
    let typed = finder.transcript.find_text;
    let on_key = on_press(move |press| {
        if let Some(input) = press.within("input").filter(|_| press.name() == "Enter") {
            let now_typed = input.unchecked_into::<HtmlInputElement>().value();
            if now_typed == typed.get_untracked() { finder.step(!press.has_shift()) } else { typed.set(now_typed) }
        }
    });
    view! {
        <div class="find" role="search" on:keydown=on_key>
            <SearchBox label="Find in conversation" value=typed on_change=move |text: String| typed.set(text) />
            <Show when=move || !finder.transcript.needle.read().is_empty()>
                <Matches finder />
            </Show>
        </div>
    }
}

#[component]
fn Matches(finder: Finder) -> impl IntoView {
    let messages = finder.transcript.messages;
    let search = finder.search;
    let has_none = move || finder.place.get().is_none();
    let position = move || match finder.place.get() {
        Some(index) => format!("{} of {}", count(index as u64 + 1), count(search.read().hits.len() as u64)),
        None => "No matches".into(),
    };
    let coverage = move || {
        let searched = search.read().searched;
        match messages.total().filter(|total| *total > searched as u64) {
            _ if messages.is_complete() => format!("Searched all {}", counted(searched, "message")),
            Some(total) => format!("Searched the latest {} of {} messages", count(searched as u64), count(total)),
            None => format!("Searched the latest {}", counted(searched, "message")),
        }
    };
    view! {
        <div class="joined">
            <Button class="square" label="Next match" unavailable=has_none on_click=move || finder.step(true)>
                <Icon shape=Shape::Up />
            </Button>
            <Button class="square" label="Previous match" unavailable=has_none on_click=move || finder.step(false)>
                <Icon shape=Shape::Down />
            </Button>
        </div>
        <span role="status">{position}</span>
        <span class="note">{coverage}</span>
        <Show when=move || messages.has_older() && messages.reach.get() != Reach::Everything>
            <Button class="small" on_click=move || messages.reach.set(Reach::Everything)>
                "Load the rest"
            </Button>
        </Show>
    }
}
