//! Customers who share a name.

use api::customers::Customer;

const SHORTEST_TAG: usize = 4;

/// The end of `customer`'s id, long enough to tell them from their namesakes among `all`. `None` without any.
pub fn tag_among(customer: &Customer, all: &[Customer]) -> Option<String> {
    let is_namesake = |other: &&Customer| other.id != customer.id && other.display_name == customer.display_name;
    let namesakes: Vec<&Customer> = all.iter().filter(is_namesake).collect();
    let id = customer.id.as_str();
    let mut ends = id.char_indices().rev().skip(SHORTEST_TAG - 1).filter_map(|(start, _)| id.get(start..));
    let tag = ends.find(|end| namesakes.iter().all(|other| !other.id.as_str().ends_with(end))).unwrap_or(id);
    (customer.display_name.is_some() && !namesakes.is_empty()).then(|| tag.to_owned())
}
