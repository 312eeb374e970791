//! The line at the foot of the view: the last mark with its Undo, and the keys.

use leptos::prelude::*;
use model::review::{marks::Rating, view::ReviewList};
use widgets::button::Button;

use crate::{guards::SaveAsCases, keys::Shortcuts, queue::use_queue};

#[component]
pub fn Bar() -> impl IntoView {
    let queue = use_queue();
    let last = Memo::new(move |_| {
        let run = queue.last_marked.get().filter(|_| queue.list != ReviewList::Reviewed)?.run.id.clone();
        Some((queue.mark_of(&run)?.rating, run))
    });
    let news = move || {
        let (rating, run) = last.get()?;
        let run = StoredValue::new(run);
        let save = (rating == Rating::Good).then(|| {
            view! { <SaveAsCases label="Save as case".to_owned() runs=move || vec![run.get_value()] /> }
        });
        Some(view! {
            <span>{format!("Marked {}.", rating.label().to_ascii_lowercase())}</span>
            <Button class="small" once=true on_click=move || queue.unmark(&run.get_value())>
                "Undo"
            </Button>
            {save}
        })
    };
    let problem = move || {
        queue.problem.get().map(|why| {
            view! {
                <p class="bad-text" role="alert">
                    "That was not stored. "
                    {why}
                </p>
            }
        })
    };
    view! {
        <div class="review-bar">
            <div class="inline" role="status">
                {news}
            </div>
            {problem}
            <Shortcuts />
        </div>
    }
}
