//! Which of a transcript's rows are in the page, and the scroll position that keeps the reader's row still.
//! Unlike a table, a transcript opens at its end and grows at its start, so it does not use `Windowed`.

mod geometry;

use api::ids::MessageId;
use leptos::{
    html::Div,
    prelude::*,
    task::{spawn_local, tick},
};
use leptos_use_resize_observer::use_resize_observer;
use model::{transcript::rows::Rows, viewport::Viewport};
use platform::{
    focus::refocus,
    keys::{Press, on_press},
    lasting::{Lasting, LastingSignal},
};
use web_sys::HtmlDivElement;
use widgets::lasting_for::LastingFor;

use self::geometry::{depth_in_row, depth_of_mark, id_of, scroll_the_page_for, set_pixels};

/// Older rows are loaded once the reader is this many pixels from the oldest.
const LOAD_AHEAD: f64 = 1_200.0;

/// What the scroll position follows until the reader takes over.
#[derive(Clone, Copy, PartialEq)]
enum Pin {
    /// Where a transcript opens, unless it is told to prefer its start.
    Opening,
    Start,
    Latest,
    Row(MessageId),
    /// The current match in the row.
    Match(MessageId),
    /// The action with this place in the row's run.
    Call(MessageId, usize),
    Spot(Spot),
}

/// The row at the top of the view, and how far its own top lies above that.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    row: MessageId,
    depth: f64,
}

#[derive(Clone, Copy)]
pub struct Scroller {
    rows: RwSignal<Rows>,
    viewport: StoredValue<Viewport>,
    /// The element that scrolls, the space that all rows would take, and the rows that are in the page.
    elements: [NodeRef<Div>; 3],
    rendered: RwSignal<Vec<MessageId>>,
    /// The row that has the focus, while it is far from the view. It stays in the page, outside the flow of the others.
    parked: LastingSignal<Option<MessageId>>,
    /// With the scroll position that it was last given.
    pin: StoredValue<Option<(Pin, Option<i32>)>>,
    /// Where the reader last was. It cannot be measured once the view is going.
    spot: StoredValue<Option<Spot>>,
    frame_requested: StoredValue<bool>,
    /// The scroll position, up to the last move that the reader did not make or that the page has followed.
    last_top: StoredValue<i32>,
    pub near_oldest: RwSignal<bool>,
}

#[component]
pub fn ScrolledRows<V: IntoView + 'static>(
    scroller: Scroller,
    /// A line above the rows.
    #[prop(into)]
    head: Signal<String>,
    children: impl Fn(MessageId) -> V + Send + Clone + 'static,
) -> impl IntoView {
    let [frame, space, window] = scroller.elements;
    // Changing which rows are rendered from inside an observer would start it again, so that waits for a frame.
    use_resize_observer([frame, window], move |_, _| {
        scroller.measure();
        scroller.request_frame();
    });
    // Rows that Back brought along are there before the view is.
    window.on_load(move |_| scroller.rows_were_inserted(&[]));
    let row = move |id: MessageId| {
        view! {
            <div data-row=id.to_string() class:parked=move || scroller.parked.get() == Some(id)>
                {children(id)}
            </div>
        }
    };
    let in_page = move || {
        let mut ids = scroller.rendered.get();
        if let Some(parked) = scroller.parked.get() {
            ids.insert(ids.partition_point(|id| *id < parked), parked);
        }
        ids
    };
    view! {
        <div
            node_ref=frame
            class="scroller"
            role="region"
            aria-label="Messages"
            tabindex="0"
            on:scroll=move |_| {
                scroller.move_the_page_along();
                scroller.choose_rows();
            }
            on:pointerdown=move |_| scroller.pin.set_value(None)
            on:keydown=on_press(move |press| scroller.on_key(&press))
        >
            <div class="scroller-head">{head}</div>
            <div node_ref=space class="scroller-space">
                <div node_ref=window class="scroller-window">
                    <LastingFor each=in_page key=MessageId::clone children=row />
                </div>
            </div>
        </div>
    }
}

impl Scroller {
    /// Without a `spot`, it opens at the latest row.
    pub fn new(rows: RwSignal<Rows>, spot: Option<Spot>) -> Self {
        let mut viewport = Viewport::default();
        viewport.resize(rows.read_untracked().len());
        Self {
            rows,
            viewport: StoredValue::new(viewport),
            elements: [(); 3].map(|()| NodeRef::new()),
            rendered: RwSignal::default(),
            parked: Lasting::default(),
            pin: StoredValue::new(Some((spot.map_or(Pin::Opening, Pin::Spot), None))),
            spot: StoredValue::new(spot),
            frame_requested: StoredValue::new(false),
            last_top: StoredValue::new(0),
            near_oldest: RwSignal::new(false),
        }
    }

