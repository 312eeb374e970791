//! An agent's revisions, deploys and drafts. They start as its script says, and then follow the API's writes.

use super::Payload;
use crate::{
    problem::{Answer, Problem},
    script::{AgentScript, Regression},
};

const STOCK_DRAFT_VERSION: u64 = 3;

pub struct History {
    /// Oldest first, numbered from 1.
    pub revisions: Vec<Revision>,
    /// Oldest first.
    pub deploys: Vec<Deploy>,
    /// The last saved comes last. Every token is the same person, so all share them.
    pub drafts: Vec<Draft>,
    /// It fails to start at each deploy, and the revision goes live all the same.
    pub broken_connector: Option<String>,
}

pub struct Revision {
    pub created: i64,
    pub payload: Payload,
    pub regression: Option<&'static Regression>,
}

pub struct Deploy {
    pub at: i64,
    pub previous: u32,
    pub target: u32,
    pub failure: Option<&'static str>,
    pub failed_connector: Option<String>,
    /// The program that sent it, where that named itself.
    pub actor: Option<String>,
    pub reason: Option<&'static str>,
}

#[derive(Clone)]
pub struct Draft {
    pub base: u32,
    pub version: u64,
    pub payload: Payload,
}

impl History {
    pub fn scripted(script: &'static AgentScript, today: i64) -> Self {
        let draft = script.draft_base.map(|base| Draft {
            base,
            version: STOCK_DRAFT_VERSION,
            payload: Payload::scripted(script, "draft", ""),
        });
        let mut history =
            Self { revisions: Vec::new(), deploys: Vec::new(), drafts: Vec::from_iter(draft), broken_connector: None };
        for (number, revision) in (1..).zip(&script.revisions) {
            let payload = Payload::scripted(script, &format!("{number}"), &revision.comment);
            history.publish(script, payload, revision.created.resolve(today));
        }
        for deploy in &script.deploys {
            history.deploy(deploy.revision, deploy.at.resolve(today), deploy.failure.as_deref()).reason =
                deploy.reason.as_deref();
        }
        history
    }

    pub fn publish(&mut self, script: &'static AgentScript, payload: Payload, created: i64) -> u32 {
        let regression = script.regression.as_ref().filter(|bad| payload.prompt().says(&bad.prompt_says));
        self.revisions.push(Revision { created, payload, regression });
        self.revisions.len() as u32
    }

    pub fn deploy(&mut self, target: u32, at: i64, failure: Option<&'static str>) -> &mut Deploy {
        let failed_connector = self.broken_connector.clone();
        self.deploys.push(Deploy {
            at,
            previous: self.current(),
            target,
            failure,
            failed_connector,
            actor: None,
            reason: None,
        });
        self.deploys.last_mut().expect("one was just added")
    }

    pub fn successful_deploys(&self) -> impl DoubleEndedIterator<Item = &Deploy> {
        self.deploys.iter().filter(|deploy| deploy.failure.is_none())
    }

    pub fn deployed_at(&self, time: i64) -> u32 {
        self.successful_deploys().rfind(|deploy| deploy.at <= time).map_or(1, |last| last.target)
    }

    pub fn current(&self) -> u32 {
        self.deployed_at(i64::MAX)
    }

    /// Reads the number of an existing revision from a path.
    pub fn number(&self, text: &str) -> Answer<u32> {
        let number: u32 = text.parse().map_err(|_| Problem::invalid_field("revision", "must be a number"))?;
        let exists = (1..=self.revisions.len()).contains(&(number as usize));
        exists.then_some(number).ok_or_else(|| Problem::not_found("The revision"))
    }

    pub fn revision(&self, number: u32) -> &Revision {
        &self.revisions[number as usize - 1]
    }

    pub fn draft(&self, base: u32) -> Option<&Draft> {
        self.drafts.iter().find(|draft| draft.base == base)
    }

    /// The draft that a turn runs.
    pub fn runnable_draft(&self) -> Option<&Draft> {
        self.draft(self.current()).or(self.drafts.last())
    }

    pub fn save_draft(&mut self, base: u32, payload: Payload) -> &Draft {
        let version = self.draft(base).map_or(1, |draft| draft.version + 1);
        self.discard_draft(base);
        self.drafts.push(Draft { base, version, payload });
        &self.drafts[self.drafts.len() - 1]
    }

    pub fn discard_draft(&mut self, base: u32) {
        self.drafts.retain(|draft| draft.base != base);
    }
}
