//! One agent's revisions, deploys and drafts, as awkward as the contract allows: a draft that is begun anew counts its
//! versions from 1, a save without `If-Match` overwrites, and a turn runs a draft whatever has become of it.

use std::collections::VecDeque;

use api::{call::Method, error::ApiError, transport::JSON};
use serde_json::{Value, json};

use crate::rig::http::{Answered, Asked, ok, reply, status};

/// What becomes of a write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Answered,
    /// It takes effect and is answered, both after this many milliseconds.
    Slow(u32),
    /// It takes effect, and gets this status. With 0 the connection breaks.
    Lost(u16),
    /// It gets a 504, and takes effect this many milliseconds later.
    Late(u32),
    /// It has no effect, and gets this status. With 0 the connection breaks.
    Dropped(u16),
}

pub fn failure(code: u16) -> Answered {
    if code == 0 { Err(ApiError::Network) } else { status(code) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredDraft {
    pub base: u32,
    pub version: u64,
    pub payload: Value,
}

/// How a deploy goes while a connector fails.
#[derive(Clone, Copy, PartialEq)]
pub enum BrokenConnector {
    GoesLive,
    GoesLiveAndIsRecordedAsFailed,
    StopsTheDeploy,
}

#[derive(Default)]
pub struct Server {
    /// Numbered from 1.
    pub revisions: Vec<Value>,
    pub deployed: u32,
    /// Newest first.
    pub deploys: Vec<Value>,
    /// The last saved comes last.
    pub drafts: Vec<StoredDraft>,
    /// Every state that a draft has been in.
    pub all_saves: Vec<StoredDraft>,
    pub broken_connector: Option<BrokenConnector>,
    /// Those of the next writes. Any further one is answered.
    pub fates: VecDeque<Fate>,
    pub reads_fail: bool,
}

pub fn agent_saying(prompt: &str) -> Value {
    json!({ "definition": { "model": "small", "systemPrompt": { "template": prompt } } })
}

pub fn prompt_of(payload: &Value) -> &str {
    payload["definition"]["systemPrompt"]["template"].as_str().unwrap()
}

impl Server {
    /// Revisions 1 to 6, each deployed in its turn, and no draft.
    pub fn new() -> Self {
        let mut server = Self { revisions: vec![agent_saying("revision 1")], deployed: 1, ..Self::default() };
        for number in 2..=6 {
            server.publish(agent_saying(&format!("revision {number}")));
            server.deploy(number);
        }
        server
    }

    pub fn draft(&self, base: u32) -> Option<&StoredDraft> {
        self.drafts.iter().find(|draft| draft.base == base)
    }

    pub fn save(&mut self, base: u32, payload: Value) -> u64 {
        let version = self.draft(base).map_or(1, |draft| draft.version + 1);
        self.discard(base);
        let draft = StoredDraft { base, version, payload };
        self.all_saves.push(draft.clone());
        self.drafts.push(draft);
        version
    }

    pub fn discard(&mut self, base: u32) {
        self.drafts.retain(|draft| draft.base != base);
    }

    pub fn publish(&mut self, payload: Value) -> u32 {
        self.revisions.push(payload);
        self.revisions.len() as u32
    }

    /// Gives the answer to the request.
    pub fn deploy(&mut self, target: u32) -> Value {
        let connector = if self.broken_connector.is_some() { "FAILED" } else { "ACTIVATED" };
        let connectors = json!([{ "integrationId": "chat", "status": connector }]);
        let is_a_success = matches!(self.broken_connector, None | Some(BrokenConnector::GoesLive));
        let row = json!({
            "previousRevision": self.deployed,
            "targetRevision": target,
            "status": if is_a_success { "SUCCESS" } else { "FAILED" },
            "createdAt": self.deploys.len(),
            "connectorActivations": connectors,
        });
        self.deploys.insert(0, row);
        if self.broken_connector != Some(BrokenConnector::StopsTheDeploy) {
            self.deployed = target;
        }
        json!({ "revision": target, "connectorActivations": connectors })
    }

    pub fn read(&self, asked: &Asked) -> Answered {
        if self.reads_fail {
            return status(500);
        }
        match asked.segments().as_slice() {
            ["agents", id] => ok(&json!({ "id": id, "currentRevision": self.deployed })),
            ["agents", _, "drafts"] => ok(&self.drafts.iter().map(|it| json!({ "baseRevision": it.base })).collect()),
            ["agents", _, "revisions"] => {
                let numbers = (1..=self.revisions.len()).rev().map(|number| json!({ "agentRevision": number }));
                ok(&json!({ "items": numbers.collect::<Value>() }))
            }
            ["agents", _, "revisions", "deploys"] => ok(&self.deploys.clone().into()),
            ["agents", _, "revisions", number] => {
                let index = number.parse::<usize>().unwrap().checked_sub(1);
                index.and_then(|index| self.revisions.get(index)).map_or(status(404), ok)
            }
            ["agents", _, "revisions", base, "draft"] => match self.draft(base.parse().unwrap()) {
                Some(draft) => ok(&json!({ "version": draft.version, "headData": draft.payload })),
                None => status(204),
            },
            ["fruxon", "sessions", _, "draft"] => ok(&match self.draft(self.deployed).or(self.drafts.last()) {
                Some(draft) => json!({ "hasDraft": true, "baseRevision": draft.base, "version": draft.version }),
                None => json!({ "hasDraft": false }),
            }),
            _ => panic!("no such read: {}", asked.path),
        }
    }

    pub fn write(&mut self, asked: &Asked) -> Answered {
        match (asked.method, &asked.segments()[3..]) {
            (Method::Post, []) => ok(&json!({ "revision": self.publish(asked.json()) })),
            (Method::Post, [action]) => ok(&self.deploy(action.strip_suffix(":deploy").unwrap().parse().unwrap())),
            (Method::Put, [base, "draft"]) => {
                let base = base.parse().unwrap();
                let version = self.draft(base).map(|draft| draft.version.to_string());
                if asked.header("If-Match").is_some_and(|expected| Some(expected) != version.as_deref()) {
                    return status(409);
                }
                ok(&json!({ "version": self.save(base, asked.json()) }))
            }
            (Method::Delete, [base, "draft"]) => {
                self.discard(base.parse().unwrap());
                Ok(reply(204, JSON, ""))
            }
            _ => panic!("no such write: {}", asked.path),
        }
    }
}
