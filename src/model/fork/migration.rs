//! Turns stored forks of version 1, which had one fork and its attempts under one key, into version 2.

use serde_json::{Value, json};

/// A field that version 1 leaves out, or sets to null, reads as null.
fn field<'a>(object: &'a Value, key: &str) -> &'a Value {
    object.get(key).unwrap_or(&Value::Null)
}

/// The name of an enum's variant, and what it carries.
fn variant(value: &Value) -> Option<(&str, &Value)> {
    match value {
        Value::String(name) => Some((name, &Value::Null)),
        _ => value.as_object()?.iter().next().map(|(name, data)| (name.as_str(), data)),
    }
}

fn is_true(object: &Value, key: &str) -> bool {
    field(object, key).as_bool() == Some(true)
}

/// No attempt has this number, so it cannot be that of a later fork.
const FORK_ID: u32 = 0;

pub(super) fn to_version_2(old: Value) -> Option<Value> {
    let fork = field(&old, "bench");
    let attempts = field(&old, "attempts").as_array()?;
    // A duplicated tab has the same sandboxes, and no other tab has.
    let owner = attempts.iter().find_map(|attempt| attempt.pointer("/sandbox/sessionId"));
    Some(json!({
        "workspace": field(&old, "workspace"),
        "owner": owner.and_then(Value::as_str).unwrap_or_default(),
        "forks": if fork.is_null() { vec![] } else { vec![migrated_fork(fork)] },
        "selected": FORK_ID,
        "written_topics": old.get("written_topics").unwrap_or(&json!([])),
        "attempts": attempts.iter().map(|attempt| migrated_attempt(attempt, fork)).collect::<Option<Vec<_>>>()?,
    }))
}

fn migrated_fork(old: &Value) -> Value {
    json!({
        "id": FORK_ID,
        "anchor": field(old, "anchor"),
        "original": field(old, "production"),
        "original_is_lost": false,
        "opening": field(old, "opening"),
        "text": field(old, "text"),
        "sides": field(old, "sides"),
        "attempts_each": field(old, "attempts_each"),
        "draft": field(old, "draft"),
        "last_round_of_discarded_draft": 0,
        "layout": "Changes",
    })
}

fn migrated_attempt(old: &Value, fork: &Value) -> Option<Value> {
    let sandbox = field(old, "sandbox");
    let is_discarded = !field(old, "close_by").is_null();
    let state = match sandbox {
        Value::Null => json!("Unforked"),
        _ if is_true(old, "closed") => json!({ "Closed": sandbox }),
        _ => json!({ "Open": sandbox }),
    };
    let control = match is_true(old, "rejecting") {
        _ if is_discarded => json!({ "Discarded": { "dismissed": false } }),
        true => json!("Rejecting"),
        false => json!("Operator"),
    };
    // An attempt did not name its conversation. The open fork's is the best that is known for a discarded one too.
    let topic = fork.pointer("/anchor/topic").cloned().unwrap_or_else(|| "".into());
    let is_watched = field(old, "watch_until").as_i64().is_some_and(|until| until > 0);
    let old_turns = field(old, "turns").as_array()?;
    let mut turns = Vec::new();
    for (index, turn) in old_turns.iter().enumerate() {
        turns.push(migrated_turn(turn, old, is_watched && index + 1 == old_turns.len())?);
    }
    Some(json!({
        "id": field(old, "id"),
        "origin": { "Fork": FORK_ID },
        "anchor": { "agent": field(old, "agent"), "topic": topic, "message": field(old, "anchor") },
        "side": field(old, "side"),
        "number": field(old, "number"),
        "round": field(old, "round"),
        "state": state,
        "control": control,
        "turns": turns,
        "mark": field(old, "mark"),
        "follow_up": field(old, "follow_up"),
        "watch": is_watched.then(|| json!({})),
    }))
}

fn migrated_turn(old: &Value, attempt: &Value, end_was_unseen: bool) -> Option<Value> {
    let is_held = is_true(old, "held");
    let unconfirmed = field(old, "unconfirmed");
    let strays = field(attempt, "strays").as_array()?;
    let failed_posts = strays.iter().filter(|text| *text == field(old, "text")).count();
    let (phase, data) = variant(field(old, "phase"))?;
    let state = match phase {
        _ if !unconfirmed.is_null() => json!({ "Unknown": { "Unconfirmed": unconfirmed } }),
        "Queued" => json!({ "Queued": { "hold_writes": true } }),
        "Suspended" => json!("Waiting"),
        "Unknown" => json!({ "Unknown": "EndUnseen" }),
        // Version 1 took silence after a gap for the end of a turn.
        "Ended" if end_was_unseen => json!({ "Unknown": "EndUnseen" }),
        "NotSent" if failed_posts > 0 && !data.is_null() => json!({ "SendFailed": data }),
        _ => field(old, "phase").clone(),
    };
    let mut steps = Vec::new();
    let mut gates = Vec::new();
    for step in field(old, "steps").as_array()? {
        steps.push(match variant(step)? {
            ("Reply", reply) if is_true(reply, "recovered") => json!({ "Recovered": field(reply, "text") }),
            ("Reply", reply) => json!({ "Reply": field(reply, "text") }),
            ("Hold", hold) => {
                gates.push(migrated_gate(hold)?);
                json!({ "Gate": field(hold, "id") })
            }
            _ => step.clone(),
        });
    }
    let has_left = failed_posts > 0 || !matches!(phase, "Queued" | "NotSent");
    Some(json!({
        "text": field(old, "text"),
        "state": state,
        "ran_unheld": !is_held && has_left,
        "tested": {},
        "steps": steps,
        "gates": gates,
        "gap": field(old, "gap"),
        "failed_posts": failed_posts,
        "may_overlap": is_true(attempt, "runs_may_overlap"),
        "text_is_cut": false,
        "reply_ms": field(old, "reply_ms"),
        "stopwatch": "Broken",
    }))
}

fn migrated_gate(old: &Value) -> Option<Value> {
    let mut subject = field(old, "subject").clone();
    if let Some(consult) = subject.get_mut("Consult").and_then(Value::as_object_mut) {
        consult.insert("typed".into(), old.get("advice").cloned().unwrap_or_else(|| "".into()));
    }
    let error = field(old, "error");
    let approval_left = is_true(old, "approval_left");
    let was_refused = error.pointer("/Status/status").and_then(Value::as_u64) == Some(403);
    let state = match variant(field(old, "gate"))? {
        ("Open", _) if was_refused => json!({ "Open": { "NotTaken": error } }),
        ("Open", _) => json!({ "Open": null }),
        ("Queued", answer) => json!({ "Queued": { "answer": answer, "confirmed": false } }),
        ("Lapsed", how) if how == "Expired" || how == "Cancelled" => json!({ "Lapsed": how }),
        ("Lapsed", _) => json!({ "Lapsed": "Gone" }),
        _ => field(old, "gate").clone(),
    };
    Some(json!({
        "id": field(old, "id"),
        "subject": subject,
        "state": state,
        "approvals_sent": u32::from(approval_left),
        "was_auto_rejected": field(old, "rejected_unasked"),
        "is_acknowledged": false,
    }))
}
