//! What an operator expects of a turn, and whether a turn met it.

mod argument_choice;
mod check;
mod evidence;
mod guard;
mod kind;
mod known_tools;
mod offers;
mod on_replies;
mod on_tools;
mod original;
mod pattern;
mod phrase;
mod reading;
mod scores;
mod tool_name;
mod verdict;
mod write;

pub use argument_choice::{ArgumentChoice, RuleKind};
pub use check::{Check, Expected};
pub use evidence::{Deed, Evidence};
pub use kind::CheckKind;
pub use known_tools::KnownTools;
pub use offers::{Example, ExampleRole, ORIGINAL, Offer};
pub use original::original_after;
pub use scores::{JudgeQuestion, Score, Scores};
pub use verdict::{CheckResult, Verdict, findings};
pub use write::{ArgumentRule, WriteCheck};
