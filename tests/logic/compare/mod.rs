//! Attempts against production and each other.

mod actions;
mod arguments;
mod prompt;
mod report;
mod summary;
mod tools;
mod words;
