//! Deploys and rollbacks, through the engine.

use api::{agents::Deploy, connectors::FailedConnectors};
use model::{
    authoring::{
        Activity, LONGEST_DELAY,
        deploy::{
            DeployOutcome::{self, *},
            DeployPlan,
        },
        history::rollback_target,
    },
    calendar::{MINUTE, SECOND},
};
use serde_json::json;

use super::{
    server::{BrokenConnector, Fate},
    world::World,
};
use crate::samples::{status, wire};

fn all_well() -> DeployOutcome {
    Deployed(FailedConnectors::default())
}

/// The revisions whose deploy has an unknown outcome.
fn lost(world: &World) -> Vec<u32> {
    world.page.deployer.state.read().lost.iter().map(|sent| sent.plan.to).collect()
}

/// A deploy of revision 4 has got a 504, and lands a minute later.
fn late() -> World {
    let world = World::new();
    assert_eq!(world.next_write(Fate::Late(60_000)).deploy(6, 4), []);
    world
}

fn start_deploy(world: &World, fate: Fate) {
    let deployer = world.next_write(fate).page.deployer.clone();
    world.start(async move { deployer.deploy(DeployPlan { from: Some(6), to: 4 }).await });
}

#[test]
fn a_deploy_whose_answer_is_lost_is_settled_by_reading() {
    for code in [0, 408, 429, 500, 504] {
        let world = World::new();
        assert_eq!(world.next_write(Fate::Lost(code)).deploy(6, 4), [all_well()]);
        assert_eq!(world.deploy(6, 4), [Overtaken(Some(4))]);
        assert_eq!(world.writes(), ["POST 4:deploy"]);
    }
}

#[test]
fn only_a_refusal_says_that_nothing_was_deployed() {
    let world = World::new();
    assert_eq!(world.next_write(Fate::Dropped(400)).deploy(6, 4), [Refused(status(400))]);
    for code in [0, 408, 429, 500] {
        assert_eq!(world.next_write(Fate::Dropped(code)).deploy(6, 4), []);
        world.look_again();
        assert_eq!(lost(&world), [4]);
        assert!(world.page.deployer.state.read().lost[0].was_looked_for);
    }
    assert_eq!(world.writes().len(), 5);
    assert_eq!(world.server().deployed, 6);
}

#[test]
fn a_deploy_leaves_only_if_the_revision_that_the_dialog_named_is_still_deployed() {
    let world = World::new();
    assert_eq!(world.deploy(5, 4), [Overtaken(Some(6))]);
    world.server().reads_fail = true;
    assert_eq!(world.deploy(6, 4), [Refused(status(500))]);
    assert!(world.writes().is_empty());
}

#[test]
fn nothing_is_sent_for_a_revision_that_does_not_exist() {
    let world = World::new();
    assert_eq!([99, 0].map(|revision| world.deploy(6, revision)), [[NoSuchRevision], [NoSuchRevision]]);
    assert!(world.writes().is_empty());
}

#[test]
fn an_unknown_outcome_outlasts_other_dialogs_a_dismissal_and_a_reload_and_guards_the_next_click() {
    for (next, expected) in [(4, vec![all_well()]), (5, vec![all_well(), HeldBack])] {
        let mut world = late();
        world.page.deployer.acknowledge();
        world.page.deployer.dismiss();
        world.page.publisher.dismiss();
        world.reload();
        assert_eq!(lost(&world), [4]);
        world.rig.pass(2 * MINUTE);
        assert_eq!(world.deploy(6, next), expected);
        assert_eq!(world.writes(), ["POST 4:deploy"]);
    }
}

#[test]
fn an_unknown_outcome_stays_unknown_through_another_deploy_and_through_a_refusal() {
    let world = late();
    assert_eq!(world.next_write(Fate::Dropped(403)).deploy(6, 4), [Refused(status(403))]);
    assert_eq!(world.deploy(6, 5), [all_well()]);
    assert_eq!(lost(&world), [4]);
}

#[test]
fn a_lost_deploy_that_a_colleague_has_undone_is_told_and_not_repeated() {
    let world = late();
    world.rig.pass(2 * MINUTE);
    world.server().deploy(6);
    assert_eq!(world.deploy(6, 4), [Replaced { by: Some(6) }, HeldBack]);
    assert_eq!(world.writes(), ["POST 4:deploy"]);
}

