//! Thinning for drawing loses no extreme.

use api::reliability::Window;
use model::chart::reduce::{Extremes, columns, extremes, joined_extremes};
use proptest::{collection::vec, option, prelude::*};

use crate::seeded;

#[test]
fn a_line_meets_the_column_before_but_not_across_a_gap() {
    let values = [9.0, 1.0, 2.0, f64::NAN, 3.0];
    assert_eq!(joined_extremes(&values, 1..3), Some(Extremes { low: 1.0, high: 9.0 }));
    assert_eq!(joined_extremes(&values, 3..4), None);
    assert_eq!(joined_extremes(&values, 4..5), Some(Extremes { low: 3.0, high: 3.0 }));
}

proptest! {
    #![proptest_config(seeded::cases(200))]

    #[test]
    fn every_column_keeps_its_extremes(given in vec(option::of(0..1_000_u32), 1..300), width in 1..60_usize) {
        // A step that the width divides keeps the column of each slot's middle exact.
        let step = 2 * width as i64;
        let spans: Vec<Window> = (0..given.len() as i64).map(|slot| Window { from: slot * step, to: (slot + 1) * step }).collect();
        let values: Vec<f64> = given.iter().map(|value| value.map_or(f64::NAN, f64::from)).collect();
        let columns = columns(&spans, Window { from: 0, to: given.len() as i64 * step }, width);
        prop_assert_eq!(columns.len(), width);
        for (column, range) in columns.into_iter().enumerate() {
            let own = (0..given.len()).filter(|slot| (2 * slot + 1) * width / (2 * given.len()) == column);
            let own = own.filter_map(|slot| given[slot]);
            let expected = own.clone().min().zip(own.max()).map(|(low, high)| Extremes { low: low.into(), high: high.into() });
            prop_assert_eq!(extremes(&values[range]), expected);
        }
    }
}

#[test]
fn a_gap_just_wider_than_a_pixel_gets_an_empty_column_wherever_it_lies_and_no_value_is_lost() {
    let columns: Vec<_> = (0..20).map(|column| column * 10..column * 10 + 10).collect();
    for start in 1..170 {
        let values: Vec<f64> =
            (0..200).map(|slot| if (start..start + 11).contains(&slot) { f64::NAN } else { 1.0 }).collect();
        let parted = model::chart::reduce::with_room_for_gaps(&columns, &values);
        assert!(parted.iter().any(|column| extremes(&values[column.clone()]).is_none()), "{start}");
        assert!(parted.into_iter().flatten().eq(0..200));
    }
}
