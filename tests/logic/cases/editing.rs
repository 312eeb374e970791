//! Edits from two tabs, deletions, and the size of the file.

use model::{
    calendar::WEEK,
    cases::{Case, Check, Deletions, FurtherTurn, MOST_CASES, file},
};

use super::samples::case;
use crate::stored::{opened_unchanged, opened_whole};

fn contains(phrase: &str) -> Check {
    Check::ReplyContains(phrase.into())
}

#[test]
fn two_edits_of_different_parts_are_both_kept() {
    let base = case("a");
    let mine = Case { name: "Mine".into(), expect: vec![contains("right"), contains("mine")], ..base.clone() };
    let theirs = Case { note: Some("Theirs".into()), expect: vec![contains("theirs")], ..base.clone() };
    let both = Case { name: "Mine".into(), expect: vec![contains("mine"), contains("theirs")], ..theirs.clone() };
    assert_eq!(Case::merged(&base, mine, &theirs), (both, vec![]));
}

#[test]
fn two_edits_of_one_part_are_named() {
    let named = |name: &str| Case { name: name.into(), ..case("a") };
    assert_eq!(Case::merged(&case("a"), named("Mine"), &named("Theirs")), (named("Mine"), vec!["name"]));
}

#[test]
fn further_turns_are_one_part_and_a_change_to_them_outdates_a_result() {
    let saying = |text: &str| Case { then: vec![FurtherTurn { text: text.into(), expect: vec![] }], ..case("a") };
    assert_eq!(Case::merged(&case("a"), case("a"), &saying("Yes")), (saying("Yes"), vec![]));
    assert_eq!(Case::merged(&case("a"), saying("No"), &saying("Yes")), (saying("No"), vec!["further turns"]));
    assert!(!saying("Yes").tests_the_same(&saying("No")));
}

#[test]
fn a_deletion_is_stored_whole_and_kept_for_a_week() {
    let latest: Deletions = opened_whole(include_str!("../../fixtures/deleted-cases-v2.json"));
    assert_eq!(latest.latest().unwrap()[0].turn_count(), 2);
    let mut deletions: Deletions = opened_unchanged(include_str!("../../fixtures/deleted-cases-v1.json"));
    let at = 1_780_000_000_000;
    deletions.add(vec![case("later")], at + 1);
    deletions.expire(at + WEEK);
    assert_eq!(deletions.latest(), Some(&[case("later")][..]));
    deletions.remove(&[case("later")]);
    assert_eq!(deletions.latest(), None);
}

#[test]
fn all_that_a_browser_can_store_fits_into_a_file() {
    let long = |number: usize| Case { text: Some("שלום 注文".repeat(700)), ..case(&format!("{number:04}")) };
    let cases: Vec<Case> = (0..MOST_CASES).map(long).collect();
    let agent = "support".into();
    assert_eq!(file::read(file::write(&agent, &cases).as_bytes(), &agent).unwrap(), cases);

    let huge = Case { text: Some("x".repeat(file::MOST_FILE_BYTES)), ..case("a") };
    assert!(file::check_fit(&agent, [&huge]).unwrap_err().contains("20 MB"));
}
