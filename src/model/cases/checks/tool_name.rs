//! Whether a name in a check means a tool. Letter case and separators do not count.

/// `refund` and `issue refund` are both parts of `payments.issue_refund`.
pub(super) fn is_part_of(name: &str, tool: &str) -> bool {
    letters(tool).contains(&letters(name))
}

/// For the checks that are about one tool. `get_order` names `orders.get_order`, and not `orders.get_order_history`.
pub(super) fn names(name: &str, tool: &str) -> bool {
    let name = letters(name);
    !name.is_empty() && letters(tool).ends_with(&name)
}

fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
