//! The URLs of the calls that explain failures, and the links that lead to the page.

use api::{call::Target, customers, health, ids::Id, reliability::Origin, topics};
use model::failures::view::{FailuresView, Kind};

use crate::samples::{at, query, window};

fn url(target: Target) -> String {
    target.url("", &"acme".into()).unwrap().replace("/v1/tenants/acme", "")
}

#[test]
fn a_search_for_customers_asks_for_both_tiers() {
    assert_eq!(
        url(customers::search("Ida M").target),
        "/participants?query=Ida+M&tier=CURATED&tier=AMBIENT&pageSize=12"
    );
}

#[test]
fn reads_go_to_their_paths() {
    let agent = &Id::from("a");
    assert_eq!(url(health::models(agent).target), "/agents/a/llmConfigHealth");
    assert_eq!(url(health::credentials(agent).target), "/agents/a/credentialHealth");
    assert_eq!(url(health::budgets(agent).target), "/agents/a/budget/all");
    assert_eq!(
        url(topics::search_of_customer(agent, "tent", &"p".into()).target),
        "/agents/a/topics:search?query=tent&limit=50&participantId=p"
    );
}

#[test]
fn tool_errors_are_listed_from_completed_runs_and_the_end_is_left_out() {
    let listed =
        |text: &str| url(FailuresView::parse(&query(text), 0).unwrap().pager(&"a".into()).next().unwrap().target);
    assert_eq!(
        listed("from=10&to=20&revision=5"),
        "\
         /agents/a/executionRecords?status=FAILED&agentRevision=5&origin=PRODUCTION&startTime=10&endTime=19&pageSize=100"
    );
    assert_eq!(
        listed("from=10&to=20&kind=Tools&origin=test"),
        "\
         /agents/a/executionRecords?status=COMPLETED&origin=TEST&startTime=10&endTime=19&withToolErrors=true&pageSize=100"
    );
}

#[test]
fn a_pinned_link_shows_the_same_view_on_another_day() {
    let view = FailuresView::parse(&query("range=7d&revision=5&origin=TEST&kind=tools"), at("2026-05-08")).unwrap();
    let window = window("2026-05-01", "2026-05-08");
    assert_eq!(view, FailuresView { kind: Kind::Tools, window, revision: Some(5), origin: Origin::Test });
    assert_eq!(FailuresView::parse(&view.pinned(), at("2026-09-01")), Ok(view));
}

#[test]
fn a_short_window_widens_as_far_as_the_present() {
    let wider = |text: &str| FailuresView::parse(&query(text), at("2026-05-08")).unwrap().widened(at("2026-05-08"));
    assert_eq!(wider("from=2026-05-06&to=2026-05-07").unwrap().window, window("2026-05-03", "2026-05-08"));
    assert_eq!(wider("range=7d"), None);
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let refusal = |text: &str| FailuresView::parse(&query(text), 0).unwrap_err();
    assert!(refusal("kind=models").contains("runs or tools"));
    assert!(refusal("from=20&to=10").contains("not before"));
}
