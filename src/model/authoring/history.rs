//! An agent's revisions and deploys as one list, and the deploys that they suggest.

use api::{
    agents::{Deploy, DeployStatus, Revision},
    excerpt::excerpt,
    order::InOrder,
    wire::Millis,
};

#[derive(Clone, Debug, PartialEq)]
pub struct HistoryEntry {
    pub revision: u32,
    pub comment: Option<String>,
    pub published_at: Option<Millis>,
    /// The one published before it, which it is compared with.
    pub previous: Option<u32>,
    /// Newest first.
    pub deploys: Vec<Deploy>,
}

/// Newest first.
pub fn entries(revisions: &[Revision], deploys: &[Deploy]) -> Vec<HistoryEntry> {
    let mut entries: Vec<HistoryEntry> = Vec::new();
    for revision in revisions.in_order_of(|revision| revision.agent_revision) {
        let previous = entries.last().map(|entry| entry.revision);
        if previous == Some(revision.agent_revision) {
            continue;
        }
        let its_deploys = deploys.iter().filter(|deploy| deploy.target_revision == revision.agent_revision);
        entries.push(HistoryEntry {
            revision: revision.agent_revision,
            comment: revision.comment.clone(),
            published_at: revision.created_at,
            previous,
            deploys: its_deploys.cloned().in_order_of(|deploy| std::cmp::Reverse(deploy.created_at)),
        });
    }
    entries.reverse();
    entries
}

/// `By ada@shop.example, with retake.` It is `None` where the API names neither.
pub fn who_deployed(deploy: &Deploy) -> Option<String> {
    let is_an_id = |user: &str| user.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let user = deploy
        .created_by
        .as_deref()
        .map(|user| format!("{}{}", if is_an_id(user) { "user " } else { "" }, excerpt(user)));
    Some(match (user, deploy.actor.as_deref().map(excerpt)) {
        (Some(user), Some(program)) => format!("By {user}, with {program}."),
        (Some(user), None) => format!("By {user}."),
        (None, program) => format!("With {}.", program?),
    })
}

pub(super) fn successes(deploys: &[Deploy]) -> impl Iterator<Item = &Deploy> {
    deploys.iter().filter(|deploy| deploy.status == DeployStatus::Success)
}

/// The deploy that gave customers the revision that they have now.
pub fn latest_deploy(deploys: &[Deploy], deployed: u32) -> Option<&Deploy> {
    // A deploy with a connector that failed may be recorded as failed, and have gone live all the same.
    let went_live = |deploy: &&Deploy| {
        deploy.status == DeployStatus::Success
            || (deploy.target_revision == deployed && !deploy.failed_connectors().is_empty())
    };
    let changes = deploys.iter().filter(|deploy| deploy.previous_revision != Some(deploy.target_revision));
    changes.filter(went_live).max_by_key(|deploy| deploy.created_at).filter(|deploy| deploy.target_revision == deployed)
}

/// Rolling back undoes the latest deploy, even if that was a rollback itself.
pub fn rollback_target(deploys: &[Deploy], deployed: u32) -> Option<u32> {
    latest_deploy(deploys, deployed)?.previous_revision.filter(|previous| *previous > 0)
}

/// When customers were last taken off `revision` by a rollback.
pub fn rolled_back_at(deploys: &[Deploy], revision: u32) -> Option<Millis> {
    let from_it = successes(deploys).filter(|deploy| deploy.previous_revision == Some(revision));
    from_it.filter(|deploy| deploy.target_revision < revision).map(|deploy| deploy.created_at).max()
}

/// Whether `revision` was rolled back, and has not been deployed since.
pub fn stays_rolled_back(deploys: &[Deploy], revision: u32) -> bool {
    let arrivals = successes(deploys).filter(|deploy| deploy.target_revision == revision);
    rolled_back_at(deploys, revision) > arrivals.map(|deploy| deploy.created_at).max()
}
