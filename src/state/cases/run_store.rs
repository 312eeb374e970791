//! A run of cases in sessionStorage. Each case's result has its own key, so a save costs the same in a run of any size.

use std::collections::HashMap;

use api::ids::Id;
use model::{
    cases::{CaseResult, Run, RunState, storage_key},
    stored::{self, Stored},
};
use platform::storage::Area;

use super::kept::remove_all;

/// The tab's storage holds about 5 MB, and the forks need theirs to find held writes again.
const MOST_BYTES: usize = 2_000_000;
/// Past this, results are stored without their replies.
const MOST_BYTES_WITH_REPLIES: usize = 1_000_000;

pub(super) struct RunStore {
    workspace: Id,
    agent: Id,
    saved_state: RunState,
    sizes: HashMap<String, usize>,
    total: usize,
}

impl RunStore {
    pub fn open(workspace: Id, agent: Id) -> (Self, Run) {
        fn read<T: Stored>(key: &str) -> Option<T> {
            stored::decode(&Area::Tab.get(key)?).ok()
        }
        let size = |key: String| (Area::Tab.get(&key).map_or(0, |text| text.len()), key);
        let keys = Area::Tab.keys(&storage_key::<CaseResult>(&[&workspace, &agent]));
        let state: Option<RunState> = read(&storage_key::<RunState>(&[&workspace, &agent]));
        let results = keys.iter().filter_map(|key| read(key)).collect();
        let run = state.clone().map(|state| Run::restored(state, results)).unwrap_or_default();
        // The limit is for all agents together.
        let sizes: HashMap<_, _> = Area::Tab
            .keys(&storage_key::<CaseResult>(&[]))
            .into_iter()
            .map(size)
            .map(|(size, key)| (key, size))
            .collect();
        let total = sizes.values().sum();
        (Self { workspace, agent, saved_state: state.unwrap_or_default(), sizes, total }, run)
    }

    /// Says whether it is stored.
    pub fn save_state(&mut self, state: &RunState) -> bool {
        if *state == self.saved_state {
            return true;
        }
        self.saved_state = state.clone();
        let key = storage_key::<RunState>(&[&self.workspace, &self.agent]);
        let is_saved = stored::encode(state).is_some_and(|text| Area::Tab.set(&key, &text));
        // The older state would claim the new results for its own versions.
        if !is_saved {
            Area::Tab.remove(&key);
        }
        is_saved
    }

    /// Says whether it is stored.
    pub fn save_result(&mut self, result: &CaseResult) -> bool {
        let key = storage_key::<CaseResult>(&[&self.workspace, &self.agent, &result.case.id]);
        self.total -= self.sizes.remove(&key).unwrap_or(0);
        let within =
            |limit: usize, result: &CaseResult| stored::encode(result).filter(|text| self.total + text.len() <= limit);
        let text = within(MOST_BYTES_WITH_REPLIES, result).or_else(|| within(MOST_BYTES, &result.without_replies()));
        let Some(text) = text.filter(|text| Area::Tab.set(&key, text)) else {
            Area::Tab.remove(&key);
            return false;
        };
        self.total += text.len();
        self.sizes.insert(key, text.len());
        true
    }

    pub fn forget_results(&mut self) {
        let own = storage_key::<CaseResult>(&[&self.workspace, &self.agent]);
        remove_all::<CaseResult>(Area::Tab, &[&self.workspace, &self.agent]);
        self.sizes.retain(|key, _| !key.starts_with(&own));
        self.total = self.sizes.values().sum();
    }
}
