use model::review::shown::ShownPart;
use proptest::prelude::*;

use crate::seeded;

proptest! {
    #![proptest_config(seeded::cases(100))]

    #[test]
    fn the_neighbours_of_the_current_turn_are_in_the_page_and_few_others(moves in prop::collection::vec(0..4_u8, 0..300)) {
        const LENGTH: usize = 60;
        let mut part = ShownPart::default();
        let mut current = 0_usize;
        for step in moves {
            match step {
                0 => part = part.with_later(),
                1 => part = part.with_earlier(LENGTH),
                _ => {
                    let shown = part.range(LENGTH);
                    current = if step == 2 { current + 1 } else { current.saturating_sub(1) }.clamp(shown.start, shown.end - 1);
                    part = part.around(current);
                    let shown = part.range(LENGTH);
                    prop_assert!(shown.contains(&current.saturating_sub(3)) && shown.contains(&(current + 3).min(LENGTH - 1)));
                }
            }
            prop_assert!((1..=15).contains(&part.range(LENGTH).len()));
        }
    }
}
