//! All the failed runs of a window, up to a limit.

use std::collections::HashSet;

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    paging::{Extent, MOST_PAGES, STALLED},
    runs::Run,
    wire::Millis,
};
use model::{
    failures::{sample::MOST_RUNS, view::FailuresView},
    format::count,
};

pub struct FailedRuns {
    pub view: FailuresView,
    /// Newest first.
    pub runs: Vec<Run>,
    pub extent: Extent,
    pub read_at: Millis,
    total: Option<u64>,
}

impl FailedRuns {
    /// `on_progress` hears how many runs are listed so far.
    pub async fn read(
        client: Client,
        agent: Id,
        view: FailuresView,
        read_at: Millis,
        on_progress: impl Fn(usize),
    ) -> Result<Self, ApiError> {
        let mut pager = view.pager(&agent);
        let mut seen = HashSet::new();
        let mut runs = Vec::new();
        for _ in 0..MOST_PAGES {
            on_progress(runs.len());
            runs.extend(client.next_page(&mut pager).await?.into_iter().filter(|run| seen.insert(run.id.clone())));
            if !pager.has_more() || runs.len() >= MOST_RUNS {
                break;
            }
        }
        let extent = if runs.len() > MOST_RUNS { Extent::Cut } else { pager.extent() };
        runs.truncate(MOST_RUNS);
        Ok(Self { view, runs, extent, read_at, total: pager.total })
    }

    /// `None` for a whole list.
    pub fn shortfall(&self) -> Option<String> {
        let total = self.total.map(|total| format!(" of {}", count(total))).unwrap_or_default();
        let counted = format!("Only the latest {}{total} runs are counted", count(self.runs.len() as u64));
        let limit = count(MOST_RUNS as u64);
        match self.extent {
            Extent::Whole => None,
            Extent::Cut => Some(format!("{counted}: a list stops at {limit}. Pick a shorter window for the rest.")),
            Extent::Stalled => Some(format!("{counted}. {STALLED}")),
        }
    }
}
