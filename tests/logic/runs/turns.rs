//! What a transcript says about the run behind a turn.

use std::future::ready;

use api::{client::Client, ids::MessageId};
use engine::turns::read_turn;
use model::{
    calendar::{DAY, SECOND},
    runs::{
        locate::Place,
        trace::ToolUse,
        turns::{TurnRun, TurnSource},
        words::RunWords,
    },
    transcript::rows::Rows,
};
use serde_json::{Value, json};

use crate::{
    rig::{
        Rig,
        http::{ok, status},
    },
    samples::{call, crm_kinds, message, rows, wire},
};

const SENT: i64 = 100 * DAY;

/// Rows with the ids 0, 1, 2…, each with its author and its run.
fn talk(lines: &[(&str, Option<&str>)]) -> Rows {
    let row = |(id, (author, run)): (i64, &(&str, Option<&str>))| {
        message(id, author, &format!("Words {id}"), json!({ "createdAt": SENT, "executionRecordId": run }))
    };
    rows((0..).zip(lines).map(row).collect())
}

const CUSTOMER: (&str, Option<&str>) = ("PARTICIPANT", None);

#[test]
fn a_run_is_shown_once_at_its_last_reply_or_at_the_turn_that_got_none() {
    let rows = talk(&[
        CUSTOMER,
        ("AGENT", Some("a")),
        ("AGENT", Some("a")),
        CUSTOMER,
        CUSTOMER,
        ("HUMAN_OPERATOR", None),
        CUSTOMER,
    ]);
    let places = (0..7).filter_map(|id| match TurnSource::at(&rows, MessageId(id))? {
        TurnSource::Reply(run) => Some(format!("{id} {run}")),
        TurnSource::Unanswered(_) => Some(format!("{id} unanswered")),
    });
    assert_eq!(places.collect::<Vec<_>>(), ["2 a", "3 unanswered", "4 unanswered", "6 unanswered"]);
}

fn run_with(record: Value, calls: Vec<ToolUse>) -> TurnRun {
    let mut fields = json!({ "id": "r" });
    fields.as_object_mut().unwrap().extend(record.as_object().cloned().unwrap());
    TurnRun { record: Some(wire(fields)), calls: Some(calls), kinds: crm_kinds(), ..TurnRun::default() }
}

#[test]
fn actions_stand_apart_from_reads_and_from_tools_of_unknown_kind() {
    let failed = ToolUse { failed: true, ..call("crm.search", json!({})) };
    let [search, refund, send] = ["crm.search", "crm.refund", "mail.send"].map(|name| call(name, json!({})));
    let run = run_with(json!({}), vec![search, refund, failed, send]);
    assert_eq!(run.actions().map(|(place, _)| place).collect::<Vec<_>>(), [1]);
    assert_eq!(run.other_calls_line().unwrap(), "Read: Search (1 of 2 failed) · Not known whether it writes: Send");
    assert_eq!(run_with(json!({}), Vec::new()).other_calls_line(), None);
}

#[test]
fn a_run_with_no_reply_or_a_bad_delivery_gets_a_remark() {
    let label = |record, calls, has_reply| run_with(record, calls).remark(has_reply).map(|remark| remark.label);
    let completed = || json!({ "status": "COMPLETED" });
    assert_eq!(label(completed(), vec![], true), None);
    assert_eq!(label(completed(), vec![], false), Some("No reply"));
    assert_eq!(label(json!({ "status": "FAILED" }), vec![], false), Some("Run failed"));
    let bounced = json!({ "status": "COMPLETED", "deliveryStatus": "BOUNCED" });
    assert_eq!(label(bounced, vec![], true), Some("Delivery problem"));
    // The hand-off's own row explains the silence.
    assert_eq!(label(completed(), vec![call("system.escalate_to_human", json!({}))], false), None);
}

/// The customer's only turn has no reply, and the server lists `runs` near it.
fn read_unanswered(runs: Value, trace: Option<Value>) -> Option<TurnRun> {
    let rig = Rig::new();
    let client = Client::new(rig.connection(move |asked| {
        ready(match asked.segments()[2..] {
            ["executionRecords"] => ok(&json!({ "items": runs })),
            ["topics"] => ok(&json!({ "items": [{ "id": "t" }] })),
            ["topics", ..] => ok(&json!({ "items": [{ "id": "0", "author": "PARTICIPANT", "createdAt": SENT }] })),
            _ => trace.as_ref().map_or(status(404), ok),
        })
    }));
    let source = TurnSource::at(&talk(&[CUSTOMER]), MessageId(0)).unwrap();
    rig.finish(async move { read_turn(&client, &"a".into(), Some(&"p".into()), &source, true).await }).unwrap()
}

fn started_by(trigger: &str) -> Value {
    json!([{
        "id": "r", "status": "COMPLETED", "startTime": SENT + SECOND,
        "trigger": { "kind": trigger }, "destinations": [{ "participantId": "p" }],
    }])
}

#[test]
fn a_hand_off_with_no_reply_is_found_through_the_customers_runs() {
    let step =
        json!({ "type": "TOOL", "toolTrace": { "tool": { "integrationId": "system", "id": "escalate_to_human" } } });
    let run = read_unanswered(started_by("CONNECTOR"), Some(json!({ "trace": { "traces": [step] } }))).unwrap();
    assert_eq!(run.actions().count(), 1);
}

#[test]
fn a_missing_trace_is_not_a_run_without_calls_and_a_scheduled_run_answers_no_turn() {
    assert_eq!(read_unanswered(started_by("CONNECTOR"), None).unwrap().calls, None);
    assert_eq!(read_unanswered(started_by("SCHEDULER"), None), None);
}

#[test]
fn a_runs_words_are_the_turn_before_it_and_all_its_replies() {
    let rows = talk(&[CUSTOMER, ("AGENT", Some("a")), ("AGENT", Some("a")), ("AGENT", Some("b")), CUSTOMER]);
    let words = |message| {
        let place = Place { topic: "t".into(), message: MessageId(message), unanswered_run: None };
        RunWords::at(&rows, &place).map(|words| (words.customer, words.reply))
    };
    assert_eq!(words(2), Some((Some("Words 0".into()), Some("Words 1\n\nWords 2".into()))));
    assert_eq!(words(3).unwrap().0, None, "the agent spoke first");
    assert_eq!(words(4), Some((Some("Words 4".into()), None)));
    assert_eq!(words(9), None);
}
