//! The amounts, dates and ids that are marked in two replies.

use model::{
    compare::particulars::{differ, lacking_in},
    transcript::{
        find::mark,
        markdown::{self, Element, Node},
    },
};
use proptest::prelude::*;

use crate::seeded;

fn marked<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    lacking_in(text, other).into_iter().map(|place| &text[place]).collect()
}

#[test]
fn only_what_the_other_reply_lacks_is_marked() {
    for (text, other, expected) in [
        ("We refund $400 for LF-44282.", "LF-44282: $40 is on its way", vec!["400"]),
        ("It costs €50.", "It costs $50.", vec!["€"]),
        ("Due on May 21st, a Tuesday, at 14:30.", "Due Monday, May 20 at 14:30", vec!["21st", "Tuesday"]),
        ("Booking GXWCPN, card credit_card_7815826", "Booking ZFA04Y, card credit_card_7815826", vec!["GXWCPN"]),
        ("返品は60日以内です", "返品は30日以内です", vec!["60"]),
        ("Due 2026-05-21.", "Due 2026-05-20.", vec!["2026-05-21"]),
    ] {
        assert_eq!(marked(text, other), expected);
    }
}

#[test]
fn wording_and_spelling_are_no_difference() {
    for (first, second) in [
        ("That is **$1,200.50** in all.", "$1200.5, all told"),
        ("May I help?", "Can I help?"),
        ("1. Book\n2. Pay", "Book, then pay"),
        ("On May 20th", "On 20 May"),
    ] {
        assert!(!differ(first, second), "{first}");
    }
}

#[test]
fn a_lists_own_numbers_are_not_marked_in_a_rendered_reply() {
    fn marks(nodes: &[Node]) -> usize {
        let of = |node: &Node| match node {
            Node::Text(_) => 0,
            Node::Element(element, children) => usize::from(matches!(element, Element::Match(_))) + marks(children),
        };
        nodes.iter().map(of).sum()
    }
    let mut nodes = markdown::parse("Steps:\n\n1. Pay **40**\n2. Wait").unwrap();
    mark(&mut nodes, &|shown| lacking_in(shown, "Pay 50"));
    assert_eq!(marks(&nodes), 1);
}

#[test]
fn a_table_in_a_narrow_cell_keeps_every_word_as_lines() {
    let nodes = markdown::with_tables_as_lines(markdown::parse("| Line | Sum |\n|---|---|\n| VAT | 21.50 |").unwrap());
    let text = |text: &str| Node::Text(text.into());
    assert_eq!(
        (nodes.len(), &nodes[1]),
        (2, &Node::Element(Element::Plain("div"), vec![text("VAT"), text(" · "), text("21.50")]))
    );
}

proptest! {
    #![proptest_config(seeded::cases(256))]

    #[test]
    fn marks_are_in_order_and_a_text_never_differs_from_itself(text in "[a-cA-C0-9$€.,:_ \n日-]{0,40}") {
        prop_assert!(lacking_in(&text, &text).is_empty());
        let places = lacking_in(&text, "");
        prop_assert!(places.iter().all(|place| text.get(place.clone()).is_some_and(|word| !word.is_empty())));
        prop_assert!(places.windows(2).all(|pair| pair[0].end <= pair[1].start));
    }
}
