//! What is known about one list of failed runs. The panels of the page take it from context.

use std::sync::Arc;

use api::{agents::Deploy, paging::Extent, runs::Run};
use leptos::prelude::*;
use model::{
    failures::{
        causes::{Cause, Coverage, disagreement, group},
        customers::Affected,
        novelty::{NoveltyEvidence, new_in},
        view::{FailuresView, Kind},
    },
    reliability::{series::Series, statistics::Totals},
};
use state::{
    agent::use_agent,
    queries::{self, failures::FailedRuns},
    query::{QueryResult, use_query},
    traces::TraceReader,
};

#[derive(Clone, Copy)]
pub struct Report {
    list: StoredValue<Arc<FailedRuns>>,
    pub view: FailuresView,
    pub reader: TraceReader,
    pub causes: Memo<Vec<Cause>>,
    pub coverage: Memo<Coverage>,
    pub affected: StoredValue<Affected>,
    /// The chart's own counts for the window. The page works without them, and without the deploys.
    pub series: QueryResult<Series>,
    pub deploys: QueryResult<Vec<Deploy>>,
}

pub fn use_report() -> Report {
    expect_context()
}

impl Report {
    pub fn new(failed: Arc<FailedRuns>) -> Self {
        let agent = use_agent();
        let view = failed.view;
        let reader = TraceReader::new(agent.id(), failed.clone());
        let affected = StoredValue::new(Affected::of(&failed.runs));
        let list = StoredValue::new(failed);
        Self {
            list,
            view,
            reader,
            causes: Memo::new(move |_| group(&list.read_value().runs, &reader.readings.read(), view.window)),
            coverage: Memo::new(move |_| Coverage::of(&reader.readings.read(), list.read_value().extent)),
            affected,
            series: use_query(move || Some(queries::failures::series(&agent.id(), view.series()))),
            deploys: use_query(move || Some(queries::agents::deploys(&agent.id()))),
        }
    }

    pub fn list(self) -> Arc<FailedRuns> {
        self.list.get_value()
    }

    pub fn listed(self) -> usize {
        self.list().runs.len()
    }

    pub fn run(self, place: usize) -> Option<Run> {
        self.list().runs.get(place).cloned()
    }

    /// A list that is not whole, or is of one revision, cannot show that earlier runs lack a cause. Nor can tool errors,
    /// since no count says how many earlier runs called the tool.
    pub fn new_in(self, cause: &Cause) -> Option<u32> {
        let list = self.list();
        let series = self.series.data()?;
        let deploys = self.deploys.data()?;
        if list.extent != Extent::Whole || self.view.revision.is_some() || self.view.kind == Kind::Tools {
            return None;
        }
        let readings = self.reader.readings.read();
        new_in(cause, NoveltyEvidence { runs: &list.runs, readings: &readings, series: &series, deploys: &deploys })
    }

    /// Why the list may not be all there is.
    pub fn caveat(self) -> Option<String> {
        let list = self.list();
        if let Some(shortfall) = list.shortfall() {
            return Some(shortfall);
        }
        let series = self.series.data().filter(|_| self.view.kind == Kind::Runs)?;
        let has_aged_out = series.slots.iter().any(|slot| slot.summarized && slot.failures.errors > 0);
        disagreement(list.runs.len(), Totals::of(&series.slots).failures.errors, has_aged_out)
    }
}
