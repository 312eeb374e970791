//! A conversation's rows.

mod exchange;
mod find;
mod framing;
mod markdown;
mod reading;
mod rows;
