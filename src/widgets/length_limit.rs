//! The most that a text box takes. Laying out far more would freeze the page, so such a paste is refused before it lands.

use leptos::prelude::*;
use model::format::count;
use web_sys::{HtmlTextAreaElement, InputEvent};

use crate::status::Mistake;

pub const MOST_CHARACTERS: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
pub struct LengthLimit {
    /// How long the text would have become.
    refused: RwSignal<Option<usize>>,
}

impl LengthLimit {
    /// For a text box's `beforeinput`. A text that came from elsewhere past the limit can still be edited.
    pub fn check(self, event: &InputEvent) {
        let text_box = event_target::<HtmlTextAreaElement>(event);
        let edge = |edge: Result<Option<u32>, _>| edge.ok().flatten().unwrap_or(0);
        let replaced = edge(text_box.selection_end()).saturating_sub(edge(text_box.selection_start()));
        let kept = text_box.text_length().saturating_sub(replaced) as usize;
        let length = kept + event.data().map_or(0, |added| added.encode_utf16().count());
        let refused = (length > MOST_CHARACTERS && kept <= MOST_CHARACTERS).then_some(length);
        if refused.is_some() {
            event.prevent_default();
        }
        if refused != self.refused.get_untracked() {
            self.refused.set(refused);
        }
    }
}

#[component]
pub fn LengthRefusal(limit: LengthLimit) -> impl IntoView {
    move || {
        let text = format!(
            "Nothing was added. The text would have {} characters, and the limit is {}.",
            count(limit.refused.get()? as u64),
            count(MOST_CHARACTERS as u64)
        );
        Some(view! { <Mistake text /> })
    }
}
