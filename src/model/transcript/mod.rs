//! A conversation's rows: who wrote them, how they read, where they lie on the page, and how to find one.

pub mod exchange;
pub mod find;
pub mod framing;
pub mod markdown;
pub mod reading;
pub mod rows;
