use std::rc::Rc;

use engine::storage::Storage;
use model::preferences::{Preferences, Theme};

use crate::rig::store::MemoryStore;

const KEY: &str = "retake.preferences";

#[test]
fn stored_data_comes_back_and_a_later_version_is_left_alone() {
    let storage = Storage::shared(Rc::new(MemoryStore::default()));
    let preferences = Preferences { theme: Theme::Dark, local_time: true };
    storage.write(&preferences);
    assert_eq!(storage.read(), Some(preferences));

    // Another tab, with a later release, saves meanwhile.
    let later = storage.get(KEY).unwrap().replace("\"version\":1", "\"version\":2");
    storage.set(KEY, &later);
    storage.write(&Preferences::default());
    storage.remove::<Preferences>();
    storage.clear();
    assert_eq!((storage.read::<Preferences>(), storage.get(KEY)), (None, Some(later)));
    assert_eq!(storage.trouble.read().from_later_release, [KEY]);
}
