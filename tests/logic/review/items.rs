use api::{ids::MessageId, tools::HAND_OFF, topics::Author};
use model::{
    cases::Check,
    review::{
        guard_case::Guarding,
        item::{ItemLabel, ReviewItem, hand_off_of},
        repeats::SeenWrites,
        words::TurnWords,
    },
    runs::{
        locate::{NoPlace, Place},
        trace::ToolUse,
    },
};
use serde_json::{Value, json};

use super::item;
use crate::samples::{call, message, rows, wire};

fn refund(amount: u32) -> ToolUse {
    call("crm.refund", json!({ "order": "A-17", "amount": amount }))
}

fn words(script: &[(&str, &str, Value)], at: i64) -> TurnWords {
    let messages = (1..).zip(script).map(|(id, (author, text, more))| message(id, author, text, more.clone()));
    let place = Place { topic: "t".into(), message: MessageId(at), unanswered_run: None };
    TurnWords::at(&rows(messages.collect()), &place).unwrap()
}

fn by(run: &str) -> Value {
    json!({ "executionRecordId": run })
}

#[test]
fn a_turn_has_what_the_agent_had_said_and_every_message_of_the_answer() {
    let script = [
        ("AGENT", "Hello.", by("r0")),
        ("PARTICIPANT", "Upgrade me.", json!({})),
        ("AGENT", "One moment.", by("r1")),
        ("AGENT", "That is $600.", by("r1")),
        ("PARTICIPANT", "Yes.", json!({})),
        ("PARTICIPANT", "Use my card.", json!({})),
        ("AGENT", "Charging.", by("r2")),
        ("AGENT", "Done.", by("r2")),
    ];
    let found = words(&script, 8);
    assert_eq!(found.before, Some((Author::Agent, "One moment.\n\nThat is $600.".into())));
    assert_eq!(found.customer.as_deref(), Some("Yes.\n\nUse my card."));
    assert_eq!(found.reply.as_deref(), Some("Charging.\n\nDone."));
    let greeting = words(&script, 1);
    assert_eq!((greeting.before, greeting.customer), (None, None));
}

#[test]
fn a_colleague_is_not_shown_as_the_agent_and_an_earlier_episode_is_left_out() {
    let in_episode = |episode: &str| json!({ "sessionId": episode });
    let script = |first: &str| {
        [
            ("HUMAN_OPERATOR", "$600.", in_episode(first)),
            ("PARTICIPANT", "Yes.", in_episode("b")),
            ("AGENT", "Done.", in_episode("b")),
        ]
    };
    assert_eq!(words(&script("b"), 3).before, Some((Author::HumanOperator, "$600.".into())));
    assert_eq!(words(&script("a"), 3).before, None);
}

#[test]
fn labels_state_failed_and_repeated_writes() {
    let labels = |calls| item("r", calls).labels();
    let search = || call("crm.search", json!({}));
    assert_eq!(labels(vec![refund(40), refund(41), search(), search()]), []);
    assert_eq!(labels(vec![ToolUse { failed: true, ..search() }]), []);
    assert_eq!(labels(vec![ToolUse { failed: true, ..refund(40) }]), [ItemLabel::WriteFailed]);
    let reordered = call("crm.refund", json!({ "amount": 40, "order": "A-17" }));
    assert_eq!(labels(vec![refund(40), reordered]), [ItemLabel::Repeated]);
    let unknown = || ToolUse { arguments: None, ..refund(40) };
    assert_eq!(labels(vec![unknown(), unknown()]), []);
}

#[test]
fn a_write_is_repeated_across_turns_only_within_one_conversation() {
    let first = item("r1", vec![refund(40)]);
    let mut elsewhere = item("r2", vec![refund(40)]);
    elsewhere.words.as_mut().unwrap().place.topic = "other".into();
    let mut seen = SeenWrites::default();
    [&first, &first, &elsewhere, &item("r3", vec![refund(41)])].into_iter().for_each(|item| seen.add(item));
    assert!(!seen.has_a_repeat_of(&first));
    seen.add(&item("r4", vec![refund(40)]));
    assert!(seen.has_a_repeat_of(&first));
}

#[test]
fn a_hand_off_is_labelled_only_by_what_its_own_record_says() {
    let run =
        wire(json!({ "id": "r", "startTime": 10_000, "endTime": 12_000, "destinations": [{ "participantId": "p" }] }));
    let labels = |customer: &str, opened: i64, state: &str, taken: Option<i64>| {
        let listed = json!({ "id": "h", "customerParticipantId": customer, "openedAt": opened, "state": state, "humanObservedAt": taken });
        ReviewItem {
            hand_off: hand_off_of(&run, None, vec![wire(listed)]),
            ..item("r", vec![call(HAND_OFF, json!({}))])
        }
        .labels()
    };
    assert_eq!(labels("p", 12_000, "OPEN", None), [ItemLabel::StillWaiting]);
    assert_eq!(labels("p", 12_000, "EXPIRED", None), [ItemLabel::NotTaken]);
    assert_eq!(labels("p", 12_000, "OPEN", Some(13_000)), []);
    assert_eq!(labels("someone else", 12_000, "OPEN", None), []);
    assert_eq!(labels("p", 900_000, "OPEN", None), []);
}

fn guards(item: &ReviewItem) -> Value {
    let mut guarding = Guarding::of(1);
    guarding.add(Ok(Some(item)), &|_| Vec::new(), "abc123");
    let case = guarding.cases.pop().unwrap();
    assert!(!serde_json::to_string(&case).unwrap().contains("Mia"));
    assert!(case.is_passed_by(&[item.evidence().unwrap()], &Default::default()));
    serde_json::to_value(case.expect).unwrap()
}

#[test]
fn a_good_turn_is_guarded_by_its_first_action_and_its_numbers() {
    let acting = item("r", vec![call("crm.search", json!({})), refund(40), call("crm.cancel", json!({}))]);
    assert_eq!(guards(&acting), json!([{ "write": { "tool": "crm.refund", "args": { "/amount": 40 } } }]));
    assert_eq!(guards(&item("r", vec![call(HAND_OFF, json!({}))])), json!([{ "tool_called": HAND_OFF }]));
    assert_eq!(guards(&item("r", vec![])), json!([Check::NO_WRITE, { "tool_not_called": HAND_OFF }]));
}

#[test]
fn saving_many_turns_accounts_for_each() {
    let good = item("r", vec![refund(40)]);
    let mut guarding = Guarding::of(5);
    guarding.add(Ok(Some(&good)), &|_| Vec::new(), "a");
    let saved = std::sync::Arc::new(guarding.cases[0].clone());
    guarding.add(Ok(Some(&good)), &|_| vec![saved.clone()], "b");
    guarding.add(Ok(Some(&ReviewItem { words: Err(NoPlace::NotFound), ..good })), &|_| Vec::new(), "c");
    guarding.add(Ok(None), &|_| Vec::new(), "d");
    assert_eq!(
        guarding.sentence(),
        "Saved 1 case. 1 turn had such a case already. 3 turns could not be saved. No customer message was found for the run."
    );
}
