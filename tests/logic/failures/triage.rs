//! Which agents need attention, and when the overview may say that none does.

use api::{
    agents::Agent,
    paging::Extent,
    reliability::{Interval, Window},
};
use model::{
    calendar::{DAY, MINUTE},
    reliability::{
        health::{AgentHealth, Diagnosis},
        notices::Upkeep,
        triage::{Concern, ReadSoFar, Roll, attention, refresh_period},
        trouble::Trouble,
    },
};
use serde_json::json;

use crate::samples::{point, series, status, wire};

const STOPPED: Trouble = Trouble::Stopped { since: 0, usual_runs: 240 };

fn agent(name: &str) -> Agent {
    wire(json!({ "id": "id", "displayName": name }))
}

/// Its errors fell from one week to the next.
fn health(troubles: &[Trouble], upkeep: Upkeep) -> AgentHealth {
    let window = Window { from: 0, to: 14 * DAY - 1 };
    let history = series(Interval::Day, window, vec![point(0, 500, 100, 1.0), point(13 * DAY, 500, 5, 1.0)]);
    AgentHealth::of(&history, Diagnosis { troubles: troubles.to_vec(), doubt: None }, upkeep, window.to)
}

fn concerns(agent: &Agent, health: &AgentHealth) -> Vec<Concern> {
    attention(agent, health).into_iter().map(|found| found.concern).collect()
}

fn headline(extent: Extent, sightings: &[ReadSoFar]) -> String {
    let mut roll = Roll::of_list(extent);
    (1..).zip(sightings).for_each(|(number, progress)| roll.add(&agent(&format!("Shop {number}")), *progress));
    roll.headline()
}

#[test]
fn good_news_never_stands_beside_trouble_or_a_broken_credential() {
    let shop = agent("Shop");
    assert_eq!(attention(&shop, &health(&[], Upkeep::default()))[0].reason, "Errors fell from 20.0% to 1.0% this week");
    assert_eq!(concerns(&shop, &health(&[STOPPED], Upkeep::default())), [Concern::Stopped]);
    let broken = Upkeep { credentials: vec![wire(json!({ "health": "REAUTH_REQUIRED" }))], ..Upkeep::default() };
    assert_eq!(concerns(&shop, &health(&[], broken)), [Concern::Broken]);
}

#[test]
fn the_spent_budget_of_one_environment_is_named_and_does_not_flag_the_agent() {
    let budget = json!({
        "origin": "PRODUCTION", "environment": "trial", "amount": 1, "currentPeriodCost": 2, "enforceLimit": true,
    });
    let found = attention(&agent("Shop"), &health(&[], Upkeep { budgets: vec![wire(budget)], ..Upkeep::default() }));
    assert_eq!(found[1].reason, "The production budget of the environment “trial” is spent");
    assert!(!found.iter().any(|one| one.concern.needs_attention()));
}

#[test]
fn a_disabled_agents_silence_needs_no_attention() {
    let disabled = Agent { enabled: Some(false), ..agent("Shop") };
    assert_eq!(concerns(&disabled, &health(&[STOPPED], Upkeep::default())), [Concern::Fell]);
}

#[test]
fn all_is_called_well_only_once_everything_about_every_agent_is_read() {
    let calm = health(&[], Upkeep::default());
    let stopped = health(&[STOPPED], Upkeep::default());
    let in_part = health(&[], Upkeep { unread: vec![("credentials", status(500))], ..Upkeep::default() });
    let [calm, stopped, in_part] = [&calm, &stopped, &in_part].map(ReadSoFar::Read);
    for (sightings, said) in [
        (vec![calm, calm], "No agent needs attention."),
        (vec![calm, ReadSoFar::NotYet], "1 of 2 agents is not read yet."),
        (vec![stopped, stopped, ReadSoFar::NotYet], "2 agents need attention. 1 of 3 agents is not read yet."),
        (vec![calm, ReadSoFar::Failed], "No trouble shows in what could be read. Shop 2 could not be read."),
        (vec![in_part], "No trouble shows in what could be read. Shop 1 could be read only in part."),
        (vec![ReadSoFar::Failed; 5], "Shop 1, Shop 2, Shop 3 and 2 other agents could not be read."),
    ] {
        assert_eq!(headline(Extent::Whole, &sightings), said);
    }
    for extent in [Extent::Cut, Extent::Stalled] {
        assert!(headline(extent, &[calm]).ends_with("among the agents that could be listed."));
    }
}

#[test]
fn many_agents_are_refreshed_less_often() {
    assert_eq!([4, 600].map(refresh_period), [MINUTE, 10 * MINUTE]);
}
