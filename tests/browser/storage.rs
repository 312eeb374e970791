use leptos::prelude::*;
use model::preferences::{Preferences, Theme};
use state::storage::{Area, Storage};
use wasm_bindgen_test::wasm_bindgen_test;

const KEY: &str = "retake.preferences";

#[wasm_bindgen_test]
fn stored_data_comes_back_and_a_later_version_is_left_alone() {
    let (storage, preferences) = (Storage::default(), Preferences { theme: Theme::Dark, local_time: true });
    storage.write(Area::Device, &preferences);
    assert_eq!(storage.read(Area::Device), Some(preferences));

    // Another tab, with a later release, saves meanwhile.
    let later = Area::Device.get(KEY).unwrap().replace("\"version\":1", "\"version\":2");
    Area::Device.set(KEY, &later);
    storage.write(Area::Device, &Preferences::default());
    storage.remove::<Preferences>(Area::Device);
    assert_eq!((storage.read::<Preferences>(Area::Device), Area::Device.get(KEY)), (None, Some(later)));
    assert_eq!(storage.from_later_release.get_untracked(), [KEY]);
    Area::Device.remove(KEY);
}