#[test]
fn a_deploy_that_never_arrives_is_given_up_in_the_end() {
    let world = World::new();
    world.next_write(Fate::Dropped(0)).deploy(6, 4);
    world.rig.pass(LONGEST_DELAY);
    world.look_again();
    assert_eq!(world.deploy_outcomes(), [NeverArrived]);
    assert_eq!(world.page.tab.store.bytes(), 0);
}

#[test]
fn a_deploy_that_takes_30_seconds_succeeds_and_is_shown_as_under_way() {
    let world = World::new();
    start_deploy(&world, Fate::Slow(30_000));
    world.rig.pass(29 * SECOND);
    assert_eq!(world.page.deployer.state.read().activity, Some(Activity::Sending));
    assert_eq!(world.deploy(6, 5), []);
    world.rig.pass(2 * SECOND);
    assert_eq!(world.deploy_outcomes(), [all_well()]);
    assert_eq!(world.writes(), ["POST 4:deploy"]);
}

#[test]
fn an_accepted_deploy_is_done_even_if_nothing_can_be_read_afterwards() {
    let world = World::new();
    start_deploy(&world, Fate::Slow(1_000));
    world.server().reads_fail = true;
    world.rig.pass(MINUTE);
    assert_eq!(world.deploy_outcomes(), [all_well()]);
}

#[test]
fn a_reload_during_a_deploy_leaves_it_unknown_until_a_read_finds_it() {
    let mut world = World::new();
    start_deploy(&world, Fate::Slow(30_000));
    world.reload();
    world.look_again();
    assert_eq!(lost(&world), [4]);
    world.rig.pass(MINUTE);
    world.look_again();
    assert_eq!(world.deploy_outcomes(), [all_well()]);
}

#[test]
fn a_connector_that_failed_is_named_whether_or_not_the_revision_went_live() {
    use BrokenConnector::*;
    for broken in [GoesLive, GoesLiveAndIsRecordedAsFailed, StopsTheDeploy] {
        for fate in [Fate::Answered, Fate::Lost(504)] {
            let world = World::new();
            world.server().broken_connector = Some(broken);
            let (went_live, connectors) = match world.next_write(fate).deploy(6, 4).remove(0) {
                Deployed(connectors) => (true, connectors),
                Failed { connectors, .. } => (false, connectors),
                other => panic!("{other:?}"),
            };
            assert_eq!(went_live, broken != StopsTheDeploy);
            assert_eq!(connectors.sentence().unwrap(), "The connector “chat” failed to start.");

            let history: Vec<Deploy> = wire(world.server().deploys.clone().into());
            assert_eq!(history[0].failed_connectors(), connectors);
            assert_eq!(rollback_target(&history, world.server().deployed), Some(if went_live { 6 } else { 5 }));
        }
    }
}

#[test]
fn connectors_that_the_api_only_counts_are_told_too() {
    let sentence = |count: usize, names: &[&str]| {
        let failed: Vec<_> = names.iter().map(|name| json!({ "integrationId": name, "status": "FAILED" })).collect();
        let row = json!({ "createdAt": 1, "targetRevision": 2, "failedConnectorCount": count, "connectorActivations": failed });
        wire::<Deploy>(row).failed_connectors().sentence()
    };
    assert_eq!(sentence(0, &[]), None);
    assert_eq!(sentence(1, &[]).unwrap(), "A connector failed to start.");
    assert_eq!(sentence(2, &["chat"]).unwrap(), "2 connectors failed to start, among them “chat”.");
    assert_eq!(sentence(0, &["chat", "mail"]).unwrap(), "2 connectors failed to start: “chat”, “mail”.");
}

#[test]
fn only_a_deploy_names_retake_as_its_actor() {
    let world = World::with_draft("mine");
    world.publish("Fix");
    world.deploy(6, 7);
    let requests = world.rig.requests.borrow();
    let named: Vec<_> = requests.iter().filter_map(|it| Some((&*it.path, it.header("X-Fruxon-Actor")?))).collect();
    assert_eq!(named, [("/agents/support/revisions/7:deploy", "retake")]);
}
