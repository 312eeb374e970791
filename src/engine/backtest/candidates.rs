//! The runs that a sample is picked from: one seeded draw for each action, and one for the turns with none.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
};

use api::{client::Client, error::ApiError, ids::Id, reliability::Window, runs::Run, tools::HAND_OFF};
use model::actions::{kinds::ToolKind, usage::UsedActions};

use super::BacktestOrder;
use crate::lists::draw::{Population, TurnDraw};

/// How many runs are looked through for one of a customer whom the sample does not have yet.
const LOOK_AHEAD: usize = 20;
/// A draw whose steps keep finding nothing is given up, or it would read a long list to its end.
const MOST_EMPTY_STEPS: usize = 3;

/// The customers' turns of a window. `None` where the API tells no total.
pub async fn count_turns(
    client: &Client,
    agent: &Id,
    window: Window,
    revision: Option<u32>,
) -> Result<Option<u64>, ApiError> {
    let all = Population { agent: agent.clone(), window, revision, with_tools: Vec::new(), without_tools: Vec::new() };
    all.length(client).await
}

/// The runs that were picked, and how many each customer has among them.
#[derive(Default)]
pub(super) struct Picked {
    runs: HashSet<Id>,
    by_customer: HashMap<Id, usize>,
}

impl Picked {
    pub fn add(&mut self, run: &Run) {
        self.runs.insert(run.id.clone());
        run.customers().for_each(|customer| *self.by_customer.entry(customer.clone()).or_default() += 1);
    }

    pub fn rule_out(&mut self, run: Id) {
        self.runs.insert(run);
    }

    fn turns_of_its_customer(&self, run: &Run) -> usize {
        run.customers().filter_map(|customer| self.by_customer.get(customer)).sum()
    }
}

/// One half of a sample. Its draws take turns, and those of the deployed revision are used up first.
pub(super) struct Candidates {
    by_revision: VecDeque<VecDeque<Source>>,
}

impl Candidates {
    /// The half with an action, and the half without.
    pub fn halves(agent: &Id, order: &BacktestOrder, deployed: Option<u32>, actions: &UsedActions) -> [Self; 2] {
        // Where no tool is known to write, as for a token that cannot list them, any may be an action.
        let knows_writes = actions.of_kind(ToolKind::Write).next().is_some();
        let acting = actions.0.iter().filter(|action| action.kind.is_action() || !knows_writes);
        let acting = acting.filter(|action| action.kind != ToolKind::HandOff || !order.scope.leaves_out_hand_offs);
        let acting: Vec<String> = acting.map(|action| action.key.clone()).collect();
        let left_out = Vec::from_iter(order.scope.leaves_out_hand_offs.then(|| HAND_OFF.to_owned()));
        let half = |draws: Vec<(Vec<String>, Vec<String>)>| {
            let source = |revision: Option<u32>, (with_tools, without_tools)| {
                let population =
                    Population { agent: agent.clone(), window: order.window, revision, with_tools, without_tools };
                Source { population, seed: order.seed, draw: None, spare: Vec::new(), empty_steps: 0 }
            };
            let of_revision = |revision| draws.iter().cloned().map(|draw| source(revision, draw)).collect();
            Self { by_revision: deployed.into_iter().map(Some).chain([None]).map(of_revision).collect() }
        };
        [
            half(acting.iter().map(|tool| (vec![tool.clone()], left_out.clone())).collect()),
            half(vec![(Vec::new(), [acting, left_out].concat())]),
        ]
    }

    /// `None` once it has no more.
    pub async fn next(&mut self, client: &Client, picked: &mut Picked) -> Result<Option<Arc<Run>>, ApiError> {
        while let Some(sources) = self.by_revision.front_mut() {
            let Some(mut source) = sources.pop_front() else {
                self.by_revision.pop_front();
                continue;
            };
            if let Some(run) = source.next(client, picked).await? {
                sources.push_back(source);
                picked.add(&run);
                return Ok(Some(run));
            }
        }
        Ok(None)
    }
}

struct Source {
    population: Population,
    seed: u64,
    /// Nothing is read before it is this source's turn.
    draw: Option<TurnDraw>,
    /// Drawn, and not picked yet.
    spare: Vec<Arc<Run>>,
    empty_steps: usize,
}

impl Source {
    /// Its first run among those whose customer has the fewest turns in the sample.
    async fn next(&mut self, client: &Client, picked: &Picked) -> Result<Option<Arc<Run>>, ApiError> {
        loop {
            self.spare.retain(|run| !picked.runs.contains(&run.id));
            let ranks = self.spare.iter().map(|run| picked.turns_of_its_customer(run)).zip(0..);
            let best = ranks.min();
            let is_good_enough = best.is_some_and(|(turns, _)| turns == 0) || self.spare.len() >= LOOK_AHEAD;
            if is_good_enough || !self.has_more() {
                return Ok(best.map(|(_, place)| self.spare.remove(place)));
            }
            self.draw_more(client).await?;
        }
    }

    fn has_more(&self) -> bool {
        self.empty_steps < MOST_EMPTY_STEPS && self.draw.as_ref().is_none_or(TurnDraw::has_more)
    }

    async fn draw_more(&mut self, client: &Client) -> Result<(), ApiError> {
        let draw = match self.draw.take() {
            Some(draw) => draw,
            None => TurnDraw::prepare(client, self.population.clone(), self.seed).await?,
        };
        let draw = self.draw.insert(draw.with_more(client, 1).await?);
        self.empty_steps = if draw.drawn.is_empty() { self.empty_steps + 1 } else { 0 };
        self.spare.append(&mut draw.drawn);
        Ok(())
    }
}
