use api::{
    paging::ListPage,
    reliability::{Origin, Window},
    tools::HAND_OFF,
};
use engine::behaviour::compare_behaviour;
use futures::executor::block_on;
use model::{
    actions::usage::{UsedActions, settled},
    calendar::{MINUTE, SECOND},
    reliability::{behaviour::BehaviourComparison, deploys::Period},
};
use serde_json::{Value, json};

use super::harmless_deploys::{doublings_found, false_alarms};
use crate::samples::{crm_kinds, wire};

/// Each side has its runs, and those with a refund, a hand-off and a tool error.
fn compared(sides: [[Option<u64>; 4]; 2], other_tool: &str) -> Option<BehaviourComparison> {
    let tools = ["crm.refund", HAND_OFF, other_tool].map(|key| json!({ "toolKey": key, "invocations": 1 }));
    let actions = UsedActions::of(&wire(json!({ "tools": tools })), &crm_kinds());
    let periods = [1, 2].map(|revision| Period { revision, window: Window { from: 0, to: 1 } });
    block_on(compare_behaviour(&"a".into(), periods, Origin::Production, &actions, async |list| {
        let asked = list.count().target.to_string();
        let part = ["refund", "escalate", "withToolErrors"].iter().position(|word| asked.contains(word));
        Ok(sides[usize::from(asked.contains("agentRevision=2"))][part.map_or(0, |part| part + 1)])
    }))
    .unwrap()
}

fn sentence(sides: [[u64; 4]; 2]) -> String {
    compared(sides.map(|side| side.map(Some)), "crm.search").unwrap().sentence()
}

#[test]
fn doubled_refunds_and_lost_hand_offs_are_named() {
    assert_eq!(
        sentence([[1_000, 50, 40, 10], [1_000, 100, 0, 12]]),
        "The agent acts differently: runs with “Refund” rose from 5.0% to 10.0% and runs with “Hand over to a person” \
         fell from 4.0% to 0%."
    );
    assert!(sentence([[500, 5, 5, 2], [500, 5, 5, 40]]).contains("runs with a tool error rose from 0.40% to 8.0%"));
}

#[test]
fn few_runs_and_missing_totals_give_no_all_clear() {
    assert_eq!(
        sentence([[900, 9, 9, 9], [29, 29, 0, 0]]),
        "Actions are compared once 30 runs are listed on each side."
    );
    assert_eq!(compared([[Some(900); 4], [None, Some(1), Some(1), Some(1)]], "crm.search"), None);
    let with_an_unknown_tool = compared([[900, 9, 9, 9].map(Some); 2], "crm.odd").unwrap();
    assert!(with_an_unknown_tool.sentence().ends_with("Not compared: 1 other tool that may write."));
}

#[test]
fn a_total_is_known_from_the_server_or_from_a_list_of_one_page() {
    let length = |page: Value| wire::<ListPage<Value>>(page).list_length();
    assert_eq!(length(json!({ "items": [1], "nextPageToken": "x", "totalCount": 40 })), Some(40));
    assert_eq!(length(json!({ "items": [1], "nextPageToken": "x", "totalCount": 0 })), None);
    assert_eq!([length(json!({ "items": [1] })), length(json!({}))], [Some(1), Some(0)]);
}

#[test]
fn counts_end_at_least_two_minutes_ago() {
    let now = 10 * MINUTE + 30 * SECOND;
    assert_eq!(settled(Window { from: 0, to: now }, now), Some(Window { from: 0, to: 8 * MINUTE }));
    assert_eq!(settled(Window { from: 0, to: MINUTE }, now), Some(Window { from: 0, to: MINUTE }));
    assert_eq!(settled(Window { from: 9 * MINUTE, to: now }, now), None);
}

#[test]
fn at_most_three_in_a_hundred_harmless_deploys_show_a_change() {
    assert!(false_alarms(1, 2_000) <= 60);
}

#[test]
fn an_action_that_doubles_is_found_in_a_thousand_runs() {
    assert!(doublings_found(1, 100, 1_000) >= 80);
}
