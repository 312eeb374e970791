//! Where rows lie.

use model::{
    transcript::rows::MOST_MESSAGES,
    viewport::{MOST_ROWS_IN_PAGE, Viewport},
};
use proptest::{collection::vec, prelude::*};

use crate::seeded;

fn with_rows(count: usize) -> Viewport {
    let mut viewport = Viewport::default();
    (0..count).for_each(|_| viewport.insert(0));
    viewport
}

#[test]
fn the_readers_row_holds_still_while_older_rows_load_and_are_measured() {
    let mut viewport = with_rows(100);
    viewport.measure(50, &[33.5; 30]);
    // The row above is in view too, but has only an estimated height.
    let offset = viewport.top_of(50) - 10.0;
    assert_eq!(viewport.reading_row(offset, 600.0), 50);

    (0..100).for_each(|_| viewport.insert(0));
    viewport.measure(140, &[211.25; 10]);
    let offset = viewport.top_of(150) - 10.0;
    assert_eq!((viewport.index_at(offset + 10.0), viewport.top_of(160) - offset), (150, 345.0));
}

#[test]
fn only_a_few_rows_are_in_the_page_however_many_or_small_they_are() {
    let mut viewport = with_rows(MOST_MESSAGES);
    assert!(viewport.total_height() < 17_000_000.0);
    assert!(viewport.rows_to_render(viewport.top_of(70_000), 900.0).contains(&70_000));
    viewport.measure(0, &[20.0; 1_000]);
    assert_eq!(viewport.rows_to_render(5_000.0, 4_000.0).len(), MOST_ROWS_IN_PAGE);
}

#[test]
fn steady_scrolling_seldom_changes_the_rows_in_the_page_and_always_fills_the_view() {
    let viewport = with_rows(1_000);
    let mut ranges = Vec::new();
    for offset in (0..400).map(|frame| f64::from(frame) * 80.0) {
        let range = viewport.rows_to_render(offset, 900.0);
        assert!(range.contains(&viewport.index_at(offset)) && range.contains(&viewport.index_at(offset + 900.0)));
        ranges.push(range);
    }
    ranges.dedup();
    assert!(ranges.len() <= 101, "{} changes for 400 rows", ranges.len());
}

#[test]
fn an_empty_viewport_renders_nothing_and_ignores_stale_measurements() {
    let mut viewport = Viewport::default();
    viewport.measure(3, &[10.0]);
    assert_eq!((viewport.rows_to_render(500.0, 900.0), viewport.total_height()), (0..0, 0.0));
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    /// No heights means an insertion.
    #[test]
    fn it_agrees_with_a_plain_list_of_heights(changes in vec((0..40_usize, vec(1..2_000_u32, 0..3)), 0..80)) {
        let (mut viewport, mut list, estimate) = (Viewport::default(), Vec::new(), with_rows(1).total_height());
        for (place, quarters) in changes {
            let index = place % (list.len() + 1);
            let heights: Vec<f64> = quarters.iter().map(|quarters| f64::from(*quarters) / 4.0).collect();
            if heights.is_empty() {
                viewport.insert(index);
                list.insert(index, estimate);
            } else {
                viewport.measure(index, &heights);
                if let Some(rows) = list.get_mut(index..index + heights.len()) {
                    rows.copy_from_slice(&heights);
                }
            }
            for row in 0..=list.len() {
                let top: f64 = list[..row].iter().sum();
                prop_assert_eq!((viewport.top_of(row), viewport.index_at(top)), (top, row));
            }
        }
    }
}

#[test]
fn rows_added_at_the_end_move_no_other_and_follow_the_measured_height() {
    let mut viewport = Viewport::default();
    viewport.resize(2);
    viewport.measure(0, &[40.0, 60.0]);
    viewport.resize(5);
    assert_eq!((viewport.top_of(2), viewport.total_height()), (100.0, 220.0));
    viewport.resize(1);
    assert_eq!(viewport.total_height(), 40.0);
}
