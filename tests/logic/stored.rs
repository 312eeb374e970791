//! What an earlier release left in browser storage has to open. A change of form gets a new version and a new sample.

use model::{
    credentials::Credentials,
    preferences::{Preferences, Theme},
    stored::{Migration, Stored, Unreadable, decode, encode},
};
use serde_json::Value;

const CONNECTION: &str = include_str!("../fixtures/connection-v1.json");
const PREFERENCES: &str = include_str!("../fixtures/preferences-v1.json");

/// Writing it back gives the same JSON, so nothing was dropped on the way in.
#[track_caller]
pub fn opened_whole<T: Stored>(sample: &str) -> T {
    let data = decode(sample).unwrap();
    let [written, given] = [&encode(&data).unwrap(), sample].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(written, given);
    data
}

/// The same for an older version whose data needs no change.
#[track_caller]
pub fn opened_unchanged<T: Stored>(sample: &str) -> T {
    let data = decode(sample).unwrap();
    let [written, given] = [&encode(&data).unwrap(), sample].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(written["data"], given["data"]);
    data
}

#[test]
fn a_stored_connection_opens_whole() {
    assert!(opened_whole::<Credentials>(CONNECTION) == Credentials::demo());
}

#[test]
fn stored_preferences_open_whole() {
    assert_eq!(opened_whole::<Preferences>(PREFERENCES), Preferences { theme: Theme::Dark, local_time: true });
}

#[test]
fn damaged_text_is_told_from_what_a_later_release_wrote() {
    for text in ["", "null", &PREFERENCES[..20], &PREFERENCES.replace('1', "0"), CONNECTION] {
        assert_eq!(decode::<Preferences>(text), Err(Unreadable::Damaged));
    }
    assert_eq!(decode::<Preferences>(r#"{"version":2,"anything":[]}"#), Err(Unreadable::LaterVersion));
}

#[test]
fn each_version_goes_through_the_steps_that_it_lacks() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    struct Trail(String);
    impl Stored for Trail {
        const KEY: &'static str = "trail";
        const MIGRATIONS: &'static [Migration] = &[
            |old| Some(format!("{} two", old.as_str()?).into()),
            |old| Some(format!("{} three", old.as_str()?).into()),
        ];
    }
    let open = |version: u32, data: Value| decode::<Trail>(&format!(r#"{{"version":{version},"data":{data}}}"#));
    assert_eq!([1, 2, 3].map(|version| open(version, "x".into()).unwrap().0), ["x two three", "x three", "x"]);
    assert_eq!([open(1, 7.into()), open(4, "x".into())], [Err(Unreadable::Damaged), Err(Unreadable::LaterVersion)]);
    assert_eq!(encode(&Trail("x".into())).unwrap(), r#"{"version":3,"data":"x"}"#);
}
