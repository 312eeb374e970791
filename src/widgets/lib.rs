//! Components that take props. They know no request and no route.
#![cfg(target_arch = "wasm32")]

pub mod button;
pub mod dialog;
pub mod diff;
pub mod disclosure;
pub mod facts;
pub mod fields;
pub mod icon;
pub mod lasting_for;
pub mod length_limit;
pub mod message_text;
pub mod on_sight;
pub mod popover;
pub mod prompt_diff;
pub mod status;
pub mod table;
pub mod text_fields;
pub mod text_line;
pub mod tool_call;
pub mod tool_details;
pub mod windowed;
