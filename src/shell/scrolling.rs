//! Where the page stands after a move: a new page at its top, and one that Back led to where it was left,
//! with the focus on the row that was opened.

use leptos::prelude::*;
use model::route::Page;
use platform::{history, page::next_frame, task::Latest};
use state::navigation::use_navigation;

/// A page may need some frames to regain its height, as when a chart is measured first.
const MOST_FRAMES_TO_RESTORE: usize = 30;

pub fn follow_visits() {
    let navigation = use_navigation();
    let restoring = Latest::default();
    Effect::new(move |last_page: Option<Page>| {
        let visit = navigation.visit.get();
        let page = navigation.route.read_untracked().page.clone();
        restoring.stop();
        match visit.returned_to {
            Some(position) => {
                // On the same page, the control that changed the view still has the focus.
                let focus = navigation.focus_left().filter(|_| last_page.as_ref() != Some(&page));
                restoring.run(async move {
                    restore(position).await;
                    if let Some(focus) = focus {
                        focus.restore().await;
                    }
                });
            }
            None if last_page.as_ref() != Some(&page) => history::scroll_to(0.0),
            None => {}
        }
        page
    });
}

async fn restore(position: f64) {
    for _ in 0..MOST_FRAMES_TO_RESTORE {
        next_frame().await;
        history::scroll_to(position);
        if (history::scroll_position() - position).abs() < 1.0 {
            return;
        }
    }
}
