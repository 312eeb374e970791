//! Checks on a turn, the saved cases that carry them, and the run that plays cases or a backtest.

mod case;
mod checks;
pub mod cost;
mod deleted;
mod engine;
pub mod file;
mod fork_checks;
mod from_fork;
mod import;
mod messages;
mod played;
pub mod report;
mod result;
mod run;
mod spending;
mod standing;
mod summary;
pub mod team;
mod trial;

pub use case::{Case, Exported, FurtherTurn, MOST_CASES, MOST_FURTHER_TURNS, check_room};
pub use checks::{
    ArgumentChoice, ArgumentRule, Check, CheckKind, CheckResult, Deed, Evidence, Example, ExampleRole, Expected,
    JudgeQuestion, KnownTools, ORIGINAL, Offer, RuleKind, Score, Scores, Verdict, WriteCheck, findings, original_after,
};
pub use deleted::Deletions;
pub use fork_checks::ForkChecks;
pub use import::{Import, Replacement};
pub use messages::{Phase, RunCommand, RunEvent, RunPlan, RunState, Ticket};
pub use played::{Halt, PendingWrite, Played, Versions};
pub use result::{CaseResult, CheckedTurn, Sample};
pub use run::{CaseRun, MOST_AT_ONCE, TrialRun};
pub use spending::{CostLimit, Spending};
pub use standing::{Standing, Tally};
pub use summary::Summary;
pub use trial::Trial;

/// On each side, unless the operator asks for another number.
pub const USUAL_ATTEMPTS: u8 = 3;

/// Said wherever results of a run are shown.
pub const REJECTED_WRITES_CAVEAT: &str = "Retake rejects every write that the agent asks for, and declines its questions to colleagues. \
    After a rejected write, the agent acts differently than it would with a customer. \
    A connection that only simulates its calls makes no real write, so nothing is rejected there.";
