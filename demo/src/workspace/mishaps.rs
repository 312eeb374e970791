//! The small troubles of generated runs, and the details in error texts.
//!
//! Both are drawn from the run's id, so that a change here moves no count of runs or failures.

use super::{Run, Status, random_id, seeded};
use crate::{clock::format_minute, script::fill};

/// What a flow step says when its tool has failed for good.
const TOOL_FAILURE: &str = "A tool failed, and the step has no fallback.";

pub fn deal(run: &mut Run, is_regressed: bool) {
    let mut rng = seeded(run.id);
    let errors = run.entry.agent.calls().map(|call| &call.errors).filter(|errors| !errors.is_empty()).last();
    let tool_error = errors.and_then(|errors| rng.choice(errors)).map(String::as_str);
    match (run.status, rng.u32(0..100)) {
        (Status::Completed, 0..3) if !run.pre_gated => run.tool_error = tool_error,
        (Status::Completed, 3) => run.is_undelivered = run.participant.is_some(),
        (Status::Failed, 0..30) if !is_regressed && tool_error.is_some() => {
            run.tool_error = tool_error;
            run.failure = Some(TOOL_FAILURE);
        }
        _ => {}
    }
}

impl Run {
    /// Fills in the ids, times and amounts by which two errors of one cause differ.
    pub fn error_text(&self, template: &str) -> String {
        let mut rng = seeded((self.id, template));
        fill(template, self.order)
            .replace("{id}", &random_id(&mut rng).to_string())
            .replace("{time}", &format!("{}:{:02}Z", format_minute(self.start).replace(' ', "T"), rng.u32(0..60)))
            .replace("{tokens}", &format!("{},{:03}", rng.u32(201..260), rng.u32(0..1_000)))
            .replace("{amount}", &format!("{}.{:02}", rng.u32(9..420), rng.u32(0..100)))
    }
}
