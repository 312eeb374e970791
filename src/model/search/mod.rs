//! Searches that the API answers only in part, and what the page has to say about them.

pub mod conversations;
pub mod runs;
