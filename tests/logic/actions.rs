//! Which tools write, and their data as small tables.

use model::actions::{
    facts::Facts,
    kinds::{ToolKind, ToolKinds},
};
use proptest::prelude::*;
use serde_json::json;

use crate::{samples::crm_kinds, seeded};

#[test]
fn a_tools_kind_comes_from_the_list_and_never_from_its_name() {
    let kinds = ["crm.refund", "crm__cancel", "crm.search", "crm.odd", "crm.delete_all", "mail.refund", "refund"]
        .map(|tool| crm_kinds().kind(tool));
    assert_eq!(kinds[..3], [ToolKind::Write, ToolKind::Write, ToolKind::Read]);
    assert_eq!(kinds[3..], [ToolKind::NotKnown; 4]);
    assert_eq!(ToolKinds::default().kind("system__escalate_to_human"), ToolKind::HandOff);
}

#[test]
fn a_tool_is_named_in_words() {
    let titles = ["crm.cancel", "air.update_reservation-flights", "system.escalate_to_human"];
    assert_eq!(
        titles.map(|tool| crm_kinds().title(tool)),
        ["Cancel the order", "Update reservation flights", "Hand over to a person"]
    );
}

#[test]
fn each_integration_is_asked_once_and_a_hand_off_needs_no_list() {
    let asked = ToolKinds::integrations_of(["mail.send", "crm__a", "system.escalate_to_human", "crm.b", "bare"]);
    assert_eq!(asked, ["crm".into(), "mail".into()]);
}

/// Each row as `name: line | line`, with amounts in brackets.
fn shown(facts: &Facts) -> Vec<String> {
    let row = |fact: &model::actions::facts::Fact| {
        let lines = fact.lines.iter().map(|line| {
            let details = line.iter().map(|detail| match detail.is_number {
                true => format!("{} [{}]", detail.name, detail.value),
                false => format!("{} {}", detail.name, detail.value),
            });
            details.map(|detail| detail.trim().to_owned()).collect::<Vec<_>>().join(" ")
        });
        format!("{}: {}", fact.name, lines.collect::<Vec<_>>().join(" | "))
    };
    facts.rows.iter().map(row).collect()
}

#[test]
fn arguments_keep_their_order_and_every_digit() {
    let facts = Facts::of_arguments(r#"{"to":{"city":"Oslo"},"id":9007199254740993,"sum":"84.50","tags":[],"why":""}"#);
    assert_eq!(shown(&facts), ["to: city Oslo", "id: [9007199254740993]", "sum: [84.50]", "tags: []", r#"why: """#]);
    assert!(facts.is_whole);
}

#[test]
fn a_charge_deep_in_a_long_result_is_among_its_few_rows() {
    let payments: Vec<_> = [90, 91, 92, 93, 94, 95, 1200].map(|amount| json!({ "amount": amount })).into();
    let result = json!({
        "code": "K7", "owner": "ida", "from": "OSL", "to": "CPH", "cabin": "business", "insured": "no",
        "travellers": [{ "name": "Ida" }], "payments": payments,
    });
    let facts = Facts::of_result(&result.to_string());
    let [row] = &shown(&facts)[..] else { panic!("{facts:?}") };
    assert!(row.starts_with("payments: … 1 before these | amount [91]") && row.ends_with("amount [1200]"), "{row}");
    assert!(!facts.is_whole);
}

#[test]
fn a_result_that_is_no_json_is_shown_as_it_is() {
    assert_eq!(shown(&Facts::of_result("Error: no seats")), [": Error: no seats"]);
}

proptest! {
    #![proptest_config(seeded::cases(100))]

    #[test]
    fn a_table_that_calls_itself_whole_holds_every_value(
        values in prop::collection::vec(prop::collection::vec("[a-z]{1,420}", 1..9), 1..20),
    ) {
        let fields: serde_json::Map<_, _> = (0..).zip(&values).map(|(at, list)| (format!("f{at}"), json!(list))).collect();
        let facts = Facts::of_arguments(&json!(fields).to_string());
        let kept: Vec<&String> = facts.rows.iter().flat_map(|row| row.lines.iter().flatten()).map(|detail| &detail.value).collect();
        prop_assert_eq!(facts.is_whole, kept == values.iter().flatten().collect::<Vec<_>>());
    }
}
