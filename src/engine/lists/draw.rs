//! Customers' turns of a window, drawn in a seeded, random order. `model::sampling` has the method.

use std::{collections::HashSet, sync::Arc};

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    order::InOrder,
    paging::{Extent, Pager},
    reliability::{Origin, Window, timeseries},
    runs::{self, Run, RunFilter, RunStatus},
};
use model::{
    reliability::{series::Series, view::counting_series},
    runs::locate::may_answer_a_turn,
    sampling::Slicing,
};

/// Bounds one step where few turns are of the wanted kind.
const MOST_READINGS_AT_ONCE: usize = 6;
/// Bounds a slice that holds far more runs than was expected, as where the API tells no totals.
const MOST_PAGES_OF_A_SLICE: usize = 10;

/// Completed production runs that a customer's message started.
#[derive(Clone, Debug)]
pub struct Population {
    pub agent: Id,
    pub window: Window,
    pub revision: Option<u32>,
    /// A turn has called one of these, unless that is empty.
    pub with_tools: Vec<String>,
    /// It has called none of these.
    pub without_tools: Vec<String>,
}

#[derive(Clone)]
pub struct TurnDraw {
    population: Population,
    slicing: Arc<Slicing>,
    readings: usize,
    pub drawn: Vec<Arc<Run>>,
    /// Whether a slice was too long to be read whole, so that its older turns cannot be drawn.
    pub is_cut: bool,
}

impl Population {
    fn list(&self, window: Window, tools: &[String]) -> Pager<Run> {
        let filter = RunFilter::within(window, self.revision, Origin::Production);
        runs::turns_calling(&self.agent, RunFilter { status: Some(RunStatus::Completed), ..filter }, tools)
    }

    /// `None` where the API tells no total. It does not heed `without_tools`.
    pub(crate) async fn length(&self, client: &Client) -> Result<Option<u64>, ApiError> {
        Ok(client.get(self.list(self.window, &self.with_tools).count()).await?.list_length())
    }

    async fn slicing(&self, client: &Client, seed: u64) -> Result<Slicing, ApiError> {
        let length = self.length(client).await?;
        if length.is_some_and(|length| !Slicing::is_needed(length)) {
            return Ok(Slicing::whole(self.window, seed));
        }
        let asked = counting_series(self.window, self.revision, Origin::Production);
        let series = Series::fill(&client.get(timeseries(&self.agent, asked)).await?, asked.interval, self.window.to)?;
        let length = length.unwrap_or_else(|| series.slots.iter().map(|slot| slot.failures.runs).sum());
        let unwanted = match self.without_tools.as_slice() {
            [] => None,
            tools => client.get(self.list(self.window, tools).count()).await?.list_length(),
        };
        Ok(Slicing::of(self.window, length, length.saturating_sub(unwanted.unwrap_or(0)), &series, seed))
    }
}

impl TurnDraw {
    /// Nothing is drawn yet.
    pub async fn prepare(client: &Client, population: Population, seed: u64) -> Result<Self, ApiError> {
        let slicing = Arc::new(population.slicing(client, seed).await?);
        Ok(Self { population, slicing, readings: 0, drawn: Vec::new(), is_cut: false })
    }

    pub fn has_more(&self) -> bool {
        self.slicing.slice(self.readings).is_some()
    }

    /// Draws about `wanted` further turns. It can be fewer, or none, although there are more.
    pub async fn with_more(mut self, client: &Client, wanted: usize) -> Result<Self, ApiError> {
        let mut batch = Vec::new();
        for _ in 0..MOST_READINGS_AT_ONCE {
            let Some(slice) = self.slicing.slice(self.readings).filter(|_| batch.len() < wanted) else { break };
            batch.append(&mut self.read_slice(client, slice).await?);
            self.readings += 1;
        }
        self.drawn.extend(batch.in_order_of(|run| self.slicing.rank(&run.id)).into_iter().map(Arc::new));
        Ok(self)
    }

    async fn read_slice(&mut self, client: &Client, slice: Window) -> Result<Vec<Run>, ApiError> {
        let mut runs = self.read_list(client, slice, &self.population.with_tools.clone()).await?;
        runs.retain(|run| self.slicing.keeps(self.readings, &run.id) && may_answer_a_turn(run));
        let mut left_out = HashSet::new();
        if !runs.is_empty() && !self.population.without_tools.is_empty() {
            let unwanted = self.read_list(client, slice, &self.population.without_tools.clone()).await?;
            left_out.extend(unwanted.into_iter().map(|run| run.id));
        }
        // Inserting also drops a run that a shifted page listed twice.
        runs.retain(|run| left_out.insert(run.id.clone()));
        Ok(runs)
    }

    async fn read_list(&mut self, client: &Client, slice: Window, tools: &[String]) -> Result<Vec<Run>, ApiError> {
        let mut pager = self.population.list(slice, tools);
        let mut runs = Vec::new();
        for _ in 0..MOST_PAGES_OF_A_SLICE {
            runs.append(&mut client.next_page(&mut pager).await?);
        }
        self.is_cut |= pager.extent() != Extent::Whole;
        Ok(runs)
    }
}
