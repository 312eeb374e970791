//! What Disconnect does with cases. It goes by storage keys alone, so it needs none of the code that reads a case.

use api::ids::Id;
use model::{
    cases::{Case, CaseResult, Exported, RunState, storage_key},
    stored::Stored,
};
use platform::storage::Area;

/// Of all the workspace's agents.
pub fn count_saved(workspace: &Id) -> usize {
    Area::Device.keys(&storage_key::<Case>(&[workspace])).len()
}

pub fn delete_saved(workspace: &Id) {
    remove_all::<Case>(Area::Device, &[workspace]);
    remove_all::<Exported>(Area::Device, &[workspace]);
}

/// Results hold what customers and the agent wrote, so they end with the session.
pub fn forget_runs() {
    remove_all::<RunState>(Area::Tab, &[]);
    remove_all::<CaseResult>(Area::Tab, &[]);
}

pub(super) fn remove_all<T: Stored>(area: Area, owners: &[&Id]) {
    area.keys(&storage_key::<T>(owners)).iter().for_each(|key| area.remove(key));
}
