//! The team's cases file.

use model::{
    cases::{
        Case, file,
        team::{self, TeamDifference},
    },
    config::Config,
};
use serde_json::json;

use super::samples::case;

#[test]
fn its_address_names_the_agent_as_text() {
    let address = |url: &str| {
        Config::parse(&json!({ "casesUrl": url }).to_string())
            .map(|config| config.team_cases_address(&"acme".into(), &"a/b?c".into()))
    };
    assert_eq!(address(" cases/{agent}.json "), Ok(Some("cases/a%2Fb%3Fc.json".into())));
    assert_eq!(
        address("https://git.example/{workspace}/x.json?at=a:b"),
        Ok(Some("https://git.example/acme/x.json?at=a:b".into()))
    );
    assert_eq!(address(""), Ok(None));
    for wrong in ["cases/{agentId}.json", "javascript:x", r"C:\cases\{agent}.json"] {
        assert!(address(wrong).unwrap_err().contains("casesUrl"), "{wrong}");
    }
    assert!(Config::parse(r#"{"casesURL": "x"}"#).unwrap_err().contains("must be spelt casesUrl"));
}

#[test]
fn a_missing_file_is_no_error_and_a_broken_one_is() {
    let text = file::write(&"shop".into(), &[case("a")]);
    let read =
        |served: Option<&str>, agent: &str, is_shared| team::read(served.map(str::as_bytes), &agent.into(), is_shared);
    assert_eq!(read(Some(&text), "shop", false), Ok(Some(vec![case("a")])));
    assert_eq!(
        [read(None, "shop", false), read(Some("\n<!doctype html>"), "shop", false), read(Some(&text), "other", true)],
        [Ok(None), Ok(None), Ok(None)]
    );
    assert!(read(Some(&text), "other", false).is_err() && read(Some(&text[..40]), "shop", true).is_err());
}

#[test]
fn each_way_of_differing_is_named() {
    let team = [case("a"), case("b"), case("c")];
    let here = [Case { name: "Mine".into(), ..case("a") }, case("d")];
    assert_eq!(
        TeamDifference::between(&here, &team).sentence().unwrap(),
        "The team's file has 2 cases that this browser lacks. 1 case here differs from the team's file. \
         1 case here is not in the team's file. Export cases to share it."
    );
    assert_eq!(TeamDifference::between(&team, &team).sentence(), None);
    assert!(!TeamDifference::between(&team, &team[..1]).is_worth_an_import());
}
