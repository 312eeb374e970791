//! The cap on a run's cost.

use model::cases::{CostLimit, Halt, Spending};

fn capped(likely_price: Option<f64>) -> Spending {
    Spending::within(CostLimit { cap: Some(0.3), likely_price })
}

#[test]
fn runs_under_way_count_and_the_cap_itself_can_be_reached() {
    let mut spending = capped(Some(0.1));
    spending.add(1, None);
    assert_eq!(spending.obstacle(1, 1), None);
    assert_eq!(spending.obstacle(1, 2), Some(Halt::AtCap { cap: 0.3, spent: Some(0.1) }));
}

#[test]
fn what_the_runs_really_cost_replaces_the_likely_price() {
    let mut spending = capped(Some(0.01));
    spending.add(1, Some(0.2));
    assert_eq!(spending.obstacle(0, 1), Some(Halt::AtCap { cap: 0.3, spent: Some(0.2) }));
}

#[test]
fn with_no_price_one_attempt_goes_to_find_it_and_no_more() {
    let mut spending = capped(None);
    assert_eq!([spending.obstacle(0, 1).is_some(), spending.obstacle(1, 1).is_some()], [false, true]);
    spending.add(1, None);
    assert_eq!(spending.obstacle(0, 1), Some(Halt::AtCap { cap: 0.3, spent: None }));
}

#[test]
fn a_cap_is_read_as_people_type_it() {
    for text in ["0.5", " $0.50 ", "0,50", ".5", "0.50 $"] {
        assert_eq!(CostLimit::typed_cap(text), Ok(Some(0.5)), "{text}");
    }
    assert_eq!(CostLimit::typed_cap(" "), Ok(None));
    for text in ["0", "-1", "five", "1e999", "NaN", "1.2.3"] {
        assert!(CostLimit::typed_cap(text).is_err(), "{text}");
    }
}
