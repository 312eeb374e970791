//! Numbers as people and tools write them. They are compared by their digits, since a float would make two large ids
//! equal.

use itertools::Itertools;
use rust_decimal::Decimal;
use serde_json::{Number, Value};

pub const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₪'];

/// The text with each number in one spelling: `1,200.50` becomes `1200.5`, and `84,00` becomes `84`. What is no plain
/// number, such as `1.10.2026`, stays as it is.
pub fn with_plain_numbers(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, from_digit)) =
        rest.find(|letter: char| letter.is_ascii_digit()).and_then(|at| rest.split_at_checked(at))
    {
        let length = (0..).take_while(|at| from_digit.as_bytes().get(*at..).is_some_and(goes_on)).count();
        let Some((number, after)) = from_digit.split_at_checked(length) else { break };
        plain.push_str(before);
        plain.push_str(&plain_number(number).unwrap_or_else(|| number.to_owned()));
        rest = after;
    }
    plain + rest
}

/// Whether the first of these bytes belongs to the number before it.
fn goes_on(rest: &[u8]) -> bool {
    matches!(rest, [b'0'..=b'9', ..] | [b'.' | b',', b'0'..=b'9', ..])
}

/// One or two digits after the last mark are a fraction, and groups of three are thousands. `1.200` could be either.
fn plain_number(number: &str) -> Option<String> {
    let (whole, fraction, group_mark) = match number.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() <= 2 => {
            let has_a_decimal_comma = number.as_bytes().get(whole.len()) == Some(&b',');
            (whole, fraction.trim_end_matches('0'), if has_a_decimal_comma { '.' } else { ',' })
        }
        _ => (number, "", ','),
    };
    let groups = whole.split(group_mark).collect_vec();
    let (first, thousands) = groups.split_first()?;
    let is_grouped = first.len() <= 3 && !first.starts_with('0') && thousands.iter().all(|group| group.len() == 3);
    let digits = groups.concat();
    let is_plain = (thousands.is_empty() || is_grouped) && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_plain.then(|| if fraction.is_empty() { digits } else { format!("{digits}.{fraction}") })
}

/// Reads `40`, `$1,200.50`, `84,50 €` or `.5`.
pub fn typed_number(text: &str) -> Option<Number> {
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || CURRENCIES.contains(&letter));
    let text = if text.starts_with(['.', ',']) { format!("0{text}") } else { text.to_owned() };
    text.parse().or_else(|_| with_plain_numbers(&text).parse()).ok()
}

/// A number's value, also where it is in a string such as `"84.50"`. `None` past 28 digits.
pub fn decimal(value: &Value) -> Option<Decimal> {
    match value {
        Value::Number(number) if number.as_str().contains(['e', 'E']) => Decimal::from_scientific(number.as_str()).ok(),
        Value::Number(number) => Decimal::from_str_exact(number.as_str()).ok(),
        // JSON's grammar keeps a code such as "007" apart from the number 7.
        Value::String(text) => Decimal::from_str_exact(text.parse::<Number>().ok()?.as_str()).ok(),
        _ => None,
    }
}

/// `40`, `40.0` and `"40"` are the same value, at any depth. The order of keys does not count.
pub fn same_value(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Array(first), Value::Array(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(first, second)| same_value(first, second))
        }
        (Value::Object(own), Value::Object(other)) => own.keys().chain(other.keys()).all(|key| {
            // To the API, a null is an absent value.
            same_value(own.get(key).unwrap_or(&Value::Null), other.get(key).unwrap_or(&Value::Null))
        }),
        (Value::Number(number), Value::String(text)) | (Value::String(text), Value::Number(number))
            if number.as_str() == text =>
        {
            true
        }
        _ => first == second || decimal(first).is_some_and(|first| Some(first) == decimal(second)),
    }
}
