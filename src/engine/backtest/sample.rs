//! Draws a backtest's turns, and reads what really happened in each. The kept ones come first.

use std::{collections::HashSet, sync::Arc};

use api::{
    client::Client,
    error::ApiError,
    ids::{Id, MessageId},
    order::InOrder,
    reliability::Origin,
    runs::Run,
    tools,
};
use model::{
    actions::usage::UsedActions,
    backtest::{KeptRun, KeptSample, RealTurnSample},
    review::item::ReviewItem,
};

use super::{
    BacktestOrder, BacktestRunner,
    candidates::{Candidates, Picked},
    kept,
};
use crate::{
    reader::read_each,
    review_item::{read_item, read_record},
};

/// A run that leads to no customer's message is replaced. Past this many runs for each wanted turn, the sample stays short.
const MOST_TRIES_A_TURN: usize = 3;
const SPARE_TRIES: usize = 20;

/// A run to read. Its record is at hand unless it comes from the kept sample.
struct Candidate {
    run: KeptRun,
    record: Option<Arc<Run>>,
}

pub(super) struct Sampler<'a> {
    runner: &'a BacktestRunner,
    /// Its reads wait out a rate limit.
    client: Client,
    order: BacktestOrder,
    deployed: Option<u32>,
    sample: KeptSample,
    picked: Picked,
    found: Vec<(KeptRun, RealTurnSample)>,
    messages: HashSet<MessageId>,
    last_failure: Option<ApiError>,
}

impl<'a> Sampler<'a> {
    pub fn new(runner: &'a BacktestRunner, order: BacktestOrder, deployed: Option<u32>) -> Self {
        let engine = &runner.engine;
        let BacktestOrder { turns, seed, .. } = order;
        let fits = |kept: &KeptSample| order.keeps_sample && kept.scope == order.scope && kept.seed == seed;
        let kept = kept::read(engine, &runner.agent).filter(fits);
        let (drawn_at, runs) = kept.map_or((engine.clock.now(), Vec::new()), |kept| (kept.drawn_at, kept.runs));
        Self {
            client: engine.reader.client(),
            sample: KeptSample { scope: order.scope.clone(), turns, seed, drawn_at, runs },
            runner,
            order,
            deployed,
            picked: Picked::default(),
            found: Vec::new(),
            messages: HashSet::new(),
            last_failure: None,
        }
    }

    pub async fn draw(mut self) -> Result<Vec<RealTurnSample>, ApiError> {
        self.runner.trials_found.set(Some(0));
        self.take_the_kept().await?;
        if self.missing() > 0 {
            self.draw_the_rest().await?;
        }
        if self.found.is_empty() {
            return self.last_failure.map_or(Ok(Vec::new()), Err);
        }
        if self.order.keeps_sample {
            kept::write(&self.runner.engine, &self.runner.agent, &self.sample);
        }
        Ok(self.found.into_iter().map(|(_, turn)| turn).collect())
    }

    fn missing(&self) -> usize {
        self.order.turns.saturating_sub(self.found.len())
    }

    async fn take_the_kept(&mut self) -> Result<(), ApiError> {
        self.sample.runs.iter().for_each(|run| self.picked.rule_out(run.id.clone()));
        let mut kept = self.sample.runs.clone().into_iter().map(|run| Candidate { run, record: None });
        while self.missing() > 0 && kept.len() > 0 {
            self.read(kept.by_ref().take(self.missing()).collect()).await?;
        }
        Ok(())
    }

    async fn draw_the_rest(&mut self) -> Result<(), ApiError> {
        let mut halves =
            Candidates::halves(&self.runner.agent, &self.order, self.deployed, &self.read_actions().await?);
        let mut tries_left = self.missing() * MOST_TRIES_A_TURN + SPARE_TRIES;
        loop {
            let batch = self.pick(&mut halves, self.missing().min(tries_left)).await?;
            if batch.is_empty() {
                return Ok(());
            }
            tries_left -= batch.len();
            self.read(batch).await?;
        }
    }

