//! The Fruxon API: wire types by resource, each with the calls that return it. Requests leave through a
//! `Transport`, so nothing here knows the browser.

pub mod agents;
pub mod approvals;
pub mod call;
pub mod client;
pub mod clock;
pub mod connection;
pub mod connectors;
pub mod conversation_counts;
pub mod customers;
pub mod digest;
pub mod drafts;
pub mod error;
pub mod excerpt;
pub mod frames;
pub mod hand_offs;
pub mod health;
pub mod ids;
pub mod json;
mod json_text;
pub mod judge;
pub mod lenient;
pub mod order;
pub mod outcome;
pub mod paging;
pub mod payload;
pub mod reliability;
pub mod reviewer;
pub mod revisions;
pub mod runs;
pub mod sandbox;
pub mod static_file;
pub mod tools;
pub mod topics;
pub mod transport;
pub mod wire;
pub mod writer;
