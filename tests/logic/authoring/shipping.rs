//! What a draft would change, where a rollback goes, and the watch after a deploy.

use api::{
    agents::{Deploy, Revision},
    drafts::SavedDraft,
};
use model::{
    authoring::{
        history,
        proposal::{Proposal, Undone},
        watch::{self, DeployVerdict},
    },
    calendar::{DAY, HOUR},
    reliability::statistics::Failures,
};
use serde_json::json;

use super::{parsed, saying};
use crate::samples::wire;

fn deploy(at: i64, from: u32, to: u32, status: &str) -> Deploy {
    wire(
        json!({ "createdAt": at, "previousRevision": from, "targetRevision": to, "status": status, "failureReason": "Why" }),
    )
}

#[test]
fn a_proposal_knows_an_old_base_and_an_inherited_comment() {
    let base = saying("old").with_comment("Last month's").unwrap();
    let proposal = |comment: &str, deployed: u32| {
        let draft = saying("new").with_comment(comment).unwrap();
        Proposal::new(4, &SavedDraft { payload: draft, version: 1 }, Some(base.clone()), Some((deployed, base.clone())))
            .unwrap()
    };
    assert_eq!([3, 4, 5].map(|deployed| proposal("", deployed).is_behind()), [false, false, true]);
    assert_eq!(
        (proposal("Last month's", 4).suggested_comment(), proposal("Mine", 4).suggested_comment()),
        ("", "Mine")
    );
}

#[test]
fn roll_back_undoes_the_latest_deploy_even_a_rollback() {
    let deploys =
        [deploy(4, 4, 6, "FAILED"), deploy(3, 5, 4, "SUCCESS"), deploy(2, 4, 5, "SUCCESS"), deploy(1, 2, 4, "SUCCESS")];
    assert_eq!(history::rollback_target(&deploys, 4), Some(5));
    assert_eq!(history::rollback_target(&deploys[2..], 5), Some(4));
    assert_eq!(history::rollback_target(&deploys, 2), None);
    assert_eq!(history::latest_deploy(&deploys, 4), Some(&deploys[1]));
    assert_eq!(history::latest_deploy(&deploys, 5), None);
    assert_eq!([5, 4].map(|revision| history::rolled_back_at(&deploys, revision)), [Some(3), None]);

    let revisions: Vec<Revision> = [5, 4, 4, 2].map(|number| wire(json!({ "agentRevision": number }))).into();
    let entries = history::entries(&revisions, &deploys);
    let rows: Vec<_> = entries.iter().map(|entry| (entry.revision, entry.previous, entry.deploys.len())).collect();
    assert_eq!(rows, [(5, Some(4), 1), (4, Some(2), 2), (2, None, 0)]);
}

#[test]
fn the_watch_counts_up_to_a_verdict() {
    let label = |before: (u64, u64), after: (u64, u64)| {
        let [before, after] = [before, after].map(|(errors, runs)| Failures { runs, errors });
        DeployVerdict::of(before, after).label()
    };
    assert_eq!(label((10, 200), (12, 12)), "Too few runs: 12 of 30");
    assert_eq!(label((0, 3), (0, 30)), "Too few runs before the deploy: 3 of 30");
    assert_eq!([label((10, 200), (30, 200)), label((25, 500), (2, 500))], ["Higher", "Lower"]);
    assert_eq!(label((10, 200), (12, 200)), "No clear change");
    assert!(label((10, 200), (40, 30)).starts_with("No verdict"));
}

#[test]
fn a_slow_clock_hides_no_run_from_the_watch() {
    let deploys = [deploy(10 * DAY, 6, 7, "SUCCESS"), deploy(8 * DAY, 4, 6, "SUCCESS")];
    let (before, after) =
        (watch::before(&deploys[0], &deploys).unwrap(), watch::since(&deploys[0], 10 * DAY - 300_000));
    assert_eq!((before.revision, before.window.from, before.window.to), (6, 8 * DAY, 10 * DAY));
    assert_eq!((after.revision, after.window.from, after.window.to), (7, 10 * DAY, 10 * DAY + HOUR));
}

#[test]
fn a_draft_undoes_only_the_later_changes_that_it_lacks() {
    let agent = |prompt: &str, model: &str| {
        parsed(json!({ "definition": { "systemPrompt": { "template": prompt }, "model": model } }))
    };
    let undone = |prompt: &str, model: &str| {
        let deployed = Some((7, agent("Greet.\nAsk first.", "large")));
        let base = agent("Greet.\nRefund.", "small");
        Proposal::new(4, &SavedDraft { payload: agent(prompt, model), version: 1 }, Some(base), deployed)
            .unwrap()
            .undoes()
    };
    assert_eq!(undone("Greet.\nAsk first.\nSign off.", "large"), Undone::Nothing);
    assert_eq!(undone("Greet.\nAsk first.", "small"), Undone::Part);
    assert_eq!(undone("Greet.\nRefund.\nAsk first.", "large"), Undone::Part);
    assert_eq!(undone("Greet.\nRefund.\nSign off.", "small"), Undone::All);
}
