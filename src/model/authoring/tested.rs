//! What was tested on which version of a draft, for the Publish dialog.

use api::{drafts::DraftVersion, ids::Id};
use serde::{Deserialize, Serialize};

use crate::stored::Stored;

/// The oldest records go first. They are of versions that nobody can publish any more.
const MOST_RECORDS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    pub version: DraftVersion,
    /// Names what was tested. A later record of the same thing and version replaces the earlier.
    pub key: String,
    pub summary: String,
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
}

impl TestLog {
    pub fn record(&mut self, workspace: &Id, agent: &Id, test: Test) {
        self.0.retain(|old| {
            !(old.is_of(workspace, agent) && old.test.version == test.version && old.test.key == test.key)
        });
        self.0.push(Entry { workspace: workspace.clone(), agent: agent.clone(), test });
        if self.0.len() > MOST_RECORDS {
            self.0.remove(0);
        }
    }

    pub fn of(&self, workspace: &Id, agent: &Id, version: DraftVersion) -> Vec<Test> {
        let entries = self.0.iter().filter(|entry| entry.is_of(workspace, agent) && entry.test.version == version);
        entries.map(|entry| entry.test.clone()).collect()
    }

    /// The next draft on `base` counts its versions from the start, and must not inherit these tests.
    pub fn forget_draft(&mut self, workspace: &Id, agent: &Id, base: u32) {
        self.0.retain(|entry| !(entry.is_of(workspace, agent) && entry.test.version.base == base));
    }
}