    /// The halves alternate, so that a backtest that stops early has both. Where one runs out, the other fills up.
    async fn pick(
        &mut self,
        [acting, others]: &mut [Candidates; 2],
        wanted: usize,
    ) -> Result<Vec<Candidate>, ApiError> {
        let mut batch: Vec<Candidate> = Vec::new();
        while batch.len() < wanted {
            let so_far = self.found.iter().map(|(run, _)| run).chain(batch.iter().map(|next| &next.run));
            let with_an_action = so_far.filter(|run| run.has_an_action).count();
            let mut halves = [(true, &mut *acting), (false, &mut *others)];
            if 2 * with_an_action > self.found.len() + batch.len() {
                halves.reverse();
            }
            let mut next = None;
            for (has_an_action, half) in halves {
                if let Some(record) = half.next(&self.client, &mut self.picked).await? {
                    let run = KeptRun { id: record.id.clone(), revision: record.agent_revision, has_an_action };
                    next = Some(Candidate { run, record: Some(record) });
                    break;
                }
            }
            let Some(next) = next else { break };
            batch.push(next);
        }
        Ok(batch)
    }

    /// The answers come in any order, and are taken in the batch's.
    async fn read(&mut self, batch: Vec<Candidate>) -> Result<(), ApiError> {
        let mut answers = Vec::new();
        let mut found = self.found.len();
        let take = |(place, _), item: Result<Option<ReviewItem>, ApiError>| {
            found += usize::from(matches!(&item, Ok(Some(item)) if item.turn().is_some()));
            self.runner.trials_found.set(Some(found));
            answers.push((place, item));
        };
        read_each(batch.iter().enumerate(), |(_, candidate)| self.read_item(candidate), take).await?;
        for (candidate, (_, item)) in batch.into_iter().zip(answers.in_order_of(|(place, _)| *place)) {
            match item {
                Ok(item) => self.take(candidate, item.as_ref()),
                // A kept turn stays kept, for the next backtest to try again.
                Err(error) => self.last_failure = Some(error),
            }
        }
        Ok(())
    }

    fn take(&mut self, Candidate { run, record }: Candidate, item: Option<&ReviewItem>) {
        let is_kept = record.is_none();
        let is_left_out = |item: &&ReviewItem| self.order.scope.leaves_out_hand_offs && item.run.has_handed_off();
        let turn = item.filter(|item| !is_left_out(item)).and_then(|item| RealTurnSample::of(item, self.deployed));
        let Some(turn) = turn.filter(|turn| self.messages.insert(turn.message)) else {
            return self.sample.runs.retain(|kept| kept.id != run.id);
        };
        match item.and_then(|item| item.run.record.as_ref()) {
            Some(record) if is_kept => self.picked.add(record),
            _ => self.sample.runs.push(run.clone()),
        }
        self.found.push((run, turn));
    }

    /// `None` for a run that has aged out.
    async fn read_item(&self, candidate: &Candidate) -> Result<Option<ReviewItem>, ApiError> {
        let agent = &self.runner.agent;
        let listed = candidate.record.as_deref();
        let Some(record) = read_record(&self.client, agent, &candidate.run.id, listed).await? else { return Ok(None) };
        let kinds =
            async |integrations: Vec<Id>| self.runner.tool_lists.of_integrations(&self.client, integrations).await;
        read_item(&self.client, agent, record, self.order.may_read_traces, kinds).await.map(Some)
    }

    /// Where the API does not tell, the turns are drawn with no regard to their actions.
    async fn read_actions(&self) -> Result<UsedActions, ApiError> {
        let read = tools::usage_within(&self.runner.agent, self.order.window, Origin::Production);
        let usage = match self.client.get(read).await {
            Err(error) if matches!(error.status(), Some(403..=405)) => return Ok(UsedActions::default()),
            answer => answer?,
        };
        let tools = usage.tools.iter().map(|tool| tool.tool_key.as_str());
        Ok(UsedActions::of(&usage, &self.runner.tool_lists.kinds(&self.client, tools).await))
    }
}
