//! A chart over time: a canvas, with deploy markers, a crosshair and a readout laid over it.

mod cursor;
mod overlay;
pub mod paint;

use std::sync::Arc;

use api::agents::Deploy;
pub use cursor::Cursor;
use leptos::{
    html::{Canvas, Div},
    prelude::*,
};
use leptos_use_resize_observer::use_resize_observer;
use model::{
    chart::{
        plot::{Chart, Measure, Plot},
        scene::{LEFT, RIGHT},
    },
    reliability::series::Series,
};
use overlay::Overlay;
pub use overlay::{Reading, Swatch, slug};
use platform::page::pixel_ratio;
use state::{query::QueryResult, settings::use_settings};

/// Whatever holds the slots that a chart's time axis is made of.
pub type SharedSeries = Arc<dyn AsRef<Series> + Send + Sync>;

/// The canvas is drawn again only when its picture changes.
#[component]
pub fn TimeChart(
    chart: Chart,
    cursor: Cursor,
    plot: Memo<Option<(Plot, SharedSeries)>>,
    #[prop(optional, into)] hidden: Signal<Vec<Measure>>,
    deploys: QueryResult<Vec<Deploy>>,
    /// The lines of the readout, for the slot with this index.
    #[prop(into)]
    readings: Callback<usize, AnyView>,
    /// For screen readers: where the numbers are, and what Enter does.
    numbers_hint: &'static str,
    enter_hint: &'static str,
) -> impl IntoView {
    let settings = use_settings();
    let body = NodeRef::<Div>::new();
    let canvas = NodeRef::<Canvas>::new();
    let size = RwSignal::new((0.0, 0.0));
    use_resize_observer(body, move |entries, _| {
        if let Some(entry) = entries.last() {
            size.try_set((entry.content_rect().width(), entry.content_rect().height()));
        }
    });
    Effect::new(move || {
        let ((width, height), ratio, _) = (size.get(), pixel_ratio(), settings.is_dark());
        if let (Some(canvas), Some((plot, series)), true) = (canvas.get(), &*plot.read(), width > 0.0) {
            paint::draw(&canvas, (width, height), ratio, ((**series).as_ref(), plot), &hidden.read(), settings.zone());
        }
    });
    view! {
        <div node_ref=body class="chart-body">
            <canvas node_ref=canvas role="img" aria-label=format!("{} chart. {numbers_hint}", chart.title())></canvas>
            <Overlay chart cursor deploys readings enter_hint width=Memo::new(move |_| size.get().0 - LEFT - RIGHT) />
        </div>
    }
}
