//! What a file does to the saved cases.

use model::cases::{Case, Import};

use super::samples::case;

#[test]
fn an_import_tells_new_cases_from_changed_and_known_ones() {
    let renamed = Case { name: "Other".into(), expect: Vec::new(), ..case("b") };
    let import =
        Import::plan(&[case("a"), case("b"), case("mine")], vec![case("a"), renamed.clone(), case("c")]).unwrap();
    assert_eq!(import.differing[0].saved.differences(&import.differing[0].incoming), ["name", "checks"]);
    assert_eq!(import.cases_to_save(true), [case("c"), renamed]);
    assert_eq!(import.outcome(true), "Added 1 case, changed 1. 1 was here already.");
    assert_eq!(import.cases_to_save(false), [case("c")]);
    assert_eq!(import.outcome(false), "Added 1 case, changed 0. Kept your version of 1. 1 was here already.");
}

#[test]
fn the_same_file_twice_changes_nothing() {
    let file = vec![case("a"), case("b")];
    let saved = Import::plan(&[], file.clone()).unwrap().cases_to_save(true);
    assert_eq!(Import::plan(&saved, file.clone()), Ok(Import { incoming: file, unchanged: 2, ..Import::default() }));
}

#[test]
fn the_limit_counts_the_saved_cases_too() {
    let saved: Vec<_> = (0..1_000).map(|number| case(&number.to_string())).collect();
    assert!(Import::plan(&saved, vec![Case { name: "Renamed".into(), ..case("7") }]).is_ok());
    let refusal = Import::plan(&saved, vec![case("one more")]).unwrap_err();
    assert_eq!(refusal, "That would make 1,001 cases, and the limit is 1,000 for an agent.");
}
