//! Publishing, deploying, rolling back and watching.

use api::{
    agents::{Deploy, Revision},
    drafts::DraftVersion,
    error::ApiError,
};
use model::{
    authoring::{
        deploy::{self, Deploying, Live, Plan},
        history,
        publish::{self, Proposal, Publishing, Undone},
        watch::{self, Watch},
    },
    calendar::{DAY, HOUR},
    reliability::statistics::Failures,
};
use serde_json::json;

use super::{parsed, saying};
use crate::samples::{status, wire};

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
        Proposal::new(DraftVersion { base: 4, version: 1 }, &draft, base.clone(), Some((deployed, base.clone())))
            .unwrap()
    };
    assert_eq!([3, 4, 5].map(|deployed| proposal("", deployed).is_behind()), [false, false, true]);
    assert_eq!(
        (proposal("Last month's", 4).suggested_comment(), proposal("Mine", 4).suggested_comment()),
        ("", "Mine")
    );
}

#[test]
fn a_lost_publish_is_found_only_as_a_new_revision_with_its_comment_and_prompt() {
    let revision = |prompt: &str, comment: &str| saying(prompt).with_comment(comment).unwrap();
    let sent = publish::Sent { payload: revision("new", "Fix"), newest_before: 6 };
    assert!(sent.became(8, &revision("new", "Fix")));
    assert!(!sent.became(6, &revision("new", "Fix")));
    assert!(!sent.became(7, &revision("a colleague's", "Fix")));
    assert!(!sent.became(7, &revision("new", "Another model")));

    let after = |found| Publishing::after_a_lost_answer(sent.clone(), ApiError::Network, found);
    assert_eq!(after(Ok(Some(8))), Publishing::Done(8));
    assert_eq!([after(Ok(None)).can_send(), after(Err(status(500))).can_send()], [true, false]);
}

const PLAN: Plan = Plan { from: Some(6), to: 7 };

#[test]
fn a_deploy_leaves_only_if_the_revision_that_the_dialog_named_is_still_deployed() {
    let live = |revision| Ok(Live { revision: Some(revision), deploys: None });
    assert_eq!(Deploying::objection(PLAN, &live(6)), None);
    assert_eq!(Deploying::objection(PLAN, &live(8)), Some(Deploying::Overtaken(Some(8))));
    assert_eq!(Deploying::objection(PLAN, &Err(status(500))), Some(Deploying::Refused(status(500))));
}

#[test]
fn a_deploys_outcome_is_what_the_api_shows_afterwards() {
    let outcome = |answer: Result<(), ApiError>, live: Option<(u32, Vec<Deploy>)>| {
        let live = live.map(|(revision, deploys)| Live { revision: Some(revision), deploys: Some(deploys) });
        Deploying::outcome(deploy::Sent { plan: PLAN, latest_before: Some(100), answer }, live)
    };
    let is_unknown = |outcome: Deploying| matches!(outcome, Deploying::Unknown { .. });
    assert_eq!(outcome(Err(ApiError::Network), Some((7, vec![]))), Deploying::Done);
    assert_eq!(outcome(Ok(()), None), Deploying::Done);
    assert_eq!(outcome(Err(status(403)), None), Deploying::Refused(status(403)));
    assert_eq!(outcome(Ok(()), Some((6, vec![deploy(101, 6, 7, "FAILED")]))), Deploying::Failed(Some("Why".into())));
    assert!(is_unknown(outcome(Err(status(500)), Some((6, vec![deploy(100, 6, 7, "FAILED")])))));
    assert!(is_unknown(outcome(Err(ApiError::Timeout), None)));
    assert!(is_unknown(outcome(Ok(()), Some((6, vec![])))));
}

#[test]
fn a_rollback_never_suggests_the_revision_that_was_just_taken_back() {
    let deploys =
        [deploy(4, 4, 6, "FAILED"), deploy(3, 5, 4, "SUCCESS"), deploy(2, 4, 5, "SUCCESS"), deploy(1, 2, 4, "SUCCESS")];
    assert_eq!(history::rollback_target(&deploys, 4), Some(2));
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
        Watch::of(before, after).label()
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
        Proposal::new(DraftVersion { base: 4, version: 1 }, &agent(prompt, model), base, deployed).unwrap().undoes()
    };
    assert_eq!(undone("Greet.\nAsk first.\nSign off.", "large"), Undone::Nothing);
    assert_eq!(undone("Greet.\nAsk first.", "small"), Undone::Part);
    assert_eq!(undone("Greet.\nRefund.\nAsk first.", "large"), Undone::Part);
    assert_eq!(undone("Greet.\nRefund.\nSign off.", "small"), Undone::All);
}
