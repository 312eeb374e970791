//! Attempts against production and each other.

mod arguments;
mod prompt;
mod report;
mod summary;
mod tools;
mod words;
