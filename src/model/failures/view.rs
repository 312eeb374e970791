//! What the failures page's URL asks for, and the links that lead to it.

use api::{
    ids::Id,
    paging::Pager,
    reliability::{Origin, SeriesQuery, Window},
    runs::{self, Run, RunFilter, RunStatus},
    wire::Millis,
};

use crate::{
    calendar::{DAY, WEEK},
    reliability::view,
    route::Params,
    runs::list::RunsView,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Runs that failed.
    Runs,
    /// Tool steps that failed inside runs that completed.
    Tools,
}

impl Kind {
    fn parse(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "runs" => Some(Self::Runs),
            "tools" => Some(Self::Tools),
            _ => None,
        }
    }

    /// `109 failed runs`, `1 run with a tool error`
    pub fn counted(self, runs: usize) -> String {
        match self {
            Self::Runs => crate::format::counted(runs, "failed run"),
            Self::Tools => format!("{} with a tool error", crate::format::counted(runs, "run")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FailuresView {
    pub kind: Kind,
    pub window: Window,
    /// `None` stands for all revisions.
    pub revision: Option<u32>,
    pub origin: Origin,
}

impl FailuresView {
    pub fn parse(query: &Params, now: Millis) -> Result<Self, String> {
        let window = view::forward_window(query, now)?;
        let kind = query.parsed("kind", "runs or tools", Kind::parse)?.unwrap_or(Kind::Runs);
        Ok(Self { kind, window, revision: query.revision()?, origin: query.origin()? })
    }

    /// The failed runs behind a chart, or behind a part of it.
    pub fn behind(chart: SeriesQuery, window: Window) -> Self {
        Self { kind: Kind::Runs, window, revision: chart.revision, origin: chart.origin }
    }

    /// `None` for a list that has an open end, or is not about failures.
    pub fn of_runs(list: &RunsView) -> Option<Self> {
        let RunFilter { status, revision, origin, from, to, .. } = list.filter;
        let window = Window { from: from?, to: to? };
        (list.failed_first || status == Some(RunStatus::Failed)).then_some(Self {
            kind: Kind::Runs,
            window,
            revision,
            origin,
        })
    }

    /// Three more days on each side, as far as the present. `None` for a window that is long already.
    pub fn widened(self, now: Millis) -> Option<Self> {
        let window =
            Window { from: self.window.from - 3 * DAY, to: (self.window.to + 3 * DAY).min(now).max(self.window.to) };
        (self.window.length() < WEEK).then_some(Self { window, ..self })
    }

    /// A query with dates, which shows the same runs tomorrow.
    pub fn pinned(self) -> Params {
        let mut query = view::with_window(Params::default(), self.window);
        if let Some(revision) = self.revision {
            query = query.with("revision", revision);
        }
        if self.origin != Origin::Production {
            query = query.with("origin", self.origin.wire());
        }
        if self.kind == Kind::Tools { query.with("kind", "tools") } else { query }
    }

    pub fn pager(self, agent: &Id) -> Pager<Run> {
        let filter = |status: RunStatus| RunFilter {
            status: Some(status),
            ..RunFilter::within(self.window, self.revision, self.origin)
        };
        match self.kind {
            Kind::Runs => runs::list(agent, filter(RunStatus::Failed)),
            Kind::Tools => runs::with_tool_errors(agent, filter(RunStatus::Completed), &[]),
        }
    }

    /// The series that counts the same runs.
    pub fn series(self) -> SeriesQuery {
        view::counting_series(self.window, self.revision, self.origin)
    }
}
