//! Finding the turns that were wrong without an error. Retake shows facts, and the operator judges.

pub mod cards;
pub mod conversations;
pub mod guard_case;
pub mod headline;
pub mod item;
pub mod marks;
pub mod repeats;
pub mod shown;
pub mod view;
pub mod words;
