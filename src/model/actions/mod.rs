//! What an agent does besides answering. An *action* is a write or a hand-off.

pub mod arguments;
pub mod facts;
pub mod kinds;
pub mod usage;
