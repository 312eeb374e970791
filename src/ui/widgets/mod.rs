//! Pieces that several screens use.

pub mod controls;
pub mod customer;
pub mod dialog;
pub mod icon;
pub mod message_text;
pub mod status;
pub mod table;
