//! From a series to marks.

mod reduce;
mod scene;
mod ticks;
