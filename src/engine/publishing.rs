//! Reads what Publish would make, and carries out its click.

use api::{client::Client, error::ApiError, ids::Id, payload::Payload, revisions};
use model::authoring::{
    Activity,
    history::stays_rolled_back,
    proposal::Proposal,
    publish::{LatestRevisions, PublishOutcome, Publishing},
};

use crate::{
    drafts::finding::find,
    revisions::{read_deployed, read_latest},
    shipping::Shipper,
    storage::Storage,
    test_records,
};

/// What publishing the draft that is meant would make. `None` without one.
pub async fn read_proposal(client: &Client, tab: &Storage, agent: &Id) -> Result<Option<Proposal>, ApiError> {
    let search = find(client, tab, agent).await?;
    let Some((base, draft)) = search.base.zip(search.saved) else { return Ok(None) };
    let began_as = match base {
        0 => None,
        _ => Some(client.get(revisions::get(agent, base)).await?),
    };
    let deployed = match search.mark.deployed {
        Some(number) if number == base => began_as.clone().map(|payload| (number, payload)),
        Some(number) => Some((number, client.get(revisions::get(agent, number)).await?)),
        None => None,
    };
    let proposal = Proposal::new(base, &draft, began_as, deployed).ok_or(ApiError::TooDeep)?;
    Ok(Some(Proposal { base_was_rolled_back: stays_rolled_back(&search.deploys, base), ..proposal }))
}

pub type Publisher = Shipper<Publishing>;

impl Publisher {
    /// Sends one request at most, and none while other work is under way.
    pub async fn publish(&self, proposal: &Proposal, comment: &str) {
        let Some(payload) = proposal.payload.with_comment(comment.trim()) else { return };
        if !self.begin(Activity::Sending) {
            return;
        }
        self.change(|state| state.outcome = None);
        if let Err(error) = self.check_and_send(&payload, proposal.deployed_revision()).await {
            self.change(|state| state.outcome = Some(PublishOutcome::Failed(error)));
        }
        if let Some(PublishOutcome::Published(revision)) = self.state.read().outcome {
            test_records::change(&self.store.engine, &self.agent, |records| {
                records.note_published(proposal.draft.digest, revision)
            });
        }
        self.change(|state| state.activity = None);
    }

    /// Looks for the publishes whose answer was lost. It only reads.
    pub async fn look_again(&self) {
        if self.state.read().lost.is_empty() || !self.begin(Activity::Looking) {
            return;
        }
        self.settle().await;
        self.change(|state| state.activity = None);
    }

    /// Forgets the outcomes that are known. An unknown one stays.
    pub fn acknowledge(&self) {
        self.change(|state| {
            state.outcome = None;
            state.lost.iter_mut().for_each(|sent| sent.is_dismissed |= sent.revision().is_some());
        });
    }

    /// Also takes the unknown outcomes off the page. They still guard the next click.
    pub fn dismiss(&self) {
        self.acknowledge();
        self.change(|state| state.lost.iter_mut().for_each(|sent| sent.is_dismissed = true));
    }

    /// An error is that of a read before the request.
    async fn check_and_send(&self, payload: &Payload, shown_as_deployed: Option<u32>) -> Result<(), ApiError> {
        let engine = &self.store.engine;
        if read_deployed(engine.client(), &self.agent).await? != shown_as_deployed {
            self.change(|state| state.outcome = Some(PublishOutcome::Overtaken));
            return Ok(());
        }
        let latest = self.read_latest_revisions().await?;
        if !self.change(|state| state.clear_to_send(payload, &latest, engine.clock.now())) {
            return Ok(());
        }
        let answer = engine.writer.send(revisions::publish(&self.agent, payload)).await;
        self.change(|state| state.answered(answer.map(|published| published.revision)));
        if self.state.read().outcome == Some(PublishOutcome::Unknown) {
            self.settle().await;
        }
        Ok(())
    }

    async fn settle(&self) {
        let latest = self.read_latest_revisions().await.ok();
        self.change(|state| state.settle(latest.as_ref(), self.store.engine.clock.now()));
    }

    async fn read_latest_revisions(&self) -> Result<LatestRevisions, ApiError> {
        let client = self.store.engine.client();
        let numbers = read_latest(client, &self.agent).await?;
        let looks_above = self.state.read().looks_above();
        let mut payloads = Vec::new();
        for number in numbers.iter().copied().filter(|number| looks_above.is_some_and(|above| *number > above)) {
            payloads.push((number, client.get(revisions::get(&self.agent, number)).await?));
        }
        Ok(LatestRevisions { newest: numbers.into_iter().max().unwrap_or(0), payloads })
    }
}
