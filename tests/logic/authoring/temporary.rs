//! A job's temporary draft never costs a person theirs, and is never left behind unnamed.

use std::rc::Rc;

use engine::drafts::temporary::{DraftContent, NotSaved, Removal, TemporaryDraft, remove_abandoned_drafts};
use model::{
    authoring::temporary::{TemporaryDraftNote, job_of, marked, prompt_in_file},
    calendar::MINUTE,
};
use serde_json::json;

use super::{
    parsed, saying,
    server::{Fate, prompt_of},
    world::{World, agent},
};
use crate::stored::opened_whole;

fn job(world: &World) -> Rc<TemporaryDraft> {
    Rc::new(TemporaryDraft::new(world.page.tab.engine.clone(), agent()))
}

fn save(world: &World, job: &Rc<TemporaryDraft>, text: &str) -> Result<(), NotSaved> {
    let job = job.clone();
    let content = DraftContent::PromptFile(text.into());
    world.rig.finish(async move { job.save(&content).await.map(drop) })
}

fn remove(world: &World, job: &Rc<TemporaryDraft>) -> Removal {
    let job = job.clone();
    world.rig.finish(async move { job.remove().await })
}

fn clean_up(world: &World) -> usize {
    let engine = world.page.tab.engine.clone();
    world.rig.finish(async move { remove_abandoned_drafts(&engine).await.len() })
}

fn prompts(world: &World) -> Vec<String> {
    world.server().drafts.iter().map(|draft| prompt_of(&draft.payload).to_owned()).collect()
}

fn edit_the_prompt(world: &World) {
    let mut payload = world.server().draft(6).unwrap().payload.clone();
    payload["definition"]["systemPrompt"]["template"] = "Mine".into();
    world.server().save(6, payload);
}

#[test]
fn any_edit_makes_a_marked_draft_a_persons() {
    let draft = marked(&saying("Be brief."), "j1").unwrap();
    assert_eq!(job_of(&draft), Some("j1"));
    let mut other_model = draft.tree().clone();
    other_model["definition"]["model"] = "large".into();
    let longer_comment = draft.with_comment(&format!("{} Keep it!", draft.comment())).unwrap();
    for edited in [draft.with_prompt("Be brief!").unwrap(), parsed(other_model), longer_comment, saying("Be brief.")] {
        assert_eq!(job_of(&edited), None, "{edited}");
    }
}

#[test]
fn the_mark_and_the_note_of_an_earlier_release_still_count() {
    let comment = "Retake CI draft, removed when its job ends. Job j1, digest 4d84e27d5d3e4657.";
    let draft = parsed(json!({ "comment": comment, "definition": { "systemPrompt": { "template": "Be brief." } } }));
    assert_eq!(job_of(&draft), Some("j1"));
    let note: TemporaryDraftNote = opened_whole(include_str!("../../fixtures/temporary-draft-v1.json"));
    assert_eq!(note.base, 6);
}

#[test]
fn what_git_and_editors_do_to_a_file_is_no_edit() {
    for deployed in ["One\nTwo", "One\r\nTwo\n", "\u{feff}One\nTwo"] {
        for file in ["One\nTwo", "\u{feff}One\r\nTwo\r\n", "One\nTwo\n"] {
            assert_eq!(prompt_in_file(deployed, file), deployed);
        }
    }
    assert_eq!(prompt_in_file("One\nTwo", "\u{feff}One\r\nThree\r\n"), "One\nThree\n");
    assert_eq!(prompt_in_file("One\r\nTwo", "One\nThree"), "One\r\nThree");
}

#[test]
fn a_persons_draft_is_not_touched_and_one_on_another_base_is_no_obstacle() {
    let world = World::with_draft("Mine");
    let refused = job(&world);
    assert_eq!((save(&world, &refused, "CI"), remove(&world, &refused)), (Err(NotSaved::SlotTaken(6)), Removal::Done));
    assert_eq!(world.writes(), [""; 0]);

    let world = World::new();
    world.console_saves(4, "Mine");
    let job = job(&world);
    assert_eq!((save(&world, &job, "CI"), prompts(&world)), (Ok(()), vec!["Mine".into(), "CI".into()]));
    assert_eq!((remove(&world, &job), prompts(&world)), (Removal::Done, vec!["Mine".into()]));
    assert_eq!(world.rig.device.bytes(), 0);
}

#[test]
fn a_second_job_takes_the_slot_and_the_first_leaves_it_alone_even_with_the_same_prompt() {
    let world = World::new();
    let [first, second] = [job(&world), job(&world)];
    assert_eq!([save(&world, &first, "CI"), save(&world, &second, "CI")], [Ok(()), Ok(())]);
    assert_eq!(world.departures.borrow()[1].asked.header("If-Match"), Some("1"));
    assert_eq!((remove(&world, &first), prompts(&world).len()), (Removal::WasTaken, 1));
    assert_eq!((remove(&world, &second), prompts(&world).len()), (Removal::Done, 0));
}

#[test]
fn a_draft_that_a_person_edited_is_neither_removed_nor_replaced() {
    let mut world = World::new();
    let [first, killed] = [job(&world), job(&world)];
    save(&world, &first, "CI").unwrap();
    save(&world, &killed, "CI").unwrap();
    edit_the_prompt(&world);
    assert_eq!(remove(&world, &first), Removal::WasTaken);
    drop(killed);
    world.reopen();
    assert_eq!((clean_up(&world), save(&world, &job(&world), "CI")), (0, Err(NotSaved::SlotTaken(6))));
    assert_eq!(prompts(&world), ["Mine"]);
}

#[test]
fn only_a_killed_jobs_draft_is_cleaned_up() {
    let world = World::new();
    let running = job(&world);
    save(&world, &running, "CI").unwrap();
    assert_eq!((clean_up(&world), prompts(&world).len()), (0, 1));
    drop(running);
    assert_eq!((clean_up(&world), prompts(&world).len(), world.rig.device.bytes()), (1, 0, 0));
}

#[test]
fn a_draft_that_was_left_before_a_deploy_goes_with_the_next_save() {
    let world = World::new();
    save(&world, &job(&world), "Old").unwrap();
    world.server().deploy(5);
    save(&world, &job(&world), "New").unwrap();
    assert_eq!(prompts(&world), ["New"]);
}

#[test]
fn whatever_becomes_of_its_writes_the_draft_is_gone_or_named() {
    let fates = [Fate::Answered, Fate::Slow(3_000), Fate::Late(200), Fate::Late(60_000)].into_iter();
    let fates: Vec<Fate> =
        fates.chain([0, 403, 429, 500].map(Fate::Dropped)).chain([0, 429, 504].map(Fate::Lost)).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut named = 0;
    for _ in 0..400 {
        let world = World::new();
        let plan: Vec<Fate> = (0..rng.usize(1..7)).map(|_| *rng.choice(&fates).unwrap()).collect();
        world.server().fates.extend(&plan);
        let job = job(&world);
        if save(&world, &job, "CI").is_ok() {
            assert_eq!(prompts(&world), ["CI"], "{plan:?}");
        }
        let is_named = matches!(remove(&world, &job), Removal::Left(..));
        named += usize::from(is_named);
        world.rig.pass(2 * MINUTE);
        world.server().fates.clear();
        drop(job);
        let was_left = !prompts(&world).is_empty();
        assert!(!was_left || is_named, "{plan:?}");
        clean_up(&world);
        assert_eq!(prompts(&world), [""; 0], "{plan:?}");
    }
    assert!(named > 20);
}
