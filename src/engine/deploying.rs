//! Carries out a click on Deploy or Roll back. Nothing else in Retake deploys.

use api::{agents, client::Client, error::ApiError, ids::Id, revisions};
use model::authoring::{
    Activity,
    deploy::{DeployOutcome, DeployPlan, Deploying, Live},
};

use crate::{revisions::read_deployed, shipping::Shipper};

pub type Deployer = Shipper<Deploying>;

impl Deployer {
    /// Sends one request at most, and none while other work is under way.
    pub async fn deploy(&self, plan: DeployPlan) {
        if plan.changes_nothing() || !self.begin(Activity::Sending) {
            return;
        }
        self.change(|state| state.reports.clear());
        let engine = &self.store.engine;
        let client = engine.client();
        // What is deployed is read last, so that it is as fresh as it can be when the request leaves.
        let is_missing = is_missing(client, &self.agent, plan.to).await;
        let before = read_live(client, &self.agent).await;
        match before {
            _ if is_missing => self.change(|state| state.report(plan, DeployOutcome::NoSuchRevision)),
            Err(error) => self.change(|state| state.report(plan, DeployOutcome::Refused(error))),
            Ok(live) => {
                if self.change(|state| state.clear_to_send(plan, &live, engine.clock.now())) {
                    self.send(plan).await;
                }
            }
        }
        self.change(|state| state.activity = None);
    }

    /// Looks for the deploys whose outcome is not known. It only reads.
    pub async fn look_again(&self) {
        if self.state.read().lost.is_empty() || !self.begin(Activity::Looking) {
            return;
        }
        let live = read_live(self.store.engine.client(), &self.agent).await.ok();
        self.change(|state| {
            state.settle(live.as_ref(), self.store.engine.clock.now());
            state.activity = None;
        });
    }

    /// Forgets the outcomes that are known. An unknown one stays.
    pub fn acknowledge(&self) {
        self.change(|state| state.reports.clear());
    }

    /// Forgets the deploys that went well, which need no notice.
    pub fn acknowledge_successes(&self) {
        self.change(|state| state.reports.retain(|report| !report.is_all_well()));
    }

    /// Also takes the unknown outcomes off the page. They still guard the next click.
    pub fn dismiss(&self) {
        self.acknowledge();
        self.change(|state| state.lost.iter_mut().for_each(|sent| sent.is_dismissed = true));
    }

    async fn send(&self, plan: DeployPlan) {
        let engine = &self.store.engine;
        let answer = engine.writer.send(revisions::deploy(&self.agent, plan.to)).await;
        let answer = answer.map(|report| report.map(|report| report.failed()).unwrap_or_default());
        let after = read_live(engine.client(), &self.agent).await.ok();
        self.change(|state| state.answered(answer, after.as_ref(), engine.clock.now()));
    }
}

/// The list is read before the revision, so a deploy that it shows has had its effect on the revision that is read.
/// The list only explains an outcome, so a rollback does not depend on it.
pub async fn read_live(client: &Client, agent: &Id) -> Result<Live, ApiError> {
    let deploys = client.get(agents::deploys(agent)).await.ok();
    Ok(Live { revision: read_deployed(client, agent).await?, deploys })
}

/// A revision that merely cannot be read does not stand in the way of a rollback.
async fn is_missing(client: &Client, agent: &Id, revision: u32) -> bool {
    revision == 0 || client.get(revisions::get(agent, revision)).await.is_err_and(|error| error.status() == Some(404))
}
