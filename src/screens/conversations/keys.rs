//! The transcript's single-key shortcuts.

use api::ids::MessageId;
use leptos::prelude::*;
use platform::{focus::focus, keys::on_any_press, page::after_render, tab_order::skip_stops_out_of_view};
use state::session::{Session, use_session};
use widgets::{
    button::Button,
    dialog::Dialog,
    icon::{Icon, Shape},
};

use crate::{
    neighbours::Neighbours,
    row::fork_obstacle,
    transcript::{Transcript, use_transcript},
};

const HELP: [(&str, &str); 9] = [
    ("j", "Next message"),
    ("k", "Previous message"),
    ("n", "Next conversation of the list"),
    ("p", "Previous conversation of the list"),
    ("f", "Fork at this message"),
    ("/", "Find in conversation"),
    ("Ctrl or ⌘ + Enter", "Send the customer message"),
    ("Esc", "Hide the fork panel"),
    ("?", "This help"),
];

/// Listens for the keys, and shows the button that lists them.
#[component]
pub fn Shortcuts(neighbours: Neighbours) -> impl IntoView {
    let help_is_open = RwSignal::new(false);
    listen(use_transcript(), use_session(), neighbours, help_is_open);
    let close = Callback::new(move |()| help_is_open.set(false));
    let entry = |(key, action): (&'static str, &'static str)| {
        view! {
            <dt>
                <kbd>{key}</kbd>
            </dt>
            <dd>{action}</dd>
        }
    };
    view! {
        <Button class="square quiet pointer-only" label="Keyboard shortcuts" on_click=move || help_is_open.set(true)>
            <Icon shape=Shape::Help />
        </Button>
        <Show when=move || help_is_open.get()>
            <Dialog title="Keyboard shortcuts" on_close=close>
                <dl class="shortcuts">{HELP.into_iter().map(entry).collect_view()}</dl>
                <div class="actions">
                    <Button on_click=close>"Close"</Button>
                </div>
            </Dialog>
        </Show>
    }
}

fn listen(transcript: Transcript, session: Session, neighbours: Neighbours, help_is_open: RwSignal<bool>) {
    on_any_press(move |press| {
        if press.name() == "Tab" {
            return keep_tab_in_view(transcript);
        }
        if press.is_for_a_field() || press.within(".fork-panel").is_some() {
            return;
        }
        let focused = press.within("[data-message-id]").and_then(|row| row.get_attribute("data-message-id"));
        let row = focused.and_then(|id| id.parse().ok()).or(transcript.current.get_untracked());
        match press.plain().unwrap_or_default() {
            "j" => step(transcript, row, 1),
            "k" => step(transcript, row, -1),
            "f" if !press.is_repeat() => row.into_iter().for_each(|id| fork(transcript, session, id)),
            "n" => neighbours.step(1),
            "p" => neighbours.step(-1),
            "/" => focus(".find input"),
            "?" => help_is_open.set(true),
            "Escape" => return transcript.reason_dismissed.set(true),
            _ => return,
        }
        press.take();
    });
}

/// Tab visits the controls in view and then leaves the transcript. `j` and `k` lead to the other rows.
fn keep_tab_in_view(transcript: Transcript) {
    let find = |selector: &str| document().query_selector(selector).ok().flatten();
    if find(".scroller").is_none_or(|scroller| skip_stops_out_of_view(&scroller)) {
        return;
    }
    // One tall row fills the view, so the row itself is the stop.
    let row = transcript.messages.scroller.first_in_view().and_then(|id| find(&format!("[data-message-id='{id}']")));
    if let Some(row) = row {
        let _ = row.set_attribute("tabindex", "0");
        after_render(move || row.set_attribute("tabindex", "-1").unwrap_or_default());
    }
}

fn step(transcript: Transcript, from: Option<MessageId>, by: isize) {
    let next = transcript.messages.rows.with_untracked(|rows| {
        let id = from?;
        Some(rows.get(rows.index_of(id)?.checked_add_signed(by)?).map_or(id, |row| row.id))
    });
    if let Some(id) = next.or(from).or_else(|| transcript.messages.scroller.first_in_view()) {
        transcript.focus_row(id, "");
    }
}

fn fork(transcript: Transcript, session: Session, id: MessageId) {
    let row = transcript.messages.rows.with_untracked(|rows| rows.get(rows.index_of(id)?).cloned());
    match row.map(|row| untrack(|| fork_obstacle(session, &row))) {
        Some(None) => transcript.fork_at(id),
        // With the focus, the button shows why not.
        Some(Some(_)) => {
            transcript.reason_dismissed.set(false);
            transcript.focus_row(id, ".fork-here");
        }
        None => {}
    }
}
