//! An agent's revisions and deploys as one list, and the deploys that they suggest.

use api::{
    agents::{Deploy, DeployStatus, Revision},
    wire::Millis,
};
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub revision: u32,
    pub comment: Option<String>,
    pub published_at: Option<Millis>,
    /// The one published before it, which it is compared with.
    pub previous: Option<u32>,
    /// Newest first.
    pub deploys: Vec<Deploy>,
}

/// Newest first.
pub fn entries(revisions: &[Revision], deploys: &[Deploy]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for revision in revisions.iter().sorted_by_key(|revision| revision.agent_revision) {
        let previous = entries.last().map(|entry| entry.revision);
        if previous == Some(revision.agent_revision) {
            continue;
        }
        let its_deploys = deploys.iter().filter(|deploy| deploy.target_revision == revision.agent_revision);
        entries.push(Entry {
            revision: revision.agent_revision,
            comment: revision.comment.clone(),
            published_at: revision.created_at,
            previous,
            deploys: its_deploys.sorted_by_key(|deploy| std::cmp::Reverse(deploy.created_at)).cloned().collect(),
        });
    }
    entries.reverse();
    entries
}

fn successes(deploys: &[Deploy]) -> impl Iterator<Item = &Deploy> {
    deploys.iter().filter(|deploy| deploy.status == DeployStatus::Success)
}

/// The deploy that gave customers the revision that they have now.
pub fn latest_deploy(deploys: &[Deploy], deployed: u32) -> Option<&Deploy> {
    let changes = successes(deploys).filter(|deploy| deploy.previous_revision != Some(deploy.target_revision));
    changes.max_by_key(|deploy| deploy.created_at).filter(|deploy| deploy.target_revision == deployed)
}

/// The older revision that `deployed` last took over from. After a rollback that is never the one just taken back.
pub fn rollback_target(deploys: &[Deploy], deployed: u32) -> Option<u32> {
    let is_older =
        |deploy: &&Deploy| deploy.previous_revision.is_some_and(|previous| (1..deployed).contains(&previous));
    let arrivals = successes(deploys).filter(|deploy| deploy.target_revision == deployed).filter(is_older);
    arrivals.max_by_key(|deploy| deploy.created_at)?.previous_revision
}

/// When customers were last taken off `revision` by a rollback.
pub fn rolled_back_at(deploys: &[Deploy], revision: u32) -> Option<Millis> {
    let from_it = successes(deploys).filter(|deploy| deploy.previous_revision == Some(revision));
    from_it.filter(|deploy| deploy.target_revision < revision).map(|deploy| deploy.created_at).max()
}
