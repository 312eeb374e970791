//! Why runs failed and who was hit: one error per trace, grouped into causes.

pub mod causes;
pub mod customers;
pub mod mask;
pub mod note;
pub mod novelty;
pub mod reading;
pub mod sample;
mod stack;
pub mod view;
