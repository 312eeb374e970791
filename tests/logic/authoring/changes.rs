use api::{agents::Prompt, payload::Payload};
use model::authoring::{
    changes::{are_alike, can_be_compared, other_changes},
    preview::lacks_the_edit,
};
use serde_json::{Value, json};

use super::{parsed, saying};
use crate::samples::wire;

fn listed(old: &Payload, new: &Payload) -> Vec<String> {
    let show = |value: Option<String>| value.unwrap_or("none".into());
    let changes = other_changes(old, new).into_iter();
    changes.map(|change| format!("{}: {} > {}", change.path, show(change.old), show(change.new))).collect()
}

#[test]
fn the_model_tools_and_parameters_are_listed_by_path() {
    let old = parsed(json!({ "comment": "a", "slots": null, "definition": {
        "systemPrompt": { "template": "Old" }, "model": "small", "seed": 9007199254740992u64, "limit": 5,
        "tools": [{ "id": "find" }, { "id": "refund", "gated": true }],
    } }));
    let new = parsed(json!({ "comment": "b", "definition": {
        "systemPrompt": { "template": "New" }, "model": "large", "seed": 9007199254740993u64, "limit": "5",
        "tools": [{ "id": "mail" }, { "id": "find" }, { "id": "refund", "gated": false }],
    } }));
    let expected = [
        r#"definition.model: "small" > "large""#,
        "definition.seed: 9007199254740992 > 9007199254740993",
        r#"definition.limit: 5 > "5""#,
        r#"definition.tools[0]: none > {"id":"mail"}"#,
        "definition.tools[2].gated: true > false",
    ];
    assert_eq!(listed(&old, &new), expected);
}

#[test]
fn only_a_comment_or_the_order_of_keys_leaves_two_payloads_alike() {
    assert!(are_alike(&saying("Hi"), &saying("Hi").with_comment("Why").unwrap()));
    assert!(are_alike(
        &parsed(json!({ "definition": {}, "slots": [{ "a": 1, "b": 2 }] })),
        &parsed(json!({ "definition": {}, "slots": [{ "b": 2, "a": 1 }] }))
    ));
    assert!(!are_alike(&saying("Hi"), &saying("Hi ")));
    assert!(!are_alike(&parsed(json!({ "slots": [1, 2] })), &parsed(json!({ "slots": [2, 1] }))));
    assert!(!are_alike(&saying(""), &parsed(json!({ "definition": null }))));
}

#[test]
fn a_preview_is_said_to_lack_the_edit_only_where_it_shows_that() {
    let lacks = |block: Value, edited: &str| {
        let other = json!({ "state": "ACTIVE", "text": "You are an agent." });
        let preview: Prompt = wire(json!({ "steps": [{ "blocks": [other, block] }] }));
        lacks_the_edit(&preview, "Be kind.", edited)
    };
    let edited = "Be kind.\nSay 30 days.";
    assert!(!lacks(json!({ "state": "ACTIVE", "text": edited }), edited));
    assert!(!lacks(json!({ "state": "ACTIVE", "chars": edited.len() }), edited));
    assert!(!lacks(json!({ "state": "ACTIVE" }), edited));
    assert!(!lacks(json!({ "state": "ACTIVE", "text": "Be kind.\nHi Ida" }), "Be kind.\nHi {{name}}"));
    assert!(lacks(json!({ "state": "ACTIVE", "text": "Be kind." }), edited));
    assert!(lacks(json!({ "state": "ACTIVE", "chars": 8 }), edited));
    assert!(lacks(json!({ "state": "NOT_APPLICABLE", "text": edited }), edited));
    assert!(!lacks_the_edit(&wire(json!({})), "", edited));
}

#[test]
fn revisions_without_a_definition_cannot_be_compared_and_are_never_alike() {
    let legacy = parsed(json!({ "definition": null }));
    for other in [legacy.clone(), parsed(json!({ "flow": { "steps": [] } })), saying("")] {
        assert!(!can_be_compared(&legacy, &other) && !are_alike(&legacy, &other));
    }
    assert!(can_be_compared(&saying("a"), &saying("b")));
}

#[test]
fn another_notation_of_a_number_leaves_two_payloads_alike_but_another_large_id_does_not() {
    let with = |number: &str| Payload::parse(format!(r#"{{"definition":{{"n":{number}}}}}"#).as_bytes()).unwrap();
    assert!(are_alike(&with("0.70"), &with("0.7")));
    assert!(!are_alike(&with("9007199254740993"), &with("9007199254740992")));
}
