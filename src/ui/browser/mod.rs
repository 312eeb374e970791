//! The browser's own services.

pub mod clock;
pub mod page;
pub mod storage;
pub mod text;
