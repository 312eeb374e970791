//! A case's verdict from its counts.

use model::cases::{Standing, Tally};

fn of_3(passed: usize) -> Tally {
    Tally { passed, failed: 3 - passed, ..Tally::default() }
}

#[test]
fn the_counts_give_the_word() {
    for (deployed, draft, word) in [
        (3, 0, "Regressed"),
        (1, 0, "Regressed"),
        (0, 3, "Improved"),
        (2, 3, "Improved"),
        (3, 3, "Passes"),
        (0, 0, "Fails"),
        (3, 2, "Flaky"),
        (0, 1, "Flaky"),
    ] {
        assert_eq!(Standing::of(of_3(deployed), Some(of_3(draft))).label(), word);
    }
    assert_eq!([0, 2, 3].map(|passed| Standing::of(of_3(passed), None).label()), ["Fails", "Flaky", "Passes"]);
}

#[test]
fn any_attempt_without_a_verdict_makes_a_case_incomplete() {
    let unknown = Tally { passed: 2, unknown: 1, ..Tally::default() };
    let open = Tally { failed: 2, open: 1, ..Tally::default() };
    for (deployed, draft) in [(unknown, Some(of_3(0))), (of_3(3), Some(unknown)), (of_3(3), Some(open)), (open, None)] {
        assert_eq!(Standing::of(deployed, draft), Standing::Incomplete);
    }
    assert_eq!([unknown, open].map(|tally| tally.to_string()), ["2 of 3 (1 unknown)", "0 of 3 (1 not finished)"]);
}
