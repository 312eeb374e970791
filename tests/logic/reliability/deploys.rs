//! Deploys as markers and as periods.

use api::{
    agents::Deploy,
    reliability::{Interval, Window},
};
use model::{
    calendar::DAY,
    reliability::{
        deploys::{markers, sides, title, within},
        series::Series,
    },
};
use serde_json::json;

use crate::samples::{series, wire};

fn deploy(day: i64, previous: u32, target: u32, status: &str) -> Deploy {
    wire(json!({ "createdAt": day * DAY, "previousRevision": previous, "targetRevision": target, "status": status }))
}

fn history() -> [Deploy; 4] {
    [deploy(23, 3, 2, "SUCCESS"), deploy(21, 3, 4, "FAILED"), deploy(20, 2, 3, "SUCCESS"), deploy(1, 1, 2, "SUCCESS")]
}

/// Each side's revision, first day and last day, seen on day 25.
fn sides_of(deploy: &Deploy) -> Option<[(u32, i64, i64); 2]> {
    sides(deploy, &history(), 25 * DAY)
        .map(|both| both.map(|side| (side.revision, side.window.from / DAY, side.window.to / DAY)))
}

#[test]
fn a_title_tells_deploys_rollbacks_and_failures_apart() {
    let titles = history().map(|deploy| title(&deploy));
    assert_eq!(titles[..3], ["Rollback to revision 2", "Failed deploy of revision 4", "Deploy of revision 3"]);
    assert!(title(&deploy(1, 1, 2, "QUEUED")).contains("unknown"));
}

#[test]
fn a_side_runs_to_the_neighbouring_success_a_week_at_most_and_never_past_now() {
    assert_eq!(sides_of(&history()[2]), Some([(2, 13, 20), (3, 20, 23)]));
    assert_eq!(sides_of(&history()[0]), Some([(3, 20, 23), (2, 23, 25)]));
}

#[test]
fn a_failed_or_first_deploy_has_no_sides() {
    assert_eq!([sides_of(&history()[1]), sides_of(&deploy(1, 0, 1, "SUCCESS"))], [None; 2]);
}

fn days(from: i64, to: i64) -> Series {
    series(Interval::Day, Window { from, to }, Vec::new())
}

#[test]
fn crowded_markers_merge_and_those_outside_the_axis_are_left_out() {
    let markers = markers(&history(), &days(15 * DAY, 25 * DAY), 0.15);
    let found: Vec<_> = markers.iter().map(|marker| (marker.position, marker.deploys.len())).collect();
    assert_eq!(found, [(0.5, 2), (0.8, 1)]);
}

#[test]
fn a_deploy_in_a_cut_bucket_but_outside_the_window_is_neither_marked_nor_listed() {
    let series = days(23 * DAY + 1, 25 * DAY);
    assert!(series.slots[0].span.contains(23 * DAY) && series.slots[0].partial);
    assert_eq!(markers(&history(), &series, 0.1), []);
    assert_eq!(within(&history(), series.window), []);
}

#[test]
fn a_merged_marker_names_the_deploy_at_its_line_the_one_that_stayed_live_and_any_failure() {
    let labels = |least_gap| {
        let found = markers(&history(), &days(15 * DAY, 25 * DAY), least_gap);
        found.iter().map(|marker| marker.label()).collect::<Vec<_>>()
    };
    assert_eq!(labels(0.01), ["Rev 3", "Rev 4 failed", "Back to 2"]);
    assert_eq!(labels(0.15), ["Rev 3, Rev 4 failed", "Back to 2"]);
    assert_eq!(labels(0.5), ["Rev 3 … Back to 2, 1 more (1 failed)"]);
}

#[test]
fn a_merged_marker_stands_and_looks_as_the_deploy_that_went_live() {
    let found = markers(&[deploy(4, 2, 3, "FAILED"), deploy(5, 2, 3, "SUCCESS")], &days(0, 10 * DAY), 0.2);
    assert_eq!(found.iter().map(|one| (one.position, one.has_only_failures())).collect::<Vec<_>>(), [(0.5, false)]);
}
