//! Lists that take several pages to read.

pub mod conversations;
pub mod draw;
pub mod failed_runs;
pub mod listing;
