//! Whether the data shows that a cause began with a revision.

use api::{agents::Deploy, runs::Run};

use super::{causes::Cause, reading::Reading};
use crate::reliability::{
    deploys::{DeployKind, kind},
    series::Series,
    statistics::FEWEST_RUNS_FOR_A_VERDICT,
};

const MOST_LIKELY_BY_CHANCE: f64 = 0.05;

/// The whole list of a window, over all revisions, with what is known about it.
#[derive(Clone, Copy)]
pub struct NoveltyEvidence<'a> {
    pub runs: &'a [Run],
    pub readings: &'a [Option<Reading>],
    pub series: &'a Series,
    pub deploys: &'a [Deploy],
}

/// The revision that `cause` is new in. That takes enough earlier runs, every one known to be free of it.
pub fn new_in(cause: &Cause, evidence: NoveltyEvidence) -> Option<u32> {
    let (first_seen, last_seen) = cause.seen?;
    let revision = *cause.revisions.first()?;
    let deploys = evidence.deploys.iter();
    let deploys = deploys.filter(|deploy| deploy.target_revision == revision && kind(deploy) == DeployKind::Deploy);
    let deployed_at = deploys.map(|deploy| deploy.created_at).min()?;
    let began_in_it = |place: &usize| {
        let run = evidence.runs.get(*place);
        run.is_some_and(|run| run.start_time == Some(first_seen) && run.agent_revision == Some(revision))
    };
    if cause.is_gap() || first_seen < deployed_at || !cause.runs.iter().any(began_in_it) {
        return None;
    }

    let is_earlier = |run: &Run| run.start_time < Some(deployed_at) || run.agent_revision < Some(revision);
    let mut earlier = evidence.runs.iter().zip(evidence.readings).filter(|(run, _)| is_earlier(run));
    if !earlier.all(|(_, reading)| matches!(reading, Some(Reading::Errors(_)))) {
        return None;
    }

    // Ending at the cause's last run would make any cluster look unlikely, so the revision's whole time counts.
    let later = evidence.deploys.iter().filter(|deploy| deploy.created_at > last_seen);
    let replaced_at = later.filter(|deploy| kind(deploy) != DeployKind::Failed).map(|deploy| deploy.created_at).min();
    // The runs of a summarized bucket cannot be listed, so nothing is known of their errors.
    let mut before = 0;
    let mut since = 0;
    for slot in evidence.series.slots.iter().filter(|slot| !slot.summarized) {
        if slot.span.to <= deployed_at {
            before += slot.failures.runs;
        } else if replaced_at.is_none_or(|end| slot.span.from < end) {
            since += slot.failures.runs;
        }
    }
    // A customer who tries again meets the same error again, which is no new evidence.
    let runs = cause.runs.iter().filter_map(|place| evidence.runs.get(*place));
    let hits = cause.customers + runs.filter(|run| run.customers().next().is_none()).count();
    // This is how likely an old cause is to have hit only the later runs.
    let by_chance = (since as f64 / (before + since) as f64).powi(hits.min(cause.runs.len()) as i32);
    (before >= FEWEST_RUNS_FOR_A_VERDICT && since > 0 && by_chance < MOST_LIKELY_BY_CHANCE).then_some(revision)
}
