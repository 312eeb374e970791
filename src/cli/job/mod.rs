//! What `test` and `backtest` share: the checks before the first attempt, playing a run, and the clean-up after it.

mod candidate;
mod ending;

use std::cell::OnceCell;

use api::{agents::Health, clock::within, ids::Id, sandbox};
pub use candidate::Tried;
pub use ending::{JobEnding, drain};
use engine::{
    Engine,
    cases::{Preflight, RunOrder, RunRequest, TrialRunner},
    drafts::temporary::{TemporaryDraft, remove_abandoned_drafts},
    forks::ForkDriver,
    role::{AdminRole, read_admin_role},
};
use model::{
    cases::{CostLimit, cost::RunPrice},
    format::dollars,
};

use crate::{
    arguments::RunLimits,
    exit::CannotStart,
    lookups::{read_agent, sign_in},
    native::{self, Http},
    output::Output,
    progress::{Headway, ProgressDisplay},
    settings::ApiSettings,
    signals::StopSignal,
};

const PROGRESS_PERIOD_MS: u32 = 100;

pub struct Job<'a> {
    pub engine: Engine,
    pub signal: StopSignal,
    output: &'a Output,
    settings: &'a ApiSettings,
    limits: &'a RunLimits,
    forks: ForkDriver,
    temporary_draft: OnceCell<TemporaryDraft>,
}

impl<'a> Job<'a> {
    /// It sends nothing. Whatever happens afterwards, it has to be ended with [`Self::end`].
    pub fn new(settings: &'a ApiSettings, limits: &'a RunLimits, output: &'a Output) -> Result<Self, CannotStart> {
        let engine = native::engine(settings.connection(Http::new()?));
        Ok(Self {
            signal: StopSignal::listen()?,
            forks: ForkDriver::start(engine.clone()),
            engine,
            output,
            settings,
            limits,
            temporary_draft: OnceCell::new(),
        })
    }

    /// Signs in, and cleans up after any job that was killed on this machine.
    pub async fn begin(&self) -> Result<Health, CannotStart> {
        let health = sign_in(&self.engine.reader.client()).await?;
        needs(&health, sandbox::SCOPE)?;
        self.forks.adopt_abandoned_sandboxes().await;
        for (note, removed) in remove_abandoned_drafts(&self.engine).await {
            let draft = format!("temporary draft of {} that an earlier job had left", note.agent);
            match removed {
                Ok(()) => self.output.status(&format!("Removed the {draft}.")),
                Err(error) => self.output.warning(&format!("Could not remove the {draft}. {}", error.cause())),
            }
        }
        Ok(health)
    }

    /// Asked before anything is saved or played. It gives the deployed revision.
    pub async fn check(&self, agent: &Id) -> Result<u32, CannotStart> {
        let client = &self.engine.reader.client();
        let deployed = read_agent(client, agent).await?.deployed_revision();
        let deployed = deployed.ok_or_else(|| nothing_deployed(agent))?;
        if !self.limits.allow_pending && read_admin_role(client, agent).await == AdminRole::SeemsMissing {
            return Err(lacks_the_role(agent));
        }
        Ok(deployed)
    }

    /// Resolves when the run has finished or halted. `spent` is what the job's earlier runs have cost.
    pub async fn play<O: RunOrder>(
        &self,
        runner: &TrialRunner<O>,
        order: O,
        price: Option<RunPrice>,
        spent: f64,
        headway: impl Fn() -> Headway,
    ) -> Result<(), CannotStart> {
        let cap = self.limits.max_cost.map(|cap| cap - spent);
        let limit = CostLimit { cap, likely_price: price.map(|price| price.dollars) };
        runner.request(RunRequest::Start(order, limit), self.forks.clone());
        let mut progress = ProgressDisplay::new(self.output);
        loop {
            while within(&*self.engine.clock, PROGRESS_PERIOD_MS, runner.until_idle()).await.is_none() {
                let mut headway = headway();
                if let Some(cost) = runner.run.read().state().spending.so_far() {
                    headway.text += &format!(", about {} so far", dollars(spent + cost));
                }
                headway.text += if runner.is_paused.get() { ", waiting for a rate limit" } else { "" };
                progress.show(headway);
            }
            match runner.preflight.get() {
                Preflight::LacksAdminRole if self.limits.allow_pending => runner.go_ahead(),
                preflight => return why_it_did_not_start(preflight, &runner.agent).map_or(Ok(()), Err),
            }
        }
    }
}

fn why_it_did_not_start(preflight: Preflight, agent: &Id) -> Option<CannotStart> {
    Some(match preflight {
        Preflight::Idle | Preflight::Reading => return None,
        Preflight::Failed(error) => CannotStart::after(&format!("The run on {agent} could not start"), &error),
        Preflight::LacksAdminRole => lacks_the_role(agent),
        Preflight::FoundDraft | Preflight::NoDraft => {
            format!("The draft of {agent} has just changed. Try again.").into()
        }
        Preflight::NothingToPlay => {
            format!("{agent} has no customer's turn that can be replayed in this window. Try a longer --range.").into()
        }
    })
}

fn needs(health: &Health, scope: &str) -> Result<(), CannotStart> {
    if health.allows(scope) {
        return Ok(());
    }
    Err(format!("The token lacks the {scope} scope. Use one of the developer preset.").into())
}

fn nothing_deployed(agent: &Id) -> CannotStart {
    format!("No revision of {agent} is deployed, so there is nothing to test or to compare with.").into()
}

fn lacks_the_role(agent: &Id) -> CannotStart {
    CannotStart(format!(
        "The token seems to lack the Admin role on {agent}. Without it, a write that the agent asks for cannot be \
         rejected, and stays in the approval queue. Give the token's owner that role, or pass --allow-pending to run \
         all the same."
    ))
}
