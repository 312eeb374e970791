//! What the runs page's URL asks for, and the pages that answer it.

use api::{
    ids::Id,
    paging::Pager,
    reliability::{SeriesQuery, Window},
    runs::{self, Run, RunFilter, RunStatus},
    wire::Millis,
};

use crate::{
    reliability::{
        series::{Refusal, Slot},
        view,
    },
    route::Params,
    search::{runs::Searched, search_words},
};

/// An id is a UUID, with or without its dashes.
const SHORTEST_ID: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct RunsView {
    pub filter: RunFilter,
    /// Set for a search, whose window can be shorter than the filter's.
    pub searched: Option<Searched>,
    words: Option<String>,
    pub failed_first: bool,
    pub only_with_customer: bool,
}

impl RunsView {
    pub fn parse(query: &Params, now: Millis) -> Result<Self, String> {
        let (from, to) = match ranged_window(query, now)? {
            Some(window) => (Some(window.from), Some(window.to)),
            None => (query.instant("from")?, query.instant("to")?),
        };
        if from.zip(to).is_some_and(|(from, to)| from >= to) {
            return Err(Refusal::Backwards.to_string());
        }
        let filter = RunFilter {
            status: query.parsed("status", "a run's status, such as FAILED", RunStatus::parse)?,
            revision: query.revision()?,
            origin: query.origin()?,
            from,
            to,
            min_duration_ms: query.parsed("slow", "a number of milliseconds", |text| text.parse().ok())?,
        };
        Ok(Self {
            filter,
            searched: query.get("q").map(|_| Searched::within(from, to, now)),
            words: query.get("q").map(search_words),
            failed_first: query.is("first", "failed") && filter.status.is_none(),
            only_with_customer: query.is("customer", "true"),
        })
    }

    /// The API sorts by time only, so "failed first" reads the failures and then all runs.
    pub fn pagers(&self, agent: &Id) -> Vec<Pager<Run>> {
        let failed = self.failed_first.then_some(RunFilter { status: Some(RunStatus::Failed), ..self.filter });
        let pager = |filter: RunFilter| match (&self.words, self.searched) {
            (Some(words), Some(Searched { window, .. })) => {
                runs::search(agent, RunFilter { from: Some(window.from), to: Some(window.to), ..filter }, words)
            }
            _ => runs::list(agent, filter),
        };
        failed.into_iter().chain([self.filter]).map(pager).collect()
    }

    /// The words, if they have the shape of a run's id. The API's search does not look at ids.
    pub fn run_id(&self) -> Option<Id> {
        let words = self.words.as_deref()?;
        let is_an_id = words.len() >= SHORTEST_ID && words.chars().all(|sign| sign.is_ascii_hexdigit() || sign == '-');
        is_an_id.then(|| words.to_ascii_lowercase().as_str().into())
    }

    /// The filters that are on, in the toolbar's words.
    pub fn narrowed_by(&self) -> Vec<&'static str> {
        let RunFilter { status, revision, from, to, min_duration_ms, .. } = self.filter;
        let filters = [
            ("window", from.or(to).is_some()),
            ("revision", revision.is_some()),
            ("status", status.is_some()),
            ("duration", min_duration_ms.is_some()),
            ("customer", self.only_with_customer),
        ];
        filters.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name).collect()
    }

    pub fn shows(&self, run: &Run) -> bool {
        !self.only_with_customer || run.customers().next().is_some()
    }
}

/// Unlike a chart, the list has no default range: without one, either end may be open.
fn ranged_window(query: &Params, now: Millis) -> Result<Option<Window>, String> {
    query.get("range").map(|_| view::window(query, now)).transpose()
}

/// Sets or clears `from` or `to`. A range turns into dates first, so that its other end stays.
pub fn with_end(query: Params, key: &str, at: Option<Millis>, now: Millis) -> Params {
    let dated = match ranged_window(&query, now) {
        Ok(Some(window)) => view::with_window(query, window),
        _ => query.without("range"),
    };
    dated.without("summarized").with(key, at.map(|at| at.to_string()).unwrap_or_default())
}

/// The runs behind a bucket, of the chart's revision and origin.
pub fn bucket_query(chart: SeriesQuery, slot: &Slot, span: Window) -> Params {
    let query = view::with_window(Params::default(), span)
        .with("revision", chart.revision.map_or("*".into(), |number| number.to_string()))
        .with("origin", chart.origin.wire());
    let query = if slot.failures.errors > 0 { query.with("first", "failed") } else { query };
    if slot.summarized { query.with("summarized", true) } else { query }
}
