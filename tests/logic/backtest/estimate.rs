//! What the operator types, and what they are told before the start.

use model::{
    backtest::{KeptSample, RunEstimate, SampleScope, typed_turns},
    calendar::DAY,
    cases::cost::RunPrice,
};

use crate::{samples::query, stored::opened_whole};

#[test]
fn turns_are_read_as_people_type_them_and_refused_past_the_limit() {
    assert_eq!([" 30 ", "500", "30.0"].map(typed_turns), [Ok(30), Ok(500), Ok(30)]);
    for text in ["", "0", "-1", "501", "2.5", "many", "1e99"] {
        assert_eq!(typed_turns(text), Err("Turns must be a whole number from 1 to 500.".into()), "{text}");
    }
}

#[test]
fn the_window_is_seven_days_unless_the_link_names_one() {
    let days = |text: &str| SampleScope::new(&query(text), false).window(100 * DAY).map(|window| window.length() / DAY);
    assert_eq!(["", "revision=3", "to=1970-02-01", "range=30d"].map(days), [Ok(7), Ok(7), Ok(7), Ok(30)]);
    assert!(days("range=soon").is_err() && days("from=1970-03-01&to=1970-02-01").is_err());
}

#[test]
fn the_estimate_follows_the_window_and_the_kept_sample() {
    let runs = |estimate: RunEstimate| (estimate.likely(), estimate.most());
    let of = |kept, all, by_deployed| runs(RunEstimate::of(30, kept, Some(6), all, by_deployed));
    assert_eq!(
        [of(None, Some(900), Some(900)), of(None, Some(900), Some(0)), of(None, None, None)],
        [(51, 360), (87, 360), (87, 360)]
    );
    assert_eq!(of(None, Some(10), Some(10)), (17, 120));
    let kept: KeptSample = opened_whole(include_str!("../../fixtures/backtest-sample-v1.json"));
    assert_eq!(of(Some(&kept), Some(0), Some(0)), (5, 24));

    let text =
        RunEstimate::of(30, None, Some(6), Some(900), Some(900)).sentences(Some(RunPrice { dollars: 0.01, runs: 100 }));
    assert!(text.contains("likely take 51 real runs, for $0.51. At most it takes 360 runs, for $3.60."), "{text}");
}
