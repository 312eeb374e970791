//! What Disconnect does with cases. It goes by storage keys alone, so it needs none of the code that reads a case.

use crate::storage;
use api::ids::Id;
use model::{
    authoring::test_records::TestRecords,
    backtest::{KeptSample, TurnTrial},
    cases::{Case, CaseResult, Deletions, Exported, RunState, Trial},
    stored::{key_below, storage_key},
};

/// Of all the workspace's agents.
pub fn count_saved(workspace: &Id) -> usize {
    storage::device().keys(&storage_key::<Case>(&[workspace])).len()
}

pub fn delete_saved(workspace: &Id) {
    storage::device().delete_all(&storage_key::<Case>(&[workspace]));
    storage::device().delete_all(&storage_key::<Deletions>(&[workspace]));
    storage::device().delete_all(&storage_key::<Exported>(&[workspace]));
    storage::device().delete_all(&storage_key::<TestRecords>(&[workspace]));
    storage::device().delete_all(&storage_key::<KeptSample>(&[workspace]));
}

/// Results hold what customers and the agent wrote, so they end with the session.
pub fn forget_runs() {
    storage::tab().delete_all(&storage_key::<RunState>(&[]));
    storage::tab().delete_all(&storage_key::<CaseResult>(&[]));
    storage::tab().delete_all(&key_below(TurnTrial::RUN_KEY, &[]));
    storage::tab().delete_all(&storage_key::<TurnTrial>(&[]));
}
