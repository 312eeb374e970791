use std::rc::Rc;

use api::reliability::Window;
use engine::{review_marks::ReviewMarks, storage::Storage};
use model::{
    review::{
        marks::{LONGEST_NOTE, MOST_MARKS, Rating, ReviewMark, csv, tally},
        view::{QueueKind, ReviewScope},
    },
    stored::{Store, encode},
};
use serde_json::json;

use super::item;
use crate::{rig::store::MemoryStore, samples::call, stored::opened_whole};

const VERSION_1: &str = include_str!("../../fixtures/review-mark-v1.json");

fn mark(run: &str, rating: Rating) -> ReviewMark {
    let calls = vec![call("crm.search", json!({})), call("crm.refund", json!({ "name": "Mia" }))];
    ReviewMark::new(&item(run, calls), rating, QueueKind::Actions, None, 2_000)
}

fn open(store: &Rc<MemoryStore>, agent: &str) -> ReviewMarks {
    ReviewMarks::open(Storage::shared(store.clone()), "acme".into(), agent.into())
}

#[test]
fn a_stored_mark_opens_whole() {
    assert_eq!(opened_whole::<ReviewMark>(VERSION_1).place.unwrap().1.0, 9_007_199_254_740_993);
}

#[test]
fn a_mark_holds_no_word_of_the_conversation() {
    let stored = encode(&mark("r", Rating::Bad)).unwrap();
    assert!(!stored.contains("Mia") && !stored.contains("Yes."), "{stored}");
}

#[test]
fn two_tabs_keep_each_others_marks_and_agents_are_apart() {
    let store = Rc::default();
    let [first, second] = [open(&store, "a"), open(&store, "a")];
    first.set(mark("r1", Rating::Good)).unwrap();
    second.set(mark("r2", Rating::Bad)).unwrap();
    first.read_again();
    assert_eq!([first.all.read().len(), open(&store, "ab").all.read().len()], [2, 0]);
    first.remove(&["r2".into()]);
    assert_eq!(open(&store, "a").all.read().len(), 1);
}

#[test]
fn a_mark_past_a_limit_is_refused_and_the_old_one_stays() {
    let store = Rc::default();
    let marks = open(&store, "a");
    (0..MOST_MARKS).for_each(|run| marks.set(mark(&run.to_string(), Rating::Good)).unwrap());
    assert!(marks.set(mark("one more", Rating::Good)).unwrap_err().contains("5,000"));
    let noted = |length| ReviewMark { note: "ש".repeat(length), ..mark("0", Rating::Bad) };
    marks.set(noted(LONGEST_NOTE)).unwrap();
    assert!(marks.set(noted(LONGEST_NOTE + 1)).unwrap_err().contains("2,000"));
    assert_eq!(*open(&store, "a").all.read()[&"0".into()], noted(LONGEST_NOTE));
}

#[test]
fn what_a_later_release_marked_is_left_alone() {
    let store = Rc::<MemoryStore>::default();
    let key = "retake.review-mark/acme/a/r/";
    store.set(key, r#"{"version":99}"#);
    let marks = open(&store, "a");
    assert!(marks.set(mark("r", Rating::Good)).is_err());
    marks.remove(&["r".into()]);
    assert_eq!(store.get(key).unwrap(), r#"{"version":99}"#);
}

#[test]
fn the_tally_counts_the_marks_of_the_view_and_nothing_more() {
    let marks = [mark("1", Rating::Bad), mark("2", Rating::Good), mark("3", Rating::Good)];
    assert_eq!(tally(marks.iter()).unwrap(), "1 of 3 reviewed was bad");
    assert_eq!(tally([].iter()), None);
    let is_within =
        |to, revision, tool| marks[0].is_within(ReviewScope { window: Window { from: 0, to }, revision }, tool);
    assert!(is_within(1_001, Some(4), Some("crm__refund")));
    assert!(
        !is_within(1_000, None, None)
            && !is_within(1_001, Some(3), None)
            && !is_within(1_001, None, Some("crm.cancel"))
    );
}

#[test]
fn a_note_and_a_long_id_stay_text_in_the_export() {
    let mark = ReviewMark { note: "=1+1, \"€\"".into(), ..opened_whole(VERSION_1) };
    assert_eq!(
        csv([mark].iter(), &|_| "https://x.test/#/a".into()),
        "\u{feff}run_id,started,revision,queue,tools,mark,note,topic_id,message_id,marked,link\n\
         77d97182,2026-12-28T13:20:26Z,4,actions,crm.refund,bad,\"'=1+1, \"\"€\"\"\",topic-1,'9007199254740993,\
         2026-12-28T13:21:39Z,https://x.test/#/a\n"
    );
}
