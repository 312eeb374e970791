//! What is stored of the forks, by this release and by the first.

use std::collections::BTreeMap;

use api::{digest::Digest, frames::FrameKind};
use model::{
    calendar::{MINUTE, SECOND},
    fork::{Answer, Click, Command, Event, Machine, Mark, STORAGE_KEY, Sides, Step},
    stored::Unreadable,
};
use serde_json::Value;

use super::{
    server::Act::*,
    world::{FIRST, FORK, World, fork_at},
};
use crate::rig::store::MemoryStore;

pub const VERSION_1: &str = include_str!("../../fixtures/fork-v1.json");
/// Each key of the tab's storage, with the JSON that it holds.
const VERSION_2: &str = include_str!("../../fixtures/fork-v2.json");
const VERSION_3: &str = include_str!("../../fixtures/fork-v3.json");
const VERSION_4: &str = include_str!("../../fixtures/fork-v4.json");

fn load(store: &MemoryStore) -> Machine {
    Machine::load(store, &"demo".into(), 0).unwrap().unwrap()
}

fn store_of(sample: &str) -> MemoryStore {
    let keys: serde_json::Map<String, Value> = serde_json::from_str(sample).unwrap();
    MemoryStore {
        texts: keys.into_iter().map(|(key, value)| (key, value.to_string())).collect::<BTreeMap<_, _>>().into(),
        ..MemoryStore::default()
    }
}

#[track_caller]
fn check_the_sample(machine: &Machine) {
    let [fork] = machine.forks() else { panic!("not one fork") };
    assert_eq!((fork.anchor.message.0, fork.sides, fork.attempts_each), (9_007_199_254_740_993, Sides::Both, 4));
    assert_eq!((fork.text.as_str(), fork.customer_words()), ("Please refund my order", Some("Refund my order")));
    assert_eq!(fork.original.reply.as_deref(), Some("Refunds are not possible."));
    let attempts: Vec<_> = machine.attempts_of(fork.id).collect();
    let states: Vec<_> = attempts.iter().flat_map(|attempt| &attempt.turns).map(|turn| turn.state_label()).collect();
    let expected = "Replied, No reply, Failed, Not sent, Outcome unknown, Waiting for you, Waiting for you, \
                    Outcome unknown, Send failed";
    assert_eq!((states.join(", ").as_str(), machine.discarded().count()), (expected, 1));
    let cards: Vec<_> = attempts.iter().flat_map(|attempt| attempt.gates()).map(|gate| gate.state_label()).collect();
    let expected =
        "Approved, Answered, Rejected, Expired, Outcome unknown, Held, Held, Held, Held, Held, Waiting for you";
    assert_eq!(cards.join(", "), expected);
    let (first, turn) = (attempts[0], &attempts[0].turns[0]);
    assert_eq!(
        (first.mark, first.follow_up.as_str(), turn.reply_ms),
        (Some(Mark::Good), "One more thing", Some(2_400))
    );
    assert!(turn.steps().len() == 5 && turn.reply().unwrap().ends_with("👨‍👩‍👧") && first.turns[1].ran_unheld);
}

