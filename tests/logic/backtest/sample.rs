//! The sample, drawn from the demo.

use std::rc::Rc;

use api::{connection::Connection, reliability::Window, tools::HAND_OFF, wire::Millis};
use engine::{
    backtest::{BacktestOrder, BacktestRunner, kept},
    cases::RunOrder,
};
use itertools::Itertools;
use model::{
    backtest::{FIRST_SEED, RealTurnSample, SampleScope},
    calendar::{DAY, HOUR},
    route::Params,
};

use crate::{
    cases::samples::WITH_DRAFT,
    rig::{Rig, demo},
};

const NOON: Millis = 20_000 * DAY + 12 * HOUR;

fn order(turns: usize, now: Millis) -> BacktestOrder {
    let scope = SampleScope::new(&Params::default(), false);
    BacktestOrder {
        window: scope.window(now).unwrap(),
        scope,
        turns,
        seed: FIRST_SEED,
        keeps_sample: true,
        may_read_traces: true,
    }
}

fn draw(rig: &Rig, api: &Connection, order: BacktestOrder) -> Vec<RealTurnSample> {
    let tab = rig.open_tab(api.clone(), Rc::default());
    let runner = BacktestRunner::open(tab.engine.clone(), "order-support".into());
    let turns = rig.finish(async move { order.trials(&runner, WITH_DRAFT).await.unwrap() });
    turns.into_iter().map(|turn| turn.real).collect()
}

fn actions(turn: &RealTurnSample) -> Vec<&str> {
    turn.original.compared_actions().into_iter().map(|deed| deed.tool.as_str()).unique().collect()
}

#[test]
fn half_have_an_action_spread_over_the_tools_and_each_is_from_a_conversation_of_its_own() {
    let turns = draw(&Rig::new(), &demo::connection(&["--extra-conversations", "400"], NOON, "demo"), order(30, NOON));
    assert!(turns.chunks(2).all(|pair| !actions(&pair[0]).is_empty() && actions(&pair[1]).is_empty()));
    let by_tool = turns.iter().flat_map(actions).counts();
    assert!(by_tool.len() >= 3 && by_tool.values().all(|turns| *turns <= 5), "{by_tool:?}");
    assert_eq!(turns.iter().map(|turn| &turn.topic).unique().count(), 30);
    assert!(turns.iter().all(|turn| turn.is_by_deployed && !turn.original.sent.is_empty()));
}

#[test]
fn other_revisions_fill_up_and_no_turn_comes_twice_or_from_a_schedule_or_a_colleague() {
    let turns = draw(&Rig::new(), &demo::connection(&[], NOON, "demo"), order(500, NOON));
    assert!((100..500).contains(&turns.len()), "{}", turns.len());
    assert!(turns[0].is_by_deployed && turns.iter().any(|turn| !turn.is_by_deployed));
    assert!(turns.iter().map(|turn| turn.message).all_unique());
    let of_handover =
        turns.iter().filter(|turn| turn.topic.as_str() == "handover").map(|turn| turn.message.0).collect_vec();
    assert!(
        !of_handover.is_empty() && of_handover.iter().all(|row| ![1901, 1904, 1905, 1911].contains(row)),
        "{of_handover:?}"
    );
}

#[test]
fn the_next_draft_meets_the_same_turns_although_the_window_has_moved() {
    let rig = Rig::new();
    let api = demo::connection(&[], NOON, "demo");
    let first = draw(&rig, &api, order(20, NOON - 30 * HOUR));
    assert_eq!(draw(&Rig::new(), &api, order(20, NOON - 30 * HOUR)), first, "the same seed, on another device");
    assert_eq!(draw(&rig, &api, order(20, NOON)), first);
    assert_eq!(draw(&rig, &api, order(10, NOON)), first[..10]);
    let larger = draw(&rig, &api, order(30, NOON));
    assert_eq!((larger.len(), &larger[..20]), (30, &first[..]));
    assert_ne!(draw(&rig, &api, BacktestOrder { seed: 2, ..order(30, NOON) }), larger);
    assert!(rig.device.bytes() < 4_000, "it keeps ids, and no words");
}

#[test]
fn a_kept_turn_that_has_aged_out_is_replaced() {
    let rig = Rig::new();
    let api = demo::connection(&[], NOON, "demo");
    let first = draw(&rig, &api, order(10, NOON));
    let engine = rig.open_tab(api.clone(), Rc::default()).engine.clone();
    let key = &engine.device.keys("retake.backtest-sample/")[0];
    engine.device.set(key, &engine.device.get(key).unwrap().replace(first[0].run.as_str(), "gone"));
    assert_eq!(draw(&rig, &api, order(10, NOON))[..9], first[1..]);
    let kept = kept::read(&engine, &"order-support".into()).unwrap();
    assert!(kept.runs.len() == 10 && kept.runs.iter().all(|run| run.id.as_str() != "gone"));
}

#[test]
fn turns_with_a_hand_off_can_be_left_out_also_by_a_token_that_reads_no_traces() {
    let api = demo::connection(&[], NOON, "demo");
    let without = |may_read_traces| BacktestOrder {
        scope: SampleScope::new(&Params::default(), true),
        may_read_traces,
        ..order(60, NOON)
    };
    let turns = draw(&Rig::new(), &api, without(true));
    assert!(turns.len() == 60 && turns.iter().all(|turn| !actions(turn).contains(&HAND_OFF)));
    assert!(
        draw(&Rig::new(), &api, without(false)).iter().map(|turn| &turn.run).eq(turns.iter().map(|turn| &turn.run))
    );
}

#[test]
fn a_token_that_cannot_list_tools_still_gets_turns_with_writes() {
    let turns = draw(&Rig::new(), &demo::connection(&[], NOON, "demo-no-tools"), order(30, NOON));
    assert!(turns.iter().any(|turn| turn.original.tools.contains(&"payments.issue_refund".into())));
}

#[test]
fn a_window_with_no_turns_gives_none_and_keeps_nothing() {
    let rig = Rig::new();
    let long_ago = BacktestOrder { window: Window { from: 0, to: DAY }, ..order(30, NOON) };
    assert_eq!((draw(&rig, &demo::connection(&[], NOON, "demo"), long_ago), rig.device.bytes()), (vec![], 0));
}

#[test]
fn the_demos_first_backtest_meets_its_wanted_and_its_unwanted_change_at_any_hour() {
    for hour in 0..24 {
        let now = 20_000 * DAY + hour * HOUR + HOUR / 2;
        let turns = draw(&Rig::new(), &demo::connection(&[], now, "demo"), order(30, now));
        let meeting = |phrases: &[&str]| {
            turns.iter().filter(|turn| phrases.iter().any(|phrase| turn.original.sent.contains(phrase))).count()
        };
        assert!(
            meeting(&["Skerra"]) > 0 && meeting(&["glass broken", "leaks at the lid", "wrong colour"]) > 0,
            "at {hour}:30"
        );
    }
}
