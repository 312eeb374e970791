//! What was tested on which version of a draft, for the Publish dialog.

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion},
    ids::Id,
};
use serde::{Deserialize, Serialize};

use crate::{
    cases::Standing,
    stored::{Migration, Stored},
};

/// The oldest records go first. They are of versions that nobody can publish any more.
const MOST_RECORDS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub version: DraftVersion,
    /// The content that was tested. `None` where it is not known, so that it may be another draft's of that version.
    pub digest: Option<Digest>,
    /// Names what was tested. A later record of the same thing and draft replaces the earlier.
    pub key: String,
    pub summary: String,
    /// `None` where it had neither checks nor marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub standing: Option<Standing>,
    pub link: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestLog(Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Entry {
    workspace: Id,
    agent: Id,
    test: Test,
}

impl Entry {
    fn is_of(&self, workspace: &Id, agent: &Id) -> bool {
        self.workspace == *workspace && self.agent == *agent
    }
}

impl Stored for TestLog {
    const KEY: &'static str = "retake.draft-tests";
    /// Version 2 adds the optional digest, and version 3 the optional standing.
    const MIGRATIONS: &'static [Migration] = &[Some, Some];
}

impl TestLog {
    pub fn record(&mut self, workspace: &Id, agent: &Id, test: Test) {
        let is_same = |old: &Test| old.version == test.version && old.digest == test.digest && old.key == test.key;
        self.0.retain(|old| !(old.is_of(workspace, agent) && is_same(&old.test)));
        self.0.push(Entry { workspace: workspace.clone(), agent: agent.clone(), test });
        if self.0.len() > MOST_RECORDS {
            self.0.remove(0);
        }
    }

    pub fn of(&self, workspace: &Id, agent: &Id, draft: DraftIdentity) -> Vec<Test> {
        let tests = self.0.iter().filter(|entry| entry.is_of(workspace, agent)).map(|entry| &entry.test);
        let on_version = tests.filter(|test| test.version == draft.version);
        on_version.filter(|test| test.digest.is_none_or(|digest| digest == draft.digest)).cloned().collect()
    }
}
