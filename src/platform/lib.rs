//! The browser as plain functions, and the few pieces that tie their lifetime to a view's.
#![cfg(target_arch = "wasm32")]

mod abort;
pub mod clock;
pub mod fetch;
pub mod focus;
pub mod frame;
pub mod history;
pub mod keys;
pub mod lasting;
pub mod locks;
pub mod page;
pub mod storage;
pub mod tab_order;
pub mod task;
pub mod text;
pub mod transfer;
