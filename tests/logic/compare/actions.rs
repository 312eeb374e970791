//! An attempt's actions against the original's, and the verdict that is made of them.

use model::{
    cases::{Check, ForkChecks, Scores},
    compare::{
        actions::{ActionChange::*, compare},
        summary::rounds,
        verdict::Yardstick,
    },
    fork::{Answer, Click, Mark, Sides},
    runs::trace::ToolUse,
};
use serde_json::json;

use crate::{
    fork::{
        server::Act::*,
        world::{FIRST, FORK, World},
    },
    samples::{call, crm_kinds},
};

fn same_refund(world: &World) -> ToolUse {
    ToolUse { arguments: world.gates()[0].1.arguments().map(str::to_owned), ..other_refund() }
}

fn other_refund() -> ToolUse {
    call("crm.refund", json!({ "amount": 1 }))
}

fn changes(world: &World, original: &[ToolUse]) -> Vec<model::compare::actions::ActionChange> {
    compare(world.turn(), original, &crm_kinds()).actions.iter().map(|action| action.change).collect()
}

#[test]
fn each_held_write_pairs_with_one_of_the_originals_at_most() {
    let world = World::ran(&[Write(2)]);
    assert_eq!(changes(&world, &[]), [New, New]);
    assert_eq!(changes(&world, &[same_refund(&world)]), [Same, New]);
    assert_eq!(changes(&world, &[other_refund(), same_refund(&world)]), [Same, OtherArguments]);
}

#[test]
fn a_write_that_was_not_held_counts_with_unknown_arguments() {
    let mut world = World::forked(&[Write(1), SlowTool, Reply("Done")]);
    world.click(Click::ConfirmUnheld(FORK)).send().run();
    assert_eq!(changes(&world, &[other_refund()]), [SameTool]);
}

#[test]
fn an_action_is_missing_only_where_it_could_have_been_seen() {
    let original = [call("crm.cancel", json!({}))];
    assert_eq!(changes(&World::ran(&[Reply("No")]), &original), [Missing]);
    assert_eq!(changes(&World::ran(&[Fail]), &original), [NotSeen]);
    let mut rejected = World::ran(&[Write(1), Reply("No")]);
    assert_eq!(changes(rejected.answer(0, Answer::Reject, false).run(), &original), [New, NotSeen]);
}

fn verdict(world: &World, checks: &[Check], original: Option<&[ToolUse]>) -> String {
    let checks = ForkChecks { then: &[], kinds: &crm_kinds(), checks, scores: &Scores::default() };
    Yardstick { checks, original, kinds: &crm_kinds() }.verdict(&rounds(world.attempts())[0].sides())
}

#[test]
fn the_verdict_names_the_draft_first_and_counts_its_attempts() {
    let mut world = World::forked(&[Reply("Sorry")]);
    world.server.first_scripts = [vec![Reply("Sorry")], vec![Write(1)]].into();
    world.click(Click::Choose(FORK, Sides::Both)).click(Click::SetAttempts(FORK, 2)).send().run();
    assert_eq!(
        verdict(&world, &[], Some(&[])),
        "The draft adds “Refund” in 1 of 2 attempts. The deployed revision replies, and like the original takes no action."
    );
}

#[test]
fn no_action_is_claimed_only_with_the_originals_trace_and_every_tools_kind() {
    let world = World::ran(&[Reply("Sorry")]);
    let doubt = "The deployed revision replies, and its actions cannot be fully compared with the original's.";
    assert_eq!(verdict(&world, &[], None), doubt);
    assert_eq!(verdict(&world, &[], Some(&[call("mail.send", json!({}))])), doubt);
}

#[test]
fn checks_come_first_and_marks_count_only_without_them() {
    let mut world = World::ran(&[Reply("You have 60 days")]);
    world.click(Click::Mark(FIRST, Some(Mark::Bad)));
    let checks = [Check::ReplyContains("60 days".into())];
    assert!(
        verdict(&world, &checks, None).starts_with("The deployed revision passes the checks in 1 of 1. It replies")
    );
    assert!(verdict(&world, &[], None).starts_with("The deployed revision is marked 0 of 1 good."));
}

#[test]
fn a_held_write_that_repeats_the_originals_is_named_while_it_waits() {
    let world = World::ran(&[Write(1)]);
    assert_eq!(
        verdict(&world, &[], Some(&[same_refund(&world)])),
        "The deployed revision asks for “Refund” as the original did, and waits for your answer."
    );
}
