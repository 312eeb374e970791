//! A changed turn as a case, with the check that one side passes and the other fails.

use itertools::Itertools;
use serde_json::Value;

use super::{
    TurnChange, TurnTrial,
    conduct::Conduct,
    free_arguments::{same_values, values_at},
    rule::Weighing,
};
use crate::{
    actions::arguments::{is_a_number, pointers},
    cases::{ArgumentRule, Case, Check, Expected, Scores, Verdict, WriteCheck, findings},
    fork::Side,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    Intended,
    NotIntended,
}

impl Intent {
    pub const ALL: [Self; 2] = [Self::Intended, Self::NotIntended];

    pub fn label(self) -> &'static str {
        match self {
            Self::Intended => "Intended",
            Self::NotIntended => "Not intended",
        }
    }

    /// The side that acts rightly, and the other.
    fn sides(self) -> [Side; 2] {
        if self == Self::Intended { [Side::Draft, Side::Deployed] } else { [Side::Deployed, Side::Draft] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FittingCase {
    pub case: Case,
    /// Whether the right side passes it and the other fails. No check tells two equal refunds from one, for example.
    pub tells_the_sides_apart: bool,
}

impl TurnTrial {
    /// `None` unless the turn changed. The name holds no word of the customer's, since cases go into git. `random` makes
    /// the id unique.
    pub fn fitting_case(&self, intent: Intent, random: &str) -> Option<FittingCase> {
        let change = self.verdict()?.change()?;
        let weighing = Weighing::of(self);
        let expect = fitting_checks(change, &weighing, intent)?;
        let verdict = |side: Side| {
            let usual = weighing.ways(side).into_iter().next()?;
            Some(Verdict::of(&findings(&expect, &usual.example, &Scores::default())))
        };
        let tells_the_sides_apart = intent.sides().map(verdict) == [Some(Verdict::Pass), Some(Verdict::Fail)];
        let what = [Some(change.kind.label().to_lowercase()), change.tool_title().map(|title| format!("({title})"))];
        let message = self.real.message;
        let name = format!("{}: {} at message {message}", intent.label(), what.into_iter().flatten().join(" "));
        let case = Case::at(Case::new_id(&name, random), name, self.real.topic.clone(), message, expect);
        Some(FittingCase { case, tells_the_sides_apart })
    }
}

fn fitting_checks(change: &TurnChange, weighing: &Weighing, intent: Intent) -> Option<Vec<Check>> {
    let [right_side, wrong_side] = intent.sides();
    let right = weighing.usual(right_side)?;
    let wrong = weighing.usual(wrong_side)?;
    let write = |tool: &str| Check::Write(write_check(tool, weighing, right_side, wrong));
    let Some(tool) = change.action() else {
        // A turn that writes has no ending to compare, so its write is what shows that it went well.
        let first_write = right.writes.first().map(|first| write(&first.tool));
        return Some(vec![first_write.unwrap_or(Check::Outcome(right.ending.unwrap_or(Expected::Replied)))]);
    };
    Some(match (right.calls_of(tool).count(), wrong.calls_of(tool).count()) {
        (0, 0) if right.hands_off => vec![Check::ToolCalled(tool.into())],
        (0, _) => vec![Check::ToolNotCalled(tool.into())],
        (more, fewer @ 1..) if more > fewer => vec![write(tool), Check::ToolOrder(vec![tool.into(); more])],
        _ => vec![write(tool)],
    })
}

/// It keeps the numbers. A text may be a customer's data, so it is kept only where it is the difference.
fn write_check(tool: &str, weighing: &Weighing, right_side: Side, wrong: &Conduct) -> WriteCheck {
    let right = weighing.usual_attempts(right_side);
    let calls = right.iter().take(1).chain([&wrong]).flat_map(|turn| turn.calls_of(tool));
    let rule = |pointer: String| {
        let values = values_at(right.first()?, tool, &pointer);
        let wrong_values = values_at(wrong, tool, &pointer);
        let is_steady = right.iter().all(|attempt| same_values(&values, &values_at(attempt, tool, &pointer)));
        let is_the_difference = !wrong_values.is_empty() && !same_values(&values, &wrong_values);
        let is_kept = is_the_difference || values.iter().copied().all(is_a_number);
        let rule = match values.into_iter().unique().cloned().collect::<Vec<Value>>().as_slice() {
            [] => return None,
            [one] => ArgumentRule::Equals(one.clone()),
            several => ArgumentRule::OneOf(several.to_vec()),
        };
        (is_steady && is_kept && !weighing.free.has(tool, &pointer)).then_some((pointer, rule))
    };
    let args = calls.flat_map(|call| call.arguments.iter().flat_map(pointers)).unique().filter_map(rule).collect();
    WriteCheck { tool: tool.into(), args }
}
