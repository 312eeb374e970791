//! Finding customers, which the API calls participants, by name or address.

use serde::Deserialize;

use crate::{
    call::{Read, Target},
    ids::Id,
    paging::ListPage,
    wire::non_blank,
};

pub const MOST_MATCHES: usize = 12;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Customer {
    pub id: Id,
    #[serde(default, deserialize_with = "non_blank")]
    pub display_name: Option<String>,
}

/// The first matches in the whole workspace.
pub fn search(text: &str) -> Read<ListPage<Customer>> {
    // Without `tier` the API lists only curated participants, and someone who simply wrote in is ambient.
    let both_tiers = Target::new("/participants").with("query", text).with("tier", "CURATED").with("tier", "AMBIENT");
    both_tiers.with("pageSize", MOST_MATCHES).needs("participants:read").read()
}
