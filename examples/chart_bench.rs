//! Retake's own chart code with no page around it, for the benchmark against uPlot.

fn main() {}

#[cfg(target_arch = "wasm32")]
mod exports {
    use api::{call::decode, reliability::Timeseries};
    use model::{
        calendar::Utc,
        chart::plot::{Chart, Plot},
        reliability::series::Series,
    };
    use parts::chart::paint::draw;
    use wasm_bindgen::prelude::*;
    use web_sys::HtmlCanvasElement;

    #[wasm_bindgen]
    pub struct DurationChart {
        canvas: HtmlCanvasElement,
        series: Series,
        plot: Plot,
    }

    #[wasm_bindgen]
    impl DurationChart {
        /// `response` is the JSON of a reliability time series.
        #[wasm_bindgen(constructor)]
        pub fn new(canvas: HtmlCanvasElement, response: &str) -> Result<Self, String> {
            let response: Timeseries = decode(response.as_bytes()).map_err(|error| error.to_string())?;
            let series =
                Series::fill(&response, response.interval, response.window.to).map_err(|why| why.to_string())?;
            Ok(Self { canvas, plot: Plot::new(Chart::Duration, &series, None), series })
        }

        /// Everything that the app does when a chart's size or theme changes.
        pub fn redraw(&self, width: f64, height: f64, ratio: f64) -> bool {
            draw(&self.canvas, (width, height), ratio, (&self.series, &self.plot), &[], &Utc).is_some()
        }
    }
}
