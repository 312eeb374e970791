//! The measurements that justify our two helpers. When Leptos's own no longer grows, the helper can go.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
};

use leptos::{prelude::*, task::tick};
use platform::lasting::Lasting;
use wasm_bindgen_test::wasm_bindgen_test;
use widgets::lasting_for::LastingFor;

use crate::stage::Stage;

const ROUNDS: isize = 1_000;

static BYTES_IN_USE: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: it only counts, and leaves the work to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BYTES_IN_USE.fetch_add(layout.size() as isize, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, at: *mut u8, layout: Layout) {
        BYTES_IN_USE.fetch_sub(layout.size() as isize, Relaxed);
        unsafe { System.dealloc(at, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many bytes stay behind each time that `view` swaps its one row for another.
async fn bytes_kept_per_row<V: IntoView + 'static>(view: fn(ArcRwSignal<isize>) -> V) -> isize {
    let row = ArcRwSignal::new(0);
    let stage = Stage::show({
        let row = row.clone();
        move || view(row)
    })
    .await;
    let before = BYTES_IN_USE.load(Relaxed);
    for next in 1..=ROUNDS {
        row.set(next);
        tick().await;
    }
    assert_eq!(stage.text(), ROUNDS.to_string());
    (BYTES_IN_USE.load(Relaxed) - before) / ROUNDS
}

#[wasm_bindgen_test]
async fn a_lasting_list_keeps_nothing_of_the_rows_that_it_has_shown() {
    let plain = bytes_kept_per_row(|row| {
        view! {
            <For each=move || [row.get()] key=isize::clone let:row>
                {row}
            </For>
        }
    })
    .await;
    let lasting = bytes_kept_per_row(|row| {
        view! {
            <LastingFor each=move || vec![row.get()] key=isize::clone let:row>
                {row}
            </LastingFor>
        }
    })
    .await;
    assert!(plain > 50 && lasting < 10, "{plain} and {lasting} bytes");
}

#[wasm_bindgen_test]
async fn a_lasting_signal_keeps_nothing_of_its_past_readers() {
    let plain = bytes_kept_per_row(|row| {
        let zero = RwSignal::new(0);
        view! {
            <LastingFor each=move || vec![row.get()] key=isize::clone let:row>
                {move || row + zero.get()}
            </LastingFor>
        }
    })
    .await;
    let lasting = bytes_kept_per_row(|row| {
        let zero = Lasting::new(0);
        view! {
            <LastingFor each=move || vec![row.get()] key=isize::clone let:row>
                {move || row + zero.get()}
            </LastingFor>
        }
    })
    .await;
    assert!(plain > 50 && lasting < 10, "{plain} and {lasting} bytes");
}
