//! What is known of the run that answered the customer, beyond its reply.

use api::runs::{Run, RunStatus, TraceStep};

use crate::{
    fork::Fork,
    runs::trace::{ToolUse, failure, tool_uses},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OriginalRun {
    pub revision: Option<u32>,
    /// `Unknown` where its record is not at hand.
    pub status: RunStatus,
    pub waits_for_approval: bool,
    pub error: Option<String>,
    /// `None` where the trace is not at hand, which is not the same as no tools.
    pub tools: Option<Vec<ToolUse>>,
}

impl OriginalRun {
    pub fn new(run: Option<&Run>, trace: Option<&[TraceStep]>) -> Self {
        let status = run.map(|run| run.status).unwrap_or_default();
        Self {
            revision: run.and_then(|run| run.agent_revision),
            status,
            waits_for_approval: run
                .is_some_and(|run| run.waiting_for.as_ref().is_some_and(|kind| kind.contains("APPROVAL"))),
            error: trace.filter(|_| status == RunStatus::Failed).and_then(failure),
            tools: trace.map(tool_uses),
        }
    }

    pub fn tool_names(&self) -> Option<Vec<String>> {
        Some(self.tools.as_ref()?.iter().map(|tool| tool.name.clone()).collect())
    }

    /// What has to be said beside the original reply, or in its place.
    pub fn explanation(&self, fork: &Fork) -> Option<&'static str> {
        let has_reply = fork.original.reply.is_some() || fork.original_is_lost;
        Some(match self.status {
            RunStatus::Failed if has_reply => "The run failed.",
            RunStatus::Failed => "The run failed and left no reply.",
            RunStatus::Waiting if self.waits_for_approval => "The run has not ended: it is waiting for an approval.",
            RunStatus::Waiting => "The run has not ended: it is waiting for an approval or an answer.",
            RunStatus::InProgress => "The run has not ended yet.",
            RunStatus::Cancelled => "The run was cancelled.",
            RunStatus::Rejected => "The platform rejected the run, so it never started.",
            _ if fork.original_is_lost => {
                "Browser storage was full, so the reply was not kept. It is in the transcript."
            }
            _ if has_reply => return None,
            RunStatus::Completed => "The agent left no reply to this message.",
            RunStatus::Unknown => {
                "No reply is recorded. The run may still be waiting for an approval, or may have ended with no reply."
            }
        })
    }
}

pub const NO_PREFETCH: &str = "This agent looks up some data before each turn (its prefetch tools). That is skipped while writes are held, so it may know less here than in the original run.";
