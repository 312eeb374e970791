//! The Fruxon API: wire types by resource, each with the calls that return it. Only `client` makes requests.

pub mod agents;
pub mod approvals;
pub mod call;
#[cfg(target_arch = "wasm32")]
pub mod client;
pub mod clock;
pub mod customers;
pub mod drafts;
pub mod error;
pub mod frames;
pub mod health;
pub mod ids;
pub mod json;
mod json_text;
pub mod judge;
pub mod lenient;
pub mod paging;
pub mod payload;
pub mod reliability;
pub mod revisions;
pub mod runs;
pub mod sandbox;
pub mod topics;
pub mod wire;