    pub fn spot(self) -> Option<Spot> {
        self.spot.get_value()
    }

    /// The browser glides to either end, and measuring the rows on the way would stop it short.
    fn on_key(self, press: &Press) {
        let oldest = self.rows.read_untracked().get(0).map(|row| Pin::Row(row.id));
        let pin = match press.name() {
            "Home" => oldest,
            "End" => Some(Pin::Latest),
            _ => None,
        };
        self.pin_to(pin);
        if pin.is_some() {
            press.take();
        }
    }

    fn pin_to(self, pin: Option<Pin>) {
        self.pin.set_value(pin.map(|pin| (pin, None)));
        self.keeping_place(|_, _| {});
        self.choose_rows();
    }

    /// `None` before the view is mounted, and after it is gone.
    fn mounted(self) -> Option<[HtmlDivElement; 3]> {
        let [frame, space, window] = self.elements.map(|element| element.try_get_untracked().flatten());
        Some([frame?, space?, window?])
    }

    /// How far the first row lies above the top edge, and the visible height.
    fn sight(self) -> Option<(f64, f64)> {
        let [frame, space, _] = self.mounted()?;
        Some((
            frame.get_bounding_client_rect().top() - space.get_bounding_client_rect().top(),
            frame.client_height().into(),
        ))
    }

    pub fn rows_were_inserted(self, indices: &[usize]) {
        self.keeping_place(|viewport, reading_row| {
            for index in indices {
                viewport.insert(*index);
                *reading_row += usize::from(*index <= *reading_row);
            }
        });
        self.choose_rows();
    }

    /// Scrolls to a loaded row, unless it is well in view.
    pub fn reveal(self, id: MessageId) {
        let (Some(index), Some((offset, height))) = (self.rows.read_untracked().index_of(id), self.sight()) else {
            return;
        };
        let (top, bottom) = self.viewport.with_value(|viewport| (viewport.top_of(index), viewport.top_of(index + 1)));
        let is_settled = self.pin.get_value().is_none();
        if !is_settled || top < offset || bottom.min(top + height / 2.0) > offset + height {
            self.pin_to(Some(Pin::Row(id)));
        }
    }

    /// It does nothing once the reader or a link has moved the view.
    pub fn prefer_the_start(self) {
        if matches!(self.pin.get_value(), Some((Pin::Opening, _))) {
            self.pin_to(Some(Pin::Start));
        }
    }

    pub fn reveal_call(self, id: MessageId, place: usize) {
        self.pin_to(Some(Pin::Call(id, place)));
        self.request_frame();
    }

    pub fn reveal_match(self, id: MessageId) {
        self.pin_to(Some(Pin::Match(id)));
        // The marks of a new search are not in the page yet.
        self.request_frame();
    }

    pub fn first_in_view(self) -> Option<MessageId> {
        let index = self.viewport.read_value().index_at(self.sight()?.0);
        self.rows.read_untracked().get(index).map(|row| row.id)
    }

