//! The export.

use api::reliability::{Interval, Origin, Point, SeriesQuery};
use model::reliability::csv::{export, file_name};

use crate::samples::{at, point, series, window};

#[test]
fn each_slot_is_a_row_and_a_missing_value_is_an_empty_cell() {
    let summarized = Point { summarized: true, p95_duration_ms: None, ..point(at("2026-05-03"), 2, 0, 12.5) };
    let points = vec![point(at("2026-05-01"), 4, 1, 100.0), summarized];
    let expected = "bucket_start,executions,errors,error_rate,avg_ms,p50_ms,p95_ms,summarized,partial\n\
        2026-05-01T00:00:00Z,4,1,0.25,100,80,200,false,false\n\
        2026-05-02T00:00:00Z,0,0,,,,,false,false\n\
        2026-05-03T00:00:00Z,2,0,0,12.5,10,,true,true\n";
    assert_eq!(export(&series(Interval::Day, window("2026-05-01", "2026-05-03T12:00"), points)), expected);
}

#[test]
fn no_cell_starts_like_a_formula() {
    let text = export(&series(Interval::Day, window("1969-12-31", "1970-01-02"), vec![point(0, 1, 0, -5.0)]));
    assert!(text.split([',', '\n']).all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{text}");
}

#[test]
fn the_files_name_tells_the_revision_and_the_origin() {
    let (interval, window) = (Interval::Day, window("2026-05-01", "2026-05-03T12:00"));
    let name = |revision, origin| {
        file_name(&"desk".into(), SeriesQuery { revision, interval, origin, window }, &series(interval, window, vec![]))
    };
    assert_eq!(name(Some(3), Origin::Test), "desk-reliability-revision-3-test-2026-05-03T120000Z.csv");
    assert_eq!(name(None, Origin::Production), "desk-reliability-all-revisions-production-2026-05-03T120000Z.csv");
}
