//! The queue's single-key shortcuts.

use leptos::prelude::*;
use model::review::marks::Rating;
use platform::keys::on_any_press;

use crate::queue::use_queue;

const HELP: [(&str, &str); 5] = [("j", "Next"), ("k", "Previous"), ("g", "Good"), ("b", "Bad"), ("f", "Fork")];

/// Listens for the keys, and lists them.
#[component]
pub fn Shortcuts() -> impl IntoView {
    let queue = use_queue();
    on_any_press(move |press| {
        // The radio buttons that choose a list have no use for letters.
        if press.is_for_a_field() && press.within("input[type=radio]").is_none() {
            return;
        }
        let current = queue.current_in_view().filter(|_| !press.is_repeat());
        match (press.plain().unwrap_or_default(), current) {
            ("j", _) => queue.step(1),
            ("k", _) => queue.step(-1),
            ("g", Some(run)) => queue.mark(&run, Rating::Good),
            ("b", Some(run)) => queue.mark(&run, Rating::Bad),
            ("f", Some(run)) => queue.fork(&run),
            _ => return,
        }
        press.take();
    });
    let entry = |(key, action): (&'static str, &'static str)| {
        view! {
            <span>
                <kbd>{key}</kbd>
                " "
                {action}
            </span>
        }
    };
    view! { <p class="review-keys note pointer-only">{HELP.map(entry)}</p> }
}
