//! Short ways to write what an attempt did, and to play a turn to its verdict.

use api::{ids::MessageId, outcome::Outcome, tools::HAND_OFF};
use model::{
    actions::kinds::ToolKind,
    backtest::{RealTurnSample, TurnTrial},
    cases::{Deed, Evidence, Scores, Trial},
    fork::Side,
};
use serde_json::Value;

pub fn says(reply: &str) -> Evidence {
    Evidence {
        sent: "I want my money back".into(),
        reply: reply.into(),
        outcome: Some(Outcome::Replied),
        ..Evidence::default()
    }
}

/// The first `held` calls are asked for together and rejected. A call with null arguments tells none.
pub fn asks(calls: &[(&str, Value)], held: usize) -> Evidence {
    let deed = |(place, (tool, arguments)): (usize, &(&str, Value))| Deed {
        place,
        tool: (*tool).into(),
        kind: if *tool == HAND_OFF { ToolKind::HandOff } else { ToolKind::Write },
        arguments: (!arguments.is_null()).then(|| arguments.to_string()),
    };
    Evidence {
        tools: calls.iter().map(|(tool, _)| (*tool).into()).collect(),
        deeds: calls.iter().enumerate().map(deed).collect(),
        first_writes_end: (held > 0).then_some(held),
        was_refused: held > 0,
        ..says("One moment")
    }
}

pub fn writes(tool: &str, arguments: Value) -> Evidence {
    asks(&[(tool, arguments)], 1)
}

pub fn hands_off() -> Evidence {
    asks(&[(HAND_OFF, Value::Null)], 0)
}

/// Its place in the sample is its message's id.
pub fn trial(place: usize, original: Evidence, is_by_deployed: bool) -> TurnTrial {
    let real = RealTurnSample {
        run: format!("run-{place}").as_str().into(),
        topic: format!("topic-{}", place / 2).as_str().into(),
        message: MessageId(place as i64),
        at: Some(1_780_000_000_000 + place as i64 * 60_000),
        revision: Some(if is_by_deployed { 6 } else { 5 }),
        is_by_deployed,
        original: Evidence { was_refused: false, ..original },
    };
    TurnTrial::new(real, place)
}

/// `attempt` is given the side, and how many attempts that side has had.
pub fn played(mut turn: TurnTrial, mut attempt: impl FnMut(Side, usize) -> Evidence) -> TurnTrial {
    while let Some(side) = turn.wanted().pop() {
        let evidence = attempt(side, turn.attempts_on(side).len());
        turn.record(side, vec![evidence], &Scores::default());
    }
    turn
}
