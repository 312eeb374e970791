//! The team's cases file, which `casesUrl` names, against the cases in this browser.

use std::collections::HashMap;

use api::ids::Id;

use super::{Case, file};
use crate::format::counted;

/// The agent's cases in what the host served. `None` where it has no file for this agent.
///
/// `is_shared` says that every agent is sent to the same address, so that the file may well be another's.
pub fn read(served: Option<&[u8]>, agent: &Id, is_shared: bool) -> Result<Option<Vec<Case>>, String> {
    // Many hosts answer a missing file with index.html.
    let Some(bytes) = served.filter(|bytes| !bytes.trim_ascii_start().starts_with(b"<")) else { return Ok(None) };
    match file::read(bytes, agent) {
        Err(_) if is_shared && file::agent_of(bytes).is_some_and(|named| named != agent.as_str()) => Ok(None),
        read => read.map(Some),
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TeamDifference {
    pub only_in_the_file: usize,
    pub differing: usize,
    pub only_here: usize,
}

impl TeamDifference {
    pub fn between<'a>(saved: impl IntoIterator<Item = &'a Case>, team: &[Case]) -> Self {
        let mut saved: HashMap<_, _> = saved.into_iter().map(|case| (&case.id, case)).collect();
        let mut difference = Self::default();
        for case in team {
            match saved.remove(&case.id) {
                None => difference.only_in_the_file += 1,
                Some(own) => difference.differing += usize::from(own != case),
            }
        }
        Self { only_here: saved.len(), ..difference }
    }

    pub fn is_worth_an_import(self) -> bool {
        self.only_in_the_file + self.differing > 0
    }

    /// `None` where the two are the same.
    pub fn sentence(self) -> Option<String> {
        let verb = |cases: usize, one: &'static str, several: &'static str| if cases == 1 { one } else { several };
        let Self { only_in_the_file, differing, only_here } = self;
        let sentences = [
            (
                only_in_the_file,
                format!("The team's file has {} that this browser lacks.", counted(only_in_the_file, "case")),
            ),
            (
                differing,
                format!(
                    "{} here {} from the team's file.",
                    counted(differing, "case"),
                    verb(differing, "differs", "differ")
                ),
            ),
            (
                only_here,
                format!(
                    "{} here {} not in the team's file. Export cases to share {}.",
                    counted(only_here, "case"),
                    verb(only_here, "is", "are"),
                    verb(only_here, "it", "them")
                ),
            ),
        ];
        let sentences: Vec<String> =
            sentences.into_iter().filter(|(cases, _)| *cases > 0).map(|(_, text)| text).collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
