//! Making a revision from a draft. The API has no idempotency key, so a lost answer is settled by reading.

use api::{error::ApiError, payload::Payload, wire::Millis};
use serde::{Deserialize, Serialize};

use super::{
    Activity, LONGEST_DELAY, Shipping,
    by_agent::ByAgent,
    changes::{SettingChange, are_alike, other_changes},
};
use crate::stored::Stored;

/// A publish that has left, and whose answer has not come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentPublish {
    payload: Payload,
    /// The highest revision just before it.
    newest_before: u32,
    sent_at: Millis,
    pub error: ApiError,
    pub sighting: Sighting,
    /// The page no longer shows it. It still guards the next click.
    pub is_dismissed: bool,
}

impl Stored for ByAgent<Vec<SentPublish>> {
    const KEY: &'static str = "retake.lost-publishes";
}

/// What the last look for a lost publish found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sighting {
    Unread,
    NotListed,
    Became(u32),
}

impl SentPublish {
    pub fn comment(&self) -> &str {
        self.payload.comment()
    }

    pub fn revision(&self) -> Option<u32> {
        match self.sighting {
            Sighting::Became(revision) => Some(revision),
            Sighting::Unread | Sighting::NotListed => None,
        }
    }

    /// The server may fill in defaults, so a revision can have keys that were not sent. It may also rewrite numbers.
    fn became(&self, number: u32, revision: &Payload) -> bool {
        let is_a_default = |change: &SettingChange| change.old.is_none() && !change.path.ends_with(']');
        number > self.newest_before
            && revision.comment().trim() == self.payload.comment().trim()
            && revision.prompt() == self.payload.prompt()
            && other_changes(&self.payload, revision)
                .iter()
                .all(|change| is_a_default(change) || change.as_one_double().is_some())
    }

    fn is_for(&self, payload: &Payload) -> bool {
        self.payload == *payload || (self.payload.comment() == payload.comment() && are_alike(&self.payload, payload))
    }
}

/// How the latest click went.
#[derive(Clone, Debug, PartialEq)]
pub enum PublishOutcome {
    /// Nothing was sent: someone deployed another revision, so the dialog's diff was out of date.
    Overtaken,
    /// Nothing was sent: an earlier click turned out to have published the same draft, with another comment.
    HeldBack,
    /// Nothing was sent, or the API turned it down.
    Failed(ApiError),
    /// Its answer was lost. It is the last of [`Publishing::lost`].
    Unknown,
    /// A publish has not become a revision, long after its answer was lost.
    NeverArrived,
    /// This revision holds what the click sent, with its comment.
    Published(u32),
}

/// The newest revisions, as one look found them.
pub struct LatestRevisions {
    pub newest: u32,
    /// Those above [`Publishing::looks_above`].
    pub payloads: Vec<(u32, Payload)>,
}

/// How one agent's publishing stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Publishing {
    pub activity: Option<Activity>,
    pub outcome: Option<PublishOutcome>,
    /// The publishes whose answer was lost. One that is found stays for a while, so that no click repeats it.
    pub lost: Vec<SentPublish>,
    on_its_way: Option<SentPublish>,
}

impl Shipping for Publishing {
    type Sent = SentPublish;

    fn restored(stored: Vec<SentPublish>) -> Self {
        let mut publishing = Self::default();
        stored.into_iter().for_each(|sent| publishing.lose(sent));
        publishing
    }

    fn to_store(&self) -> Vec<SentPublish> {
        self.lost.iter().chain(&self.on_its_way).cloned().collect()
    }

    fn activity(&mut self) -> &mut Option<Activity> {
        &mut self.activity
    }
}

impl Publishing {
    /// A revision above this one may be a lost publish. `None` where none is looked for.
    pub fn looks_above(&self) -> Option<u32> {
        self.lost.iter().filter(|sent| sent.revision().is_none()).map(|sent| sent.newest_before).min()
    }

    /// Says whether the request may leave, given the look just before it.
    pub fn clear_to_send(&mut self, payload: &Payload, latest: &LatestRevisions, now: Millis) -> bool {
        let found_alike = |publishing: &Self| {
            publishing.lost.iter().filter(|sent| sent.revision().is_some() && are_alike(&sent.payload, payload)).count()
        };
        let found_before = found_alike(self);
        self.sight(Some(latest));
        if let Some(revision) = self.lost.iter().find(|sent| sent.is_for(payload)).and_then(SentPublish::revision) {
            self.published(payload, revision);
            return false;
        }
        if found_alike(self) > found_before {
            self.outcome = Some(PublishOutcome::HeldBack);
            return false;
        }
        self.on_its_way = Some(SentPublish {
            payload: payload.clone(),
            newest_before: latest.newest,
            sent_at: now,
            error: ApiError::Interrupted,
            sighting: Sighting::Unread,
            is_dismissed: false,
        });
        true
    }

    pub fn answered(&mut self, answer: Result<u32, ApiError>) {
        let Some(sent) = self.on_its_way.take() else { return };
        match answer {
            Ok(revision) => self.published(&sent.payload, revision),
            Err(error) if error.may_have_taken_effect() => {
                self.lose(SentPublish { error, ..sent });
                self.outcome = Some(PublishOutcome::Unknown);
            }
            Err(error) => self.outcome = Some(PublishOutcome::Failed(error)),
        }
    }

    /// Takes in a look at the revisions. `None` is a look that failed.
    pub fn settle(&mut self, latest: Option<&LatestRevisions>, now: Millis) {
        self.sight(latest);
        if self.outcome == Some(PublishOutcome::Unknown)
            && let Some(sent) = self.lost.last().cloned()
            && let Some(revision) = sent.revision()
        {
            self.published(&sent.payload, revision);
        }
        let is_old = |sent: &SentPublish| now.saturating_sub(sent.sent_at) >= LONGEST_DELAY;
        let never_arrived = |sent: &SentPublish| is_old(sent) && sent.sighting == Sighting::NotListed;
        let is_news = match self.outcome {
            None => self.lost.iter().any(|sent| never_arrived(sent) && !sent.is_dismissed),
            Some(PublishOutcome::Unknown) => self.lost.last().is_some_and(never_arrived),
            Some(_) => false,
        };
        if is_news {
            self.outcome = Some(PublishOutcome::NeverArrived);
        }
        let is_over = |sent: &SentPublish| is_old(sent) && sent.revision().is_some() && sent.is_dismissed;
        self.lost.retain(|sent| !never_arrived(sent) && !is_over(sent));
    }

    fn sight(&mut self, latest: Option<&LatestRevisions>) {
        for sent in self.lost.iter_mut().filter(|sent| sent.revision().is_none()) {
            let Some(latest) = latest else {
                sent.sighting = Sighting::Unread;
                continue;
            };
            let found = latest.payloads.iter().find(|(number, revision)| sent.became(*number, revision));
            sent.sighting = found.map_or(Sighting::NotListed, |(number, _)| Sighting::Became(*number));
            sent.is_dismissed &= found.is_none();
        }
    }

    fn published(&mut self, payload: &Payload, revision: u32) {
        self.lost.retain(|sent| !sent.is_for(payload));
        self.outcome = Some(PublishOutcome::Published(revision));
    }

    fn lose(&mut self, sent: SentPublish) {
        self.lost.retain(|earlier| !earlier.is_for(&sent.payload));
        self.lost.push(sent);
    }
}
