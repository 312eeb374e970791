//! Broken keys and spent budgets.

use model::{
    calendar::Utc,
    reliability::notices::{of_budget, of_connection},
};
use serde_json::{Value, json};

use crate::samples::wire;

fn title(health: Value) -> Option<String> {
    of_connection("model key", &wire(json!({ "providerId": "acme", "health": health })), &Utc).map(|one| one.title)
}

#[test]
fn only_a_fault_gives_a_notice_even_one_that_is_not_known() {
    for sound in [json!("HEALTHY"), json!("unknown"), json!("UNSPECIFIED"), json!(""), Value::Null] {
        assert_eq!(title(sound), None);
    }
    assert_eq!(title(json!("INVALID_API_KEY")).unwrap(), "The model key “acme” is not accepted");
    assert_eq!(title(json!("REGION_CLOSED")).unwrap(), "The model key “acme” reports REGION_CLOSED");
}

#[test]
fn a_spent_budget_says_whether_it_stops_runs() {
    let notice = |cost: &str, enforced: bool| {
        let budget = json!({
            "origin": "TEST", "period": "DAILY", "amount": "5.00", "currentPeriodCost": cost, "usagePercent": 100,
            "enforceLimit": enforced,
        });
        of_budget(&wire(budget))
    };
    assert_eq!(notice("4.99", true), None);
    assert_eq!(notice("5", true).unwrap().title, "The daily test budget is spent");
    assert!(
        notice("5.2", true)
            .unwrap()
            .detail
            .starts_with("$5.20 of $5.00 is used. Forks and other test runs are rejected")
    );
    assert!(notice("5.2", false).unwrap().detail.ends_with("runs go on."));
}

#[test]
fn a_budget_of_one_environment_is_said_of_that_alone_and_is_not_urgent() {
    let notice = |environment: Value| {
        let budget =
            json!({ "origin": "PRODUCTION", "environment": environment, "usagePercent": 102, "enforceLimit": true });
        of_budget(&wire(budget)).unwrap()
    };
    let trial = notice(json!("trial"));
    assert_eq!(trial.title, "The production budget of the environment “trial” is spent");
    assert!(trial.detail.starts_with("Customers' runs in that environment alone are rejected"));
    assert_eq!([trial.is_urgent, notice(Value::Null).is_urgent], [false, true]);
}

#[test]
fn a_quota_is_said_to_clear_by_itself() {
    let notice = of_connection("model key", &wire(json!({ "health": "QUOTA_EXCEEDED" })), &Utc).unwrap();
    assert!(notice.detail.starts_with("This clears by itself"));
}
