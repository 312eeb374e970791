//! Each agent's saved cases, the judge's scores, and the run of cases that goes on between pages.

mod kept;

pub use kept::{count_saved, delete_saved, forget_runs};
