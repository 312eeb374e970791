mod estimate;
mod fitting;
mod particulars;
mod records;
mod rule;
mod sample;
mod simulation;
pub mod turns;
mod words;
