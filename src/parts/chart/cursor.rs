//! The one crosshair: what pointer and keys do to it. It is HTML over the canvases, so moving it redraws no chart.

use leptos::prelude::*;
use platform::keys::Press;
use web_sys::{Element, PointerEvent};

use api::reliability::Window;
use model::{chart::plot::Chart, reliability::series::Series};

use super::SharedSeries;

/// A pointer that moves less than this, in CSS pixels, has clicked.
const LEAST_DRAG: i32 = 6;

#[derive(Clone, Copy, PartialEq)]
struct HeldButton {
    index: usize,
    x: i32,
    /// A first tap only shows the readout, since a finger cannot hover.
    opens: bool,
    dragging: bool,
}

#[derive(Clone, Copy)]
pub struct Cursor {
    series: Signal<Option<SharedSeries>>,
    on_open: Callback<usize>,
    on_zoom: Callback<Window>,
    place: RwSignal<Option<(Chart, usize)>>,
    /// The chart that shows the readout, and the slot.
    pub at: Memo<Option<(Chart, usize)>>,
    press: RwSignal<Option<HeldButton>>,
}

impl Cursor {
    /// It goes whenever `is_current` ends. `on_open` is told of a slot that was chosen, and `on_zoom` of a drag.
    pub fn new(
        series: Signal<Option<SharedSeries>>,
        is_current: Memo<bool>,
        on_open: Callback<usize>,
        on_zoom: Callback<Window>,
    ) -> Self {
        let place = RwSignal::new(None);
        Effect::new(move || {
            if !is_current.get() {
                place.set(None);
            }
        });
        Self { series, on_open, on_zoom, place, at: Memo::new(move |_| place.get()), press: RwSignal::new(None) }
    }

    pub(super) fn with_series<T>(self, read: impl FnOnce(&Series) -> Option<T>) -> Option<T> {
        read((*self.series.get()?).as_ref())
    }

    /// The time that slots `first` to `last` cover, in either order.
    fn span(self, first: usize, last: usize) -> Option<Window> {
        self.with_series(|Series { slots, .. }| {
            Some(Window { from: slots.get(first.min(last))?.span.from, to: slots.get(first.max(last))?.span.to })
        })
    }

    /// The slot under the crosshair, or all that a drag covers.
    pub fn highlighted(self) -> Option<Window> {
        let (_, index) = self.at.get()?;
        self.span(self.press.get().filter(|press| press.dragging).map_or(index, |press| press.index), index)
    }

    /// A deploy's flag is wider than a bucket, and all of it stands for the deploy's own.
    fn index_under(self, event: &PointerEvent) -> Option<usize> {
        let shown = self.series.get_untracked()?;
        let series: &Series = (*shown).as_ref();
        if let Some(deployed_at) = event_target::<Element>(event).get_attribute("data-at") {
            return series.index_at(deployed_at.parse().ok()?);
        }
        let area = plot_area(event)?.get_bounding_client_rect();
        let domain = series.domain();
        let share = (f64::from(event.client_x()) - area.left()) / area.width();
        series.index_at(domain.from + (share * domain.length() as f64) as i64)
    }

    pub fn on_down(self, chart: Chart, event: &PointerEvent) {
        let Some(index) = self.index_under(event).filter(|_| event.button() == 0) else { return };
        let opens =
            event.pointer_type() != "touch" || self.place.get_untracked().is_some_and(|(_, shown)| shown == index);
        if let Some(area) = plot_area(event) {
            let _ = area.set_pointer_capture(event.pointer_id());
        }
        self.press.set(Some(HeldButton { index, x: event.client_x(), opens, dragging: false }));
        self.place.set(Some((chart, index)));
    }

    pub fn on_move(self, chart: Chart, event: &PointerEvent) {
        self.place.set(self.index_under(event).map(|index| (chart, index)));
        if let Some(press) = self.press.get_untracked().filter(|press| (event.client_x() - press.x).abs() >= LEAST_DRAG)
        {
            self.press.set(Some(HeldButton { dragging: true, ..press }));
        }
    }

    pub fn on_up(self) {
        match (self.press.get_untracked(), untrack(|| self.highlighted())) {
            (Some(HeldButton { dragging: true, .. }), Some(window)) => self.on_zoom.run(window),
            (Some(HeldButton { opens: true, index, .. }), _) => self.on_open.run(index),
            _ => {}
        }
        self.cancel();
    }

    pub fn cancel(self) {
        self.press.try_set(None);
    }

    pub fn leave(self, chart: Chart) {
        self.place.try_update(|place| place.take_if(|(shown_in, _)| *shown_in == chart));
    }

    pub fn on_key(self, chart: Chart, press: &Press) {
        let last = untrack(|| self.with_series(|series| series.slots.len().checked_sub(1)));
        let Some(last) = last else { return };
        let index = self.place.get_untracked().map(|(_, index)| index);
        let stride = if press.has_shift() { 10 } else { 1 };
        let next = match (press.plain().unwrap_or_default(), index) {
            ("ArrowLeft", Some(index)) => index.saturating_sub(stride),
            ("ArrowRight", Some(index)) => (index + stride).min(last),
            ("Home", _) | ("ArrowRight", None) => 0,
            ("End", _) | ("ArrowLeft", None) => last,
            ("Enter", Some(index)) => return self.on_open.run(index),
            ("Escape", _) => {
                self.cancel();
                return self.place.set(None);
            }
            _ => return,
        };
        press.take();
        self.place.set(Some((chart, next)));
    }
}

fn plot_area(event: &PointerEvent) -> Option<Element> {
    event_target::<Element>(event).closest(".plot-area").ok()?
}
