use model::authoring::line_endings::{as_typed, restored};
use proptest::prelude::*;

#[test]
fn lines_that_were_not_edited_keep_every_byte() {
    let original = "Hi {{name}},  \r\n\tWithin 14 days\r\nUnix line\nOld Mac\rEnd ";
    let typed = as_typed(original).replace("14", "30");
    assert_eq!(restored(original, &typed), original.replace("14", "30"));
}

#[test]
fn new_lines_end_as_their_neighbours_do() {
    assert_eq!(restored("a\r\nb", "new\na\nb\nmore\n"), "new\r\na\r\nb\r\nmore\r\n");
    assert_eq!(restored("a\nb\r\nc\nd", "b\nc\nd"), "b\r\nc\nd");
    assert_eq!(restored("a\nb", "a\nx\nb"), "a\nx\nb");
}

proptest! {
    #![proptest_config(crate::seeded::cases(500))]

    #[test]
    fn what_is_saved_reads_as_what_was_typed(original in "[ab \r\n]{0,16}", typed in "[ab \n]{0,16}") {
        prop_assert_eq!(as_typed(&restored(&original, &typed)), typed);
        prop_assert_eq!(&restored(&original, &as_typed(&original)), &original);
    }

    #[test]
    fn editing_one_line_changes_that_line_only(
        lines in prop::collection::vec(("[ab]", prop::sample::select(vec!["\n", "\r\n", "\r"])), 1..12),
        index: prop::sample::Index,
    ) {
        let edited = index.index(lines.len());
        let text = |is_edited: bool| -> String {
            let word = |at: usize, word: &str| if is_edited && at == edited { "new".to_owned() } else { word.to_owned() };
            lines.iter().enumerate().map(|(at, (line, ending))| word(at, line) + ending).collect()
        };
        prop_assert_eq!(restored(&text(false), &as_typed(&text(true))), text(true));
    }
}
