//! The random sample of a window's turns.

use std::{future::ready, rc::Rc};

use api::{client::Client, reliability::Window, wire::Millis};
use engine::lists::draw::{Population, TurnDraw};
use itertools::Itertools;
use model::calendar::{DAY, HOUR};
use serde_json::json;

use crate::rig::{Rig, http::ok};

const WINDOW: Window = Window { from: 0, to: 30 * DAY };

/// A run's id is its place in `starts`, and every fourth run has a refund. Gives those drawn, and the requests made.
fn draw(starts: &Rc<Vec<Millis>>, seed: u64, wanted: usize) -> (Vec<usize>, usize) {
    draw_among(starts, seed, wanted, |run| run % 4 == 0)
}

fn draw_among(starts: &Rc<Vec<Millis>>, seed: u64, wanted: usize, refunds: fn(usize) -> bool) -> (Vec<usize>, usize) {
    let rig = Rig::new();
    let starts = starts.clone();
    let client = Client::new(rig.connection(move |asked| {
        let number = |key: &str| asked.param(key).map_or(0, |text| text.parse::<i64>().unwrap());
        if asked.path.ends_with("Timeseries") {
            let hours = starts.iter().map(|at| at / HOUR).dedup_with_count();
            let points = hours.map(|(runs, hour)| json!({ "bucketStartMs": hour * HOUR, "executionCount": runs }));
            return ready(ok(&json!({ "window": { "fromMs": 0, "toMs": WINDOW.to }, "points": points.collect_vec() })));
        }
        let within = starts.partition_point(|at| *at < number("startTime"))
            ..starts.partition_point(|at| *at <= number("endTime"));
        let runs = within.rev().filter(|run| asked.param("tools").is_none() || refunds(*run)).collect_vec();
        let end = (number("pageToken") + number("pageSize")) as usize;
        let page = runs.iter().take(end).skip(number("pageToken") as usize).map(|run| json!({ "id": run }));
        let next = (end < runs.len()).then(|| end.to_string());
        ready(ok(&json!({ "items": page.collect_vec(), "nextPageToken": next, "totalCount": runs.len() })))
    }));
    let without_tools = vec!["crm.refund".into()];
    let population =
        Population { agent: "a".into(), window: WINDOW, revision: None, with_tools: vec![], without_tools };
    let drawn = rig.finish(async move {
        let mut draw = TurnDraw::prepare(&client, population, seed).await.unwrap();
        while draw.drawn.len() < wanted && draw.has_more() {
            draw = draw.with_more(&client, 15).await.unwrap();
        }
        draw.drawn
    });
    (drawn.iter().map(|run| run.id.as_str().parse().unwrap()).collect(), rig.requests.borrow().len())
}

/// Nine in ten come within two hours, and the rest over the whole window.
fn bursty(runs: i64) -> Rc<Vec<Millis>> {
    let start = |run: i64| if run % 10 == 0 { run * WINDOW.to / runs } else { 9 * DAY + run * 2 * HOUR / runs };
    Rc::new((0..runs).map(start).sorted().collect())
}

#[test]
fn every_turn_with_no_action_is_drawn_once_in_the_end() {
    for runs in [0, 7, 300, 700] {
        let (drawn, _) = draw(&bursty(runs), 1, usize::MAX);
        assert_eq!(
            drawn.into_iter().sorted().collect_vec(),
            (0..runs as usize).filter(|run| run % 4 != 0).collect_vec()
        );
    }
}

#[test]
fn a_seed_gives_one_sample_and_a_long_list_takes_few_requests() {
    let starts = bursty(10_000);
    let (drawn, requests) = draw(&starts, 1, 10);
    assert!(requests <= 16, "{requests}");
    let (_, where_most_turns_act) = draw_among(&starts, 1, 10, |run| run % 20 != 0);
    assert!(where_most_turns_act <= 16, "{where_most_turns_act}");
    assert_eq!(drawn, draw(&starts, 1, 10).0);
    assert_ne!(drawn, draw(&starts, 2, 10).0);
}

#[test]
fn a_turn_in_a_quiet_spell_is_as_likely_as_one_in_a_burst() {
    let starts = bursty(2_000);
    let drawn = (0..100).flat_map(|seed| draw(&starts, seed, 15).0).collect_vec();
    let quiet = drawn.iter().filter(|run| !(9 * DAY..9 * DAY + 2 * HOUR).contains(&starts[**run])).count();
    let share = quiet as f64 / drawn.len() as f64;
    assert!((0.06..0.14).contains(&share), "{share}");
}
