use api::{drafts::DraftVersion, error::ApiError};
use model::authoring::editor::{Editor, Saving, Source, Status};
use proptest::prelude::*;
use serde_json::json;

use super::{parsed, saying};
use crate::samples::status;

fn source(version: Option<u64>, prompt: &str) -> Source {
    Source { base: 4, version, payload: saying(prompt), replaces: None }
}

fn saved(version: u64) -> Status {
    Status::Saved(DraftVersion { base: 4, version })
}

/// An editor on version 1, with "mine" on its way.
fn sending() -> Editor {
    let mut editor = Editor::new(source(Some(1), "old"), None);
    editor.type_text("mine".into());
    assert_eq!(editor.start_save(), Some(source(Some(1), "mine")));
    editor
}

#[test]
fn typing_the_old_text_again_is_no_edit() {
    let mut editor = Editor::new(source(None, "a\r\nb"), None);
    editor.type_text("a\nb!".into());
    assert_eq!((editor.status(), editor.prompt().as_str()), (Status::Unsaved, "a\r\nb!"));
    editor.type_text("a\nb".into());
    assert_eq!((editor.status(), editor.start_save()), (Status::NoDraft, None));
}

#[test]
fn a_second_click_sends_nothing_and_text_typed_during_a_save_stays() {
    let mut editor = sending();
    assert_eq!(editor.start_save(), None);
    editor.type_text("old".into());
    editor.seen(source(Some(1), "old"));
    editor.saved(2);
    assert_eq!(editor.start_save(), Some(source(Some(2), "old")));
    editor.saved(3);
    assert_eq!(editor.status(), saved(3));
}

#[test]
fn a_conflict_keeps_both_texts_until_one_is_chosen() {
    let theirs = |prompt: &str| Source {
        payload: parsed(json!({ "definition": { "model": "large", "systemPrompt": { "template": prompt } } })),
        ..source(Some(2), "")
    };
    let mut editor = sending();
    editor.not_confirmed(status(409), Some(theirs("theirs")));
    editor.type_text("mine too".into());
    assert_eq!((editor.status(), editor.start_save()), (Status::Conflict, None));
    assert_eq!((editor.text().as_str(), editor.source().payload.prompt()), ("mine too", "theirs"));

    let mut yielding = editor.clone();
    yielding.revert();
    assert_eq!((yielding.status(), yielding.text().as_str()), (saved(2), "theirs"));
    editor.keep_mine();
    assert_eq!(editor.start_save(), Some(theirs("mine too")));
}

#[test]
fn a_409_on_an_unchanged_draft_is_a_refusal_and_no_conflict() {
    let mut editor = sending();
    editor.not_confirmed(status(409), Some(source(Some(1), "old")));
    assert_eq!((editor.status(), editor.saving()), (Status::Unsaved, &Saving::Failed(status(409))));
}

#[test]
fn a_lost_answer_is_settled_by_what_the_draft_holds() {
    let mut arrived = sending();
    arrived.not_confirmed(ApiError::Network, Some(source(Some(2), "mine")));
    assert_eq!(arrived.status(), saved(2));

    let mut late = sending();
    late.not_confirmed(ApiError::Timeout, None);
    assert_eq!((late.status(), late.saving()), (Status::Unsaved, &Saving::Unknown(ApiError::Timeout)));
    late.seen(source(Some(2), "mine"));
    assert_eq!((late.status(), late.saving()), (saved(2), &Saving::Idle));
}

#[test]
fn a_first_save_does_not_overwrite_a_draft_begun_elsewhere() {
    let mut editor = Editor::new(source(None, "old"), None);
    editor.type_text("mine".into());
    editor.start_save().unwrap();
    assert_eq!(editor.check_save(Ok(source(Some(1), "theirs"))), None);
    assert_eq!((editor.status(), editor.text().as_str()), (Status::Conflict, "mine"));
}

#[test]
fn text_from_before_a_reload_meets_whatever_the_draft_has_become() {
    let kept = sending().edit().cloned();
    let status_over = |version, prompt| Editor::new(source(version, prompt), kept.clone()).status();
    assert_eq!(status_over(Some(1), "old"), Status::Unsaved);
    assert_eq!(status_over(Some(2), "mine"), saved(2));
    assert_eq!(status_over(Some(2), "theirs"), Status::Conflict);
    assert_eq!(status_over(Some(1), "discarded and begun again"), Status::Conflict);
    assert_eq!(status_over(None, "the revision's"), Status::Conflict);
}

proptest! {
    #![proptest_config(crate::seeded::cases(300))]

    #[test]
    fn nobodys_text_is_lost_without_a_click(steps in prop::collection::vec(0..8u8, 0..30)) {
        let mut server = source(Some(1), "start");
        let mut editor = Editor::new(server.clone(), None);
        // The operator's last words while they are unsaved, and whether the console has saved since they last chose.
        let (mut typed, mut has_unseen_work) = (None, false);
        for (time, step) in steps.into_iter().enumerate() {
            let next_version = server.version.map(|version| version + 1);
            match step {
                0 => {
                    typed = Some(format!("mine {time}"));
                    editor.type_text(format!("mine {time}"));
                }
                1 => (server, has_unseen_work) = (source(next_version, &format!("theirs {time}")), true),
                2 => editor.seen(server.clone()),
                3 => editor = Editor::new(server.clone(), editor.edit().cloned()),
                4 => editor.keep_mine(),
                _ => {
                    let Some(request) = editor.start_save() else { continue };
                    if request.version != server.version {
                        editor.not_confirmed(status(409), Some(server.clone()));
                    } else {
                        prop_assert!(!has_unseen_work);
                        server = Source { version: next_version, ..request };
                        match step {
                            5 => editor.saved(next_version.unwrap()),
                            6 => editor.not_confirmed(ApiError::Network, Some(server.clone())),
                            _ => editor.not_confirmed(ApiError::Network, None),
                        }
                    }
                }
            }
            if editor.source() == &server && (step == 4 || editor.edit().is_none()) {
                has_unseen_work = false;
            }
            typed = typed.filter(|text| text != server.payload.prompt());
            prop_assert!(typed.as_ref().is_none_or(|text| *text == editor.text()));
        }
    }
}
