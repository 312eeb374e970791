//! "Find in conversation". The browser's own search cannot see rows that are not in the page.

use leptos::prelude::*;
use model::{
    format::{count, counted},
    transcript::find::Search,
};
use platform::{focus::bring_into_view, keys::on_press, page::after_render};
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
}

impl Finder {
    fn following(transcript: Transcript) -> Self {
        let finder = Self { transcript, search: RwSignal::default() };
        let search = finder.search;
        Effect::new(move |searched_at: Option<u32>| {
            let wanted = Search::new(&transcript.find_text.read());
            let additions = transcript.messages.additions_below.get();
            let is_new = wanted.needle != search.read_untracked().needle;
            if is_new {
                transcript.needle.set(wanted.needle.clone());
                make_room();
            }
            if is_new || searched_at != Some(additions) {
                search.set(wanted);
                // After Back the reader may have scrolled on from their match, so the view stays where it is.
                if searched_at.is_some() {
                    transcript.found.set(None);
                }
            }
            search.update(|search| {
                search.catch_up(&transcript.messages.rows.read());
                for (message, run) in transcript.turns.read().iter() {
                    run.iter().for_each(|run| search.look_in_calls(*message, run));
                }
            });
            if transcript.found.get_untracked().is_none() {
                finder.go_to(0);
            }
            additions
        });
        finder
    }

    /// The match that is shown, counted from the newest.
    fn place(self) -> Option<usize> {
        self.search.read().place_of(self.transcript.found.get()?)
    }

    fn go_to(self, index: usize) {
        let Some(found) = self.search.read_untracked().hits.get(index).copied() else { return };
        self.transcript.found.set(Some(found));
        self.transcript.current.set(Some(found.message));
        self.transcript.messages.scroller.reveal_match(found.message);
        make_room();
    }

    fn step(self, to_older: bool) {
        let hits = self.search.read_untracked().hits.len();
        if let Some(index) = untrack(|| self.place()) {
            self.go_to((index + if to_older { 1 } else { hits - 1 }) % hits);
        }
    }
}

/// On a small screen, this scrolls the headers away.
fn make_room() {
    after_render(|| bring_into_view(".transcript"));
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
    let has_none = move || finder.place().is_none();
    let position = move || match finder.place() {
        Some(index) => format!("{} of {}", count(index as u64 + 1), count(search.read().hits.len() as u64)),
        None => "No matches".into(),
    };
    let coverage = move || {
        let searched = search.read().searched;
        let rows = match messages.total().filter(|total| *total > searched as u64) {
            _ if messages.is_complete() => format!("Searched all {}", counted(searched, "message")),
            Some(total) => format!("Searched the latest {} of {} messages", count(searched as u64), count(total)),
            None => format!("Searched the latest {}", counted(searched, "message")),
        };
        match finder.transcript.turns.read().values().flatten().filter(|run| run.calls.is_some()).count() {
            0 => rows,
            turns => format!("{rows}, and the tool data of {}", counted(turns, "turn")),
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
