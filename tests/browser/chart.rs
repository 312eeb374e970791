use api::reliability::{Interval, Point, Timeseries, Window};
use leptos::prelude::*;
use model::{
    calendar::{HOUR, Utc},
    chart::plot::{Chart, Plot},
    reliability::series::Series,
};
use parts::chart::paint::draw;
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::stage::Stage;

/// Draws the chart with only the series colour `token` in red, and gives each stretch of columns that holds red.
async fn red_stretches(chart: Chart, token: &str, hours: i64, points: Vec<Point>, ratio: f64) -> Vec<usize> {
    let stage = Stage::show(|| view! { <canvas></canvas> }.into_any()).await;
    stage.root.set_attribute("style", &format!("{token}: rgb(255, 0, 0)")).unwrap();
    let canvas: HtmlCanvasElement = stage.all("canvas").remove(0).unchecked_into();
    let response = Timeseries { interval: Interval::Hour, window: Window { from: 0, to: hours * HOUR }, points };
    let series = Series::fill(&response, Interval::Hour, hours * HOUR).unwrap();
    draw(&canvas, (500.0, 200.0), ratio, (&series, &Plot::new(chart, &series, None)), &[], &Utc).unwrap();

    let (width, height) = (canvas.width(), canvas.height());
    assert_eq!((f64::from(width), f64::from(height)), (500.0 * ratio, 200.0 * ratio));
    let context: CanvasRenderingContext2d = canvas.get_context("2d").unwrap().unwrap().unchecked_into();
    let pixels = context.get_image_data(0.0, 0.0, width.into(), height.into()).unwrap().data();
    let mut red = vec![false; width as usize];
    for (index, pixel) in pixels.chunks(4).enumerate() {
        red[index % width as usize] |= pixel[0] > 200 && pixel[1] < 60 && pixel[3] > 128;
    }
    red.split(|is_red| !is_red).map(<[bool]>::len).filter(|length| *length > 0).collect()
}

fn point(hour: i64, error_count: u32) -> Point {
    Point {
        bucket_start_ms: hour * HOUR,
        execution_count: 1_000,
        error_count,
        avg_duration_ms: Some(900.0),
        ..Point::default()
    }
}

#[wasm_bindgen_test]
async fn two_lone_buckets_are_two_dots_with_no_line_between() {
    for ratio in [1.0, 1.5, 2.0] {
        let dots = red_stretches(Chart::Duration, "--series-0", 5, vec![point(1, 0), point(3, 0)], ratio).await;
        assert!(dots.len() == 2 && dots.iter().all(|width| (*width as f64) < 8.0 * ratio), "{dots:?}");
    }
}

#[wasm_bindgen_test]
async fn one_error_among_87_600_buckets_is_painted() {
    let points = (0..87_600).map(|hour| point(hour, u32::from(hour == 50_000))).collect();
    assert_eq!(red_stretches(Chart::Runs, "--series-1", 87_600, points, 1.0).await.len(), 1);
}

#[wasm_bindgen_test]
async fn a_gap_in_a_dense_line_stays_unpainted() {
    let points = (0..8_760).filter(|hour| !(4_000..4_050).contains(hour)).map(|hour| point(hour, 0)).collect();
    assert_eq!(red_stretches(Chart::Duration, "--series-0", 8_760, points, 1.0).await.len(), 2);
}
