//! Attempts against production and each other.

mod prompt;
mod report;
mod summary;
mod tools;
mod words;
