//! An agent's last sample in the device's storage, so that the next draft meets the same turns.

use api::ids::Id;
use model::{backtest::KeptSample, stored::storage_key};

use crate::Engine;

pub fn read(engine: &Engine, agent: &Id) -> Option<KeptSample> {
    engine.device.read_at(&key(engine, agent))
}

/// If storage refuses it, none is kept, and the screen then promises none.
pub(super) fn write(engine: &Engine, agent: &Id, sample: &KeptSample) {
    engine.device.replace_at(&key(engine, agent), sample);
}

fn key(engine: &Engine, agent: &Id) -> String {
    storage_key::<KeptSample>(&[engine.workspace(), agent])
}
