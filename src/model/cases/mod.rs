//! Checks on a turn, the saved cases that carry them, and a run of those cases.

mod case;
mod check;
pub mod cost;
mod deleted;
mod engine;
mod evidence;
pub mod file;
mod fork_checks;
mod import;
mod messages;
mod played;
pub mod report;
mod result;
mod run;
mod scores;
mod standing;
mod summary;
mod verdict;

pub use case::{Case, Exported, MOST_CASES, check_room};
pub use check::{Check, CheckKind, Expected};
pub use deleted::Deletions;
pub use evidence::Evidence;
pub use fork_checks::ForkChecks;
pub use import::{Import, Replacement};
pub use messages::{Phase, RunCommand, RunEvent, RunPlan, RunState, Ticket};
pub use played::{Halt, PendingWrite, Played, Versions};
pub use result::{CaseResult, Sample};
pub use run::{CaseRun, MOST_AT_ONCE};
pub use scores::{JudgeQuestion, Score, Scores};
pub use standing::{Standing, Tally};
pub use summary::Summary;
pub use verdict::{CheckResult, Verdict, findings};

/// Said wherever results of a run are shown.
pub const REJECTED_WRITES_CAVEAT: &str = "Retake rejects every write that the agent asks for, and declines its questions to colleagues. \
    After a rejected write, the agent acts differently than it would with a customer. \
    A connection that only simulates its calls makes no real write, so nothing is rejected there.";
