//! A run in the tab's storage. Each trial's result has its own key, so a save costs the same in a run of any size.

use std::{collections::HashMap, marker::PhantomData};

use crate::storage::Storage;
use api::ids::Id;
use model::{
    cases::{RunState, Trial, TrialRun},
    stored::{self, key_below, storage_key},
};

/// For cases, and as much again for backtests. The tab's storage holds about 5 MB, and the forks need theirs to find held
/// writes again.
const MOST_BYTES: usize = 2_000_000;
/// Past this, results are stored shrunk.
const MOST_BYTES_WITH_REPLIES: usize = 1_000_000;

pub(super) struct RunStore<T> {
    tab: Storage,
    workspace: Id,
    agent: Id,
    saved_state: RunState,
    sizes: HashMap<String, usize>,
    total: usize,
    trials: PhantomData<T>,
}

impl<T: Trial> RunStore<T> {
    pub fn open(tab: Storage, workspace: Id, agent: Id) -> (Self, TrialRun<T>) {
        let state: Option<RunState> = tab.read_at(&key_below(T::RUN_KEY, &[&workspace, &agent]));
        let keys = tab.keys(&storage_key::<T>(&[&workspace, &agent]));
        let results = keys.iter().filter_map(|key| tab.read_at(key)).collect();
        let run = state.clone().map(|state| TrialRun::restored(state, results)).unwrap_or_default();
        // The limit is for all agents together.
        let size_of = |key: &str| tab.get(key).map_or(0, |text| text.len());
        let keys = tab.keys(&storage_key::<T>(&[]));
        let sizes: HashMap<String, usize> = keys.iter().map(|key| (key.clone(), size_of(key))).collect();
        let total = sizes.values().sum();
        (Self { tab, workspace, agent, saved_state: state.unwrap_or_default(), sizes, total, trials: PhantomData }, run)
    }

    /// Says whether it is stored.
    pub fn save_state(&mut self, state: &RunState) -> bool {
        if *state == self.saved_state {
            return true;
        }
        self.saved_state = state.clone();
        let key = key_below(T::RUN_KEY, &[&self.workspace, &self.agent]);
        let is_saved = self.tab.write_at(&key, state);
        // The older state would claim the new results for its own versions.
        if !is_saved {
            self.tab.delete(&key);
        }
        is_saved
    }

    /// Says whether it is stored.
    pub fn save_result(&mut self, result: &T) -> bool {
        let key = storage_key::<T>(&[&self.workspace, &self.agent, result.id()]);
        self.total -= self.sizes.remove(&key).unwrap_or(0);
        let within = |limit: usize, result: &T| stored::encode(result).filter(|text| self.total + text.len() <= limit);
        let text = within(MOST_BYTES_WITH_REPLIES, result).or_else(|| within(MOST_BYTES, &result.shrunk()));
        let Some(text) = text.filter(|text| self.tab.set(&key, text)) else {
            self.tab.delete(&key);
            return false;
        };
        self.total += text.len();
        self.sizes.insert(key, text.len());
        true
    }

    pub fn forget_results(&mut self) {
        let own = storage_key::<T>(&[&self.workspace, &self.agent]);
        self.tab.delete_all(&own);
        self.sizes.retain(|key, _| !key.starts_with(&own));
        self.total = self.sizes.values().sum();
    }
}
