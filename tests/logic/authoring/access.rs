use api::agents::{Agent, Health};
use model::{
    authoring::{
        access::{Action, why_off},
        view::{PromptVersion, PromptView},
    },
    config::Config,
};
use serde_json::json;

use crate::samples::{query, wire};

const ACTIONS: [Action; 3] = [Action::Edit, Action::Publish, Action::Deploy];

#[test]
fn a_missing_scope_is_named_with_its_preset() {
    let reasons = |scopes: &[&str]| {
        let token = Health { scopes: scopes.iter().map(ToString::to_string).collect() };
        ACTIONS.map(|action| why_off(action, &Config::default(), &|scope| token.allows(scope), None))
    };
    let needs = [["drafts:write", "developer"], ["revisions:write", "developer"], ["revisions:deploy", "maintainer"]];
    for (reason, words) in reasons(&["agents:read"]).into_iter().zip(needs) {
        assert!(words.iter().all(|word| reason.as_ref().unwrap().contains(word)), "{reason:?}");
    }
    assert_eq!(reasons(&["drafts:write", "revisions:write"]).map(|reason| reason.is_some()), [false, false, true]);
    assert_eq!(reasons(&[]), [None, None, None]);
}

#[test]
fn the_config_turns_every_write_off_and_cannot_be_misspelt_into_leaving_them_on() {
    let config = Config::parse(r#"{"authoring":false}"#).unwrap();
    for action in ACTIONS {
        assert!(why_off(action, &config, &|_| true, None).unwrap().contains("config.json"));
    }
    for text in [r#"{"authoring":"false"}"#, r#"{"Authoring":false}"#] {
        assert!(Config::parse(text).unwrap_err().contains("authoring"));
    }
}

#[test]
fn a_managed_agent_is_off_and_a_linked_one_is_not() {
    let reason = |ownership: &str| {
        let agent: Agent = wire(json!({ "id": "a", "managedBy": { "ownership": ownership } }));
        why_off(Action::Edit, &Config::default(), &|_| true, Some(&agent))
    };
    assert!(reason("MANAGED").unwrap().contains("managed"));
    assert_eq!(reason("LINKED"), None);
}

#[test]
fn a_link_names_two_versions_or_says_what_is_wrong_with_it() {
    let view = PromptView::from_query(&query("base=4&head=Draft&deploy=3")).unwrap();
    assert_eq!(
        view,
        PromptView { base: Some(4), head: Some(PromptVersion::Draft), deploy: Some(3), is_rollback: false }
    );
    assert_eq!(view.query(), query("base=4&head=draft&deploy=3"));
    assert_eq!(PromptView::from_query(&query("base=&head=")), Ok(PromptView::default()));
    assert!(PromptView::from_query(&query("head=latest")).unwrap_err().contains("“latest”"));
}