#[test]
fn a_fork_of_version_1_opens_whole_and_is_stored_as_the_latest() {
    let store = MemoryStore::with(STORAGE_KEY, VERSION_1);
    let mut machine = load(&store);
    check_the_sample(&machine);
    assert!(machine.save(&store) && store.texts.borrow()[STORAGE_KEY].starts_with(r#"{"version":4,"#));
    check_the_sample(&load(&store));
}

#[test]
fn a_fork_of_version_2_opens_whole() {
    check_the_sample(&load(&store_of(VERSION_2)));
}

#[test]
fn a_fork_of_version_3_keeps_what_it_knew_of_the_draft() {
    let machine = load(&store_of(VERSION_3));
    assert_eq!(machine.forks()[0].draft().unwrap().digest, Some(Digest(u64::MAX)));
    assert_eq!(machine.attempts().next().unwrap().tested().draft_digest, Some(Digest(u64::MAX)));
}

#[test]
fn a_fork_of_version_4_keeps_its_further_turns_and_which_write_followed_another() {
    let machine = load(&store_of(VERSION_4));
    assert_eq!(machine.forks()[0].then[0].expect[0].to_string(), "Asks for issue_refund with amount 40");
    assert!(machine.attempts().next().unwrap().observed().held[0].follows_a_write);
}

#[test]
fn a_write_held_in_version_1_can_be_answered() {
    let mut world = World::ran(&[Write(1), Reply("Done")]);
    let stored = VERSION_1.replace("\"demo\"", "\"acme\"").replace("\"q7\"", "\"g1\"").replace("\"s6\"", "\"s0\"");
    let mut stored: Value = serde_json::from_str(&stored).unwrap();
    let mut attempt = stored["data"]["attempts"][5].take();
    attempt["turns"][0]["steps"].as_array_mut().unwrap().truncate(1);
    attempt["turns"][0]["text"] = super::server::WORDS.into();
    stored["data"]["attempts"] = vec![attempt].into();
    world.machine.save(&world.store);
    world.store = MemoryStore::with(STORAGE_KEY, &stored.to_string());
    world.reload().settle().answer(0, Answer::Approve, false).run();
    assert_eq!((world.cards(), world.states(), world.server.writes), (vec!["Approved"], vec!["Replied"], 1));
}

#[test]
fn a_restored_fork_only_reads_and_listens() {
    for store in [MemoryStore::with(STORAGE_KEY, VERSION_1), store_of(VERSION_2)] {
        let commands = load(&store).update(Event::Tick, 0);
        assert!(!commands.is_empty() && !commands.iter().any(Command::is_write), "{commands:?}");
    }
}

#[test]
fn another_workspaces_forks_and_a_later_releases_do_not_open_and_one_damaged_attempt_costs_no_other() {
    let store = store_of(VERSION_2);
    assert!(Machine::load(&store, &"other".into(), 0).unwrap().is_none());
    store.texts.borrow_mut().insert("retake.fork.attempt.1".into(), "{".into());
    assert_eq!(load(&store).attempts().count(), 8);
    store.texts.borrow_mut().insert("retake.fork.attempt.1".into(), r#"{"version":9}"#.into());
    assert_eq!(Machine::load(&store, &"demo".into(), 0).err(), Some(Unreadable::LaterVersion));
}

#[test]
fn a_send_stores_no_more_for_the_sends_that_came_before() {
    let mut world = World::forked(&[Reply("x".repeat(50_000).leak())]);
    world.click(Click::SetAttempts(FORK, 10));
    let written = [(); 5].map(|()| {
        world.send().run();
        world.machine.save(&world.store);
        world.store.bytes_written.take()
    });
    assert!(written[4] < written[0] * 11 / 10, "{written:?}");
}

#[test]
fn a_tick_or_a_frame_changes_only_its_own_attempt() {
    let mut world = World::forked(&[]);
    world.click(Click::SetAttempts(FORK, 3)).send().settle().machine.take_changes();
    assert!(world.jump(SECOND).machine.take_changes().is_empty());
    let changes = world.hear_frame(FrameKind::Typing).machine.take_changes();
    assert_eq!((changes.forks, changes.attempts), (false, [FIRST].into()));
}

#[test]
fn results_find_their_calls_in_any_order() {
    let mut world = World::posted(&[]);
    let call = |number: usize| Some(number.to_string().as_str().into());
    for number in 0..100 {
        world.hear_frame(FrameKind::ToolCall { name: "crm__find".into(), call: call(number), summary: None });
    }
    for number in (0..100).rev() {
        let summary = Some(number.to_string());
        world.hear_frame(FrameKind::ToolResult {
            name: None,
            call: call(number),
            outcome: "completed".into(),
            summary,
        });
    }
    let is_matched = |step: &Step| matches!(step, Step::Tool { call: Some(call), outcome: Some(outcome), .. } if outcome.summary.as_deref() == Some(call.as_str()));
    assert!(world.turn().steps().len() == 100 && world.turn().steps().iter().all(is_matched));
}

#[test]
fn full_storage_keeps_the_held_writes_before_anything_else() {
    let long: &str = "x".repeat(20_000).leak();
    let mut world = World::ran(&[Reply(long)]);
    world.machine.save(&world.store);
    world.store.quota.set(Some(world.store.bytes()));
    world.server.script = vec![Reply(long), Write(1), Reply("Done")];
    world.click(fork_at(2)).settle().send().run();
    assert!(!world.machine.save(&world.store));

    world.store.quota.set(Some(4_000));
    world.click(Click::CheckAll).settle().reload().wait(MINUTE);
    assert_eq!(
        (world.cards(), world.attempts().last().unwrap().observed().reply().as_deref()),
        (vec!["Held"], Some(long))
    );
    assert_eq!(world.answer(0, Answer::Approve, false).run().server.writes, 1);
}

#[test]
fn a_duplicated_tab_starts_empty_and_asks_before_a_write_where_the_other_tab_may_make_one() {
    let mut world = World::ran(&[Write(1)]);
    world.machine = world.machine.leave_to_another_tab("second tab".into());
    assert!(world.machine.is_empty());
    world.click(fork_at(2)).settle().send().run().answer(0, Answer::Approve, false).run();
    assert_eq!(world.server.writes, 0);
}