    fn keeping_place(self, change: impl FnOnce(&mut Viewport, &mut usize)) {
        let (offset, height) = self.sight().unwrap_or_default();
        let Some(mut viewport) = self.viewport.try_write_value() else { return };
        let mut reading_row = viewport.reading_row(offset, height);
        let distance = viewport.top_of(reading_row) - offset;
        let was_at_end = offset + height >= viewport.total_height() - 2.0;
        change(&mut viewport, &mut reading_row);

        let Some([frame, space, window]) = self.mounted() else { return };
        let untouched = |(pin, given): &(Pin, Option<i32>)| {
            given.is_none_or(|given| (given - frame.scroll_top()).abs() <= 2)
                || (matches!(pin, Pin::Opening | Pin::Latest) && was_at_end)
        };
        let pin = self.pin.get_value().filter(untouched).map(|(pin, _)| pin);
        let pinned_row = |id: MessageId| self.rows.read_untracked().index_of(id).unwrap_or(reading_row);
        let wanted = match pin {
            Some(Pin::Opening | Pin::Latest) => viewport.total_height(),
            Some(Pin::Start) => -height,
            // What the agent did stands above its reply, and is shown too, as far as there is room.
            Some(Pin::Row(id)) => {
                let below_actions = depth_in_row(&window, id, "article").unwrap_or(0.0) - height * 0.7;
                viewport.top_of(pinned_row(id)) + below_actions.max(-height / 4.0)
            }
            Some(Pin::Call(id, place)) => {
                let depth = depth_in_row(&window, id, &format!("[data-call='{place}']"));
                viewport.top_of(pinned_row(id)) + depth.unwrap_or(0.0) - height / 4.0
            }
            Some(Pin::Match(id)) => {
                viewport.top_of(pinned_row(id)) + depth_of_mark(&window, id).unwrap_or(0.0) - height / 3.0
            }
            Some(Pin::Spot(Spot { row, depth })) => viewport.top_of(pinned_row(row)) + depth,
            None => viewport.top_of(reading_row) - distance,
        };
        set_pixels(&space, "height", viewport.total_height());
        self.place_window(&viewport, &window);
        if (wanted - offset).abs() >= 0.5 {
            frame.scroll_to_with_x_and_y(0.0, wanted + f64::from(space.offset_top()));
        }
        if pin.is_some_and(|pin| !matches!(pin, Pin::Spot(_))) {
            scroll_the_page_for(wanted + f64::from(space.offset_top() - frame.scroll_top()), &space);
        }
        self.pin.set_value(pin.map(|pin| (pin, Some(frame.scroll_top()))));
        self.last_top.set_value(frame.scroll_top());
    }

    /// On a small screen the headers lie above the rows, in a page that scrolls too. They go as the reader moves down,
    /// and come back as they move up.
    fn move_the_page_along(self) {
        let Some([frame, ..]) = self.mounted() else { return };
        let moved = frame.scroll_top() - std::mem::replace(&mut *self.last_top.write_value(), frame.scroll_top());
        window().scroll_by_with_x_and_y(0.0, moved.into());
    }

    fn place_window(self, viewport: &Viewport, window: &HtmlDivElement) {
        let first = self.rendered.read_untracked().first().and_then(|key| self.rows.read_untracked().index_of(*key));
        set_pixels(window, "top", viewport.top_of(first.unwrap_or(0)));
    }

    fn measure(self) -> Option<()> {
        let [_, _, window] = self.mounted()?;
        let elements = std::iter::successors(window.first_element_child(), |row| row.next_element_sibling());
        let mut in_flow = elements.filter(|row| !row.class_list().contains("parked")).peekable();
        let first = self.rows.read_untracked().index_of(id_of(in_flow.peek()?)?)?;
        let heights: Vec<f64> = in_flow.map(|row| row.get_bounding_client_rect().height().round()).collect();
        self.keeping_place(|viewport, _| viewport.measure(first, &heights));
        Some(())
    }

    fn choose_rows(self) {
        let (Some((offset, height)), Some([_, _, window])) = (self.sight(), self.mounted()) else { return };
        let rows = self.rows.read_untracked();
        let viewport = self.viewport.read_value();
        let keys: Vec<MessageId> =
            viewport.rows_to_render(offset, height).filter_map(|index| Some(rows.get(index)?.id)).collect();
        let top = viewport.index_at(offset);
        self.spot.set_value(rows.get(top).map(|row| Spot { row: row.id, depth: offset - viewport.top_of(top) }));
        if self.near_oldest.get_untracked() != (offset < LOAD_AHEAD) {
            self.near_oldest.set(offset < LOAD_AHEAD);
        }
        if keys != *self.rendered.read_untracked() {
            self.keep_focused_row(&keys);
            self.rendered.set(keys);
            self.place_window(&viewport, &window);
            self.request_frame();
        }
    }

    fn keep_focused_row(self, near_view: &[MessageId]) {
        let focused = document().active_element();
        let row = focused.as_ref().and_then(|element| id_of(&element.closest("[data-row]").ok()??));
        let parked = row.filter(|id| !near_view.contains(id));
        if parked != self.parked.get_untracked() {
            self.parked.set(parked);
        }
        if row.is_some() {
            // A keyed list may move the row's element among the others, which takes the focus from it.
            spawn_local(async move {
                tick().await;
                refocus(focused);
            });
        }
    }

    fn request_frame(self) {
        if self.frame_requested.try_update_value(|requested| std::mem::replace(requested, true)) == Some(false) {
            request_animation_frame(move || {
                self.frame_requested.try_set_value(false);
                self.measure();
                self.choose_rows();
            });
        }
    }
}
