//! From a series to marks in device pixels: `plot` picks values, `reduce` thins them, `scene` places them.

pub mod plot;
pub mod reduce;
pub mod scene;
pub mod ticks;
