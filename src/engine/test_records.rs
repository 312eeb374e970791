//! An agent's test records in the device's storage. Each change starts from what is stored, since other tabs write too.

use api::ids::Id;
use model::{authoring::test_records::TestRecords, stored::storage_key};

use crate::Engine;

pub fn read(engine: &Engine, agent: &Id) -> TestRecords {
    engine.device.read_at(&key(engine, agent)).unwrap_or_default()
}

/// If storage refuses it, the Deploy dialog says that it knows of no test, which is true.
pub fn change(engine: &Engine, agent: &Id, change: impl FnOnce(&mut TestRecords)) {
    let stored = read(engine, agent);
    let mut records = stored.clone();
    change(&mut records);
    if records != stored {
        engine.device.replace_at(&key(engine, agent), &records);
    }
}

fn key(engine: &Engine, agent: &Id) -> String {
    storage_key::<TestRecords>(&[engine.workspace(), agent])
}
