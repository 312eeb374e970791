//! Attempts against production and each other: words, tools, prompts, counts, and the report of them all.

pub mod actions;
pub mod arguments;
pub mod original;
pub mod particulars;
pub mod prompt;
pub mod report;
mod sequence;
pub mod summary;
pub mod tools;
pub mod verdict;
pub mod words;

/// How one item stands between the older side and the newer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DiffKind {
    Same,
    Removed,
    Added,
}
