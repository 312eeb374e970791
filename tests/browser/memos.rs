//! The fault behind our rule on the order of memos. When the first test fails, Leptos has mended it and the rule can
//! go.

use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::stage::{Stage, settle};

/// The text of `view` after `total` went from 7 to 9, which leaves `listed` at 5.
async fn text_after_a_change<V: IntoView + 'static>(view: fn(Memo<u32>, Memo<u32>) -> V) -> String {
    let source = ArcRwSignal::new(7_u32);
    let followed = source.clone();
    let stage = Stage::show(move || {
        let total = Memo::new(move |_| followed.get());
        let listed = Memo::new(move |_| total.get().min(5));
        view(listed, total)
    })
    .await;
    assert_eq!(stage.text(), "5 of 7");
    source.set(9);
    settle().await;
    stage.text()
}

#[wasm_bindgen_test]
async fn a_view_that_reads_a_memo_after_one_made_from_it_misses_its_change() {
    let text = text_after_a_change(|listed, total| move || format!("{} of {}", listed.get(), total.get())).await;
    assert_eq!(text, "5 of 7");
}

#[wasm_bindgen_test]
async fn a_view_that_reads_that_memo_first_follows_it() {
    let text = text_after_a_change(|listed, total| {
        move || {
            let total = total.get();
            format!("{} of {total}", listed.get())
        }
    });
    assert_eq!(text.await, "5 of 9");
}

#[wasm_bindgen_test]
async fn a_memo_follows_both_in_any_order() {
    let text = text_after_a_change(|listed, total| Memo::new(move |_| format!("{} of {}", listed.get(), total.get())));
    assert_eq!(text.await, "5 of 9");
}
