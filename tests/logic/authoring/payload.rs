use api::{
    call::{Method, WriteParts},
    drafts,
    error::ApiError,
    payload::Payload,
    revisions,
};
use proptest::prelude::*;
use serde_json::json;

use super::{parsed, saying};

const AWKWARD: &str = r#"{"new":{"$type":"x", "a":[ ]},"definition":{"id":9007199254740993,"t":1.10,"tiny":0.000001,"e":1E5,"zero":-0,"huge":100000000000000000000000000000000000000000,"gap":null,"half":"\ud83d","systemPrompt":{"kind":"\u00e9\/","template":"Within 14 days"}},"assets":[{"id":1,"name":"n"}]}"#;

fn read_draft(body: &str) -> Result<Option<drafts::SavedDraft>, ApiError> {
    (drafts::get(&"a".into(), 4).decode)(body.as_bytes())
}

#[test]
fn a_save_changes_the_prompt_and_no_other_byte() {
    let draft = read_draft(&format!("{{ \"version\" : 7 ,\r\n \"headData\" : {AWKWARD} }}")).unwrap().unwrap();
    let edited = draft.payload.with_prompt("Within 30 days").unwrap();
    let save = drafts::save(&"a".into(), 4, &edited, Some(draft.version));
    let body = Some(AWKWARD.replace("14 days", "30 days"));
    assert_eq!(save.change, WriteParts { method: Method::Put, body, if_match: Some(7), names_the_actor: false });
    assert_eq!(save.target.url("", &"w".into()).unwrap(), "/v1/tenants/w/agents/a/revisions/4/draft");
    assert_eq!(
        drafts::discard(&"a".into(), 4).change,
        WriteParts { method: Method::Delete, body: None, if_match: None, names_the_actor: false }
    );
}

#[test]
fn a_save_keeps_repeated_keys_and_the_spelling_of_each() {
    let json = r#"{"a":1,"a":2,"\ud83d":3,"\u0062":4,"definition":{"systemPrompt":{"t\u0065mplate":"Old"}}}"#;
    let payload = Payload::parse(format!("\u{feff}{json}").as_bytes()).unwrap();
    assert_eq!(payload.with_prompt("New").unwrap().to_string(), json.replace("Old", "New"));
}

#[test]
fn no_draft_is_told_from_a_draft_that_cannot_be_saved_safely() {
    assert_eq!(read_draft("null"), Ok(None));
    for body in [r#"{"headData":{}}"#, r#"{"version":1}"#, r#"{"version":1,"headData":[]}"#, "[]"] {
        assert!(matches!(read_draft(body), Err(ApiError::WrongShape(_))), "{body}");
    }
}

#[test]
fn a_first_draft_has_the_seven_keys_and_bare_assets() {
    let revision = r#"{"agentRevision":4,"createdBy":"u","createdAt":1,"comment":"c","definition":{"n":1.10},"slots":null,
        "assets":[ {"displayName":"Rules","id":9007199254740993} ]}"#;
    let payload = (revisions::get(&"a".into(), 4).decode)(revision.as_bytes()).unwrap();
    let expected = r#"{"comment":"c","definition":{"n":1.10},"slots":null,"assets":[{"id":9007199254740993}]}"#;
    assert_eq!(payload.to_string(), expected);
    assert_eq!(Payload::parse(AWKWARD.as_bytes()).unwrap().unpublishable_keys(), ["new"]);
}

#[test]
fn a_missing_prompt_is_added_and_nothing_else_is_replaced_by_one() {
    for definition in [json!({}), json!({ "systemPrompt": null }), json!({ "systemPrompt": { "template": null } })] {
        assert_eq!(parsed(json!({ "definition": definition })).with_prompt("Hi"), Some(saying("Hi")));
    }
    let templates = json!({ "systemPrompt": { "template": ["a"] } });
    for definition in [json!(null), json!("flow"), json!({ "systemPrompt": "Hi" }), templates] {
        assert_eq!(parsed(json!({ "definition": definition })).with_prompt("Hi"), None);
    }
}

#[test]
fn publishing_and_deploying_are_separate_posts() {
    let publish = revisions::publish(&"a".into(), &saying("Hi").with_comment("Why").unwrap());
    let body = r#"{"definition":{"systemPrompt":{"template":"Hi"}},"comment":"Why"}"#;
    assert_eq!(publish.change.body.as_deref(), Some(body));
    assert_eq!(publish.target.url("", &"w".into()).unwrap(), "/v1/tenants/w/agents/a/revisions");
    let deploy = revisions::deploy(&"a".into(), 7);
    assert_eq!(deploy.change.body.as_deref(), Some("{}"));
    assert_eq!(deploy.target.url("", &"w".into()).unwrap(), "/v1/tenants/w/agents/a/revisions/7:deploy");
}

#[test]
fn validation_errors_keep_their_fields() {
    let problem = br#"{"errors":{"definition.model":["Unknown.","Retired."],"assets":"Too many."}}"#;
    let error = ApiError::from_status(400, problem, None, None);
    let fields: Vec<_> = error.field_errors().iter().map(|(field, text)| format!("{field}={text}")).collect();
    assert_eq!(fields, ["definition.model=Unknown., Retired.", "assets=Too many."]);
}

proptest! {
    #![proptest_config(crate::seeded::cases(200))]

    #[test]
    fn any_prompt_comes_back_and_leaves_the_rest_alone(prompt in ".*", key in "[\"\\\\{}:, é]{1,6}", text in ".*") {
        let tree = |prompt: &str| json!({ &key: [&text], "definition": { &key: &text, "systemPrompt": { "template": prompt } } });
        let spaced = Payload::parse(format!("{:#}", tree("old")).as_bytes()).unwrap();
        let edited = spaced.with_prompt(&prompt).unwrap();
        prop_assert_eq!(edited.tree(), &tree(&prompt));
    }
}
