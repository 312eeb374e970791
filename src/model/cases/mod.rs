//! Checks on a turn, the saved cases that carry them, and a run of those cases.

mod case;
mod check;
pub mod cost;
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

pub use case::{Case, Exported, MOST_CASES, check_room, storage_key};
pub use check::{Check, CheckKind, Expected};
pub use evidence::{Ending, Evidence};
pub use fork_checks::ForkChecks;
pub use import::{Import, Replacement};
pub use messages::{Command, Event, Phase, Plan, RunState, Ticket};
pub use played::{Halt, PendingWrite, Played, Versions};
pub use result::{CaseResult, Sample};
pub use run::{MOST_AT_ONCE, Run};
pub use scores::{Question, Score, Scores};
pub use standing::{Standing, Tally};
pub use summary::Summary;
pub use verdict::{Finding, Verdict, findings};

/// Said wherever results of a run are shown.
pub const REJECTED_WRITES_CAVEAT: &str = "Every write is held and rejected, and every consult is declined. \
    What an agent does after a rejected write is not what it would do in production.";
