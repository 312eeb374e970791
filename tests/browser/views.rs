use futures::channel::oneshot;
use leptos::prelude::*;
use retake::{
    model::preferences::{Preferences, Theme},
    ui::{
        browser::storage::Store,
        reactive::{Latest, keyed, remount},
    },
};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::{Stage, settle};

#[wasm_bindgen_test]
async fn a_view_is_built_once_for_each_change_of_its_key() {
    let (key, builds) = (ArcRwSignal::new(1), ArcRwSignal::new(Vec::new()));
    let (read, log) = (key.clone(), builds.clone());
    let stage = Stage::show(move || {
        remount(
            move || read.get(),
            move |key: i32| {
                log.write().push(key);
                key.to_string().into_any()
            },
        )
    })
    .await;
    for next in [1, 2] {
        key.set(next);
        settle().await;
    }
    assert_eq!((builds.get_untracked(), stage.text()), (vec![1, 2], "2".into()));
}

#[wasm_bindgen_test]
async fn a_list_cleans_up_only_the_views_that_left_it() {
    let (keys, cleaned) = (ArcRwSignal::new(vec![1, 2]), ArcRwSignal::new(Vec::new()));
    let (read, log) = (keys.clone(), cleaned.clone());
    let stage = Stage::show(move || {
        provide_context("#");
        keyed(
            move || read.get(),
            move |key| {
                let log = log.clone();
                on_cleanup(move || log.write().push(key));
                format!("{}{key}", expect_context::<&str>()).into_any()
            },
        )
    })
    .await;
    for next in [vec![2], vec![2, 3], vec![3, 4, 5]] {
        keys.set(next);
        settle().await;
    }
    assert_eq!((cleaned.get_untracked(), stage.text()), (vec![1, 2], "#3#4#5".into()));
}

#[wasm_bindgen_test]
async fn a_newer_task_stops_the_older_and_leaving_stops_that_too() {
    let ((older, older_waits), (newer, newer_waits)) = (oneshot::channel::<()>(), oneshot::channel::<()>());
    let stage = Stage::show(move || {
        let latest = Latest::default();
        latest.run(async { older_waits.await.unwrap() });
        latest.run(async { newer_waits.await.unwrap() });
        ().into_any()
    })
    .await;
    assert_eq!((older.is_canceled(), newer.is_canceled()), (true, false));
    drop(stage);
    settle().await;
    assert!(newer.is_canceled());
}

#[wasm_bindgen_test]
fn stored_data_comes_back_and_a_later_version_is_left_unread() {
    let preferences = Preferences { theme: Theme::Dark, local_time: true };
    assert!(Store::Tab.write(&preferences));
    assert_eq!(Store::Tab.read(), Some(preferences));
    let storage = window().session_storage().unwrap().unwrap();
    let later = storage.get_item("retake.preferences").unwrap().unwrap().replace("\"version\":1", "\"version\":2");
    storage.set_item("retake.preferences", &later).unwrap();
    assert_eq!(Store::Tab.read::<Preferences>(), None);
}
