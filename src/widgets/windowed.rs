//! The rows of a table or a tree, of which only those near the view are in the page.

use std::{hash::Hash, ops::Range};

use leptos::{
    html::{Custom, custom},
    prelude::*,
};
use leptos_use_resize_observer::use_resize_observer;
use model::viewport::Viewport;
use platform::{
    history::{scroll_position, scroll_to},
    keys::on_any_press,
    page::{next_frame, on_any_scroll, on_window, window_height},
    task::Latest,
};
use web_sys::{Element, HtmlElement};

use crate::lasting_for::LastingFor;

/// A list up to this long is in the page whole, so that the browser's own search finds all of it.
pub const MOST_WHOLE_ROWS: usize = 200;

/// The measured heights of a list's rows. Kept for Back, they put every row where it was.
pub type RowHeights = ArcStoredValue<Viewport>;

/// Each child must be one element. The room of the rows that are left out is kept by the stylesheet.
#[component]
pub fn Windowed<T, K, V>(
    /// The element that holds the rows: `tbody` or `ol`.
    tag: &'static str,
    #[prop(into)] rows: Signal<Vec<T>>,
    key: fn(&T) -> K,
    children: impl Fn(T) -> V + Send + Clone + 'static,
    #[prop(optional)] class: &'static str,
    #[prop(optional)] heights: RowHeights,
) -> impl IntoView
where
    T: Clone + Send + Sync + 'static,
    K: Eq + Hash + 'static,
    V: IntoView + 'static,
{
    let window = RowWindow::new(Signal::derive(move || rows.read().len()), heights);
    let near_view = move || rows.read().get(window.range.get()).unwrap_or_default().to_vec();
    window.element(tag, class, view! { <LastingFor each=near_view key children /> }.into_any())
}

/// All of [`Windowed`] that does not depend on the type of its rows.
#[derive(Clone, Copy)]
struct RowWindow {
    list: NodeRef<Custom<&'static str>>,
    count: Memo<usize>,
    heights: StoredValue<Viewport>,
    /// How far the list's top lies above the window's.
    offset: RwSignal<f64>,
    range: Memo<Range<usize>>,
}

impl RowWindow {
    fn new(count: Signal<usize>, heights: RowHeights) -> Self {
        let count = Memo::new(move |_| count.get());
        let heights = StoredValue::from(heights);
        let offset = RwSignal::new(0.0_f64);
        let range = Memo::new(move |_| {
            let count = count.get();
            let mut heights = heights.write_value();
            heights.resize(count);
            if count <= MOST_WHOLE_ROWS {
                return 0..count;
            }
            let height = window_height();
            // A list that is out of sight keeps its nearest rows, for the keyboard to land on.
            heights.rows_to_render(offset.get().min(heights.total_height() - height).max(0.0), height)
        });
        Self { list: NodeRef::new(), count, heights, offset, range }
    }

    fn element(self, tag: &'static str, class: &'static str, rows: AnyView) -> impl IntoView + use<> {
        on_any_scroll(move || {
            if self.count.get_untracked() > MOST_WHOLE_ROWS {
                self.follow_view();
            }
        });
        let scrolling = Latest::default();
        on_any_press(move |press| {
            if press.name() == "End" && !press.is_for_a_field() && self.count.get_untracked() > MOST_WHOLE_ROWS {
                press.take();
                scrolling.run(scroll_to_the_end());
            }
        });
        on_window("resize", move |_| self.follow_view());
        use_resize_observer(self.list, move |_, _| request_animation_frame(move || self.follow_view()));
        let room = move |of: fn(&Viewport, Range<usize>) -> f64| {
            move || {
                self.count.track();
                let range = self.range.get();
                format!("{}px", of(&self.heights.read_value(), range))
            }
        };
        Effect::new(move || {
            // A memo is read before those that are made from it, or Leptos can miss its change.
            let count = self.count.get();
            let range = self.range.get();
            request_animation_frame(move || {
                self.number_rows(range.start, count);
                self.follow_view();
            });
        });
        custom(tag)
            .node_ref(self.list)
            .class(format!("windowed {class}"))
            .style(("--above", room(|heights, range| heights.top_of(range.start))))
            .style(("--below", room(|heights, range| heights.total_height() - heights.top_of(range.end))))
            .child(rows)
    }

    /// `None` before the list is mounted, and after it is gone.
    fn mounted(self) -> Option<HtmlElement> {
        self.list.try_get_untracked().flatten()
    }

    fn follow_view(self) {
        let Some(list) = self.mounted() else { return };
        let measured: Vec<f64> = rows_of(&list).map(|row| row.get_bounding_client_rect().height()).collect();
        let first = self.range.get_untracked().start;
        self.heights.write_value().measure(first, &measured);
        self.offset.set(-list.get_bounding_client_rect().top());
    }

    /// Tells screen readers which part of the whole is in the page.
    fn number_rows(self, first: usize, count: usize) {
        let Some(list) = self.mounted() else { return };
        let table = list.parent_element().filter(|parent| parent.tag_name() == "TABLE");
        if let Some(table) = &table {
            let _ = table.set_attribute("aria-rowcount", &(count + 1).to_string());
        }
        for (position, row) in (first + 1..).zip(rows_of(&list)) {
            if table.is_some() {
                // The header is the first row.
                let _ = row.set_attribute("aria-rowindex", &(position + 1).to_string());
            } else {
                let _ = row.set_attribute("aria-posinset", &position.to_string());
                let _ = row.set_attribute("aria-setsize", &count.to_string());
            }
        }
    }
}

/// The end moves as the rows near it are measured, so the browser's one scroll would stop short of it.
async fn scroll_to_the_end() {
    const FRAMES_TO_SETTLE: usize = 5;
    let mut still_for = 0;
    while still_for < FRAMES_TO_SETTLE {
        let before = scroll_position();
        scroll_to(f64::from(i32::MAX));
        still_for = if (scroll_position() - before).abs() < 1.0 { still_for + 1 } else { 0 };
        next_frame().await;
    }
}

fn rows_of(list: &Element) -> impl Iterator<Item = Element> + use<> {
    std::iter::successors(list.first_element_child(), Element::next_element_sibling)
}
