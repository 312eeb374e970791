//! Numbers, lists and JSON as the reader sees them.

use api::paging::{Bounded, Extent, MOST_PAGES, STALLED};
use serde_json::Value;

/// Stands where the data holds no value.
pub const NO_VALUE: &str = "–";

/// `1,234,567`
pub fn count(number: u64) -> String {
    match number / 1_000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", count(thousands), number % 1_000),
    }
}

/// `1 run`, `2 runs`
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as u64), if number == 1 { "" } else { "s" })
}

/// `a, b and c`, or `None` for no items.
pub fn listed(items: &[impl AsRef<str>]) -> Option<String> {
    let (last, others) = items.split_last()?;
    let others: Vec<&str> = others.iter().map(AsRef::as_ref).collect();
    Some(if others.is_empty() { last.as_ref().into() } else { format!("{} and {}", others.join(", "), last.as_ref()) })
}

/// Says that a list may go on past what was read. `what` is its rows' name, such as "agents".
pub fn shortfall<T>(list: &Bounded<T>, what: &str) -> Option<String> {
    let read = count(list.len() as u64);
    match list.extent {
        Extent::Whole => None,
        Extent::Cut => {
            Some(format!("The list of {what} passes the limit of {MOST_PAGES} pages. Only its first {read} are known."))
        }
        Extent::Stalled => Some(format!("Only the first {read} {what} are known. {STALLED}")),
    }
}

/// A share from 0 to 1. Rounding never turns "some" into none or all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        0.0 => "0%".into(),
        100.0 => "100%".into(),
        ..0.005 => "<0.01%".into(),
        99.95.. => ">99.9%".into(),
        value @ ..10.0 => format!("{value:.2}%"),
        value => format!("{value:.1}%"),
    }
}

/// `+1.5`, `−0.25`
pub fn signed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
    let sign = if is_zero {
        "±"
    } else if value < 0.0 {
        "−"
    } else {
        "+"
    };
    format!("{sign}{digits}")
}

pub fn duration(ms: f64) -> String {
    match ms {
        ..999.5 => format!("{ms:.0} ms"),
        ..9_995.0 => format!("{:.2} s", ms / 1_000.0),
        ..120_000.0 => format!("{:.1} s", ms / 1_000.0),
        _ => format!("{:.1} min", ms / 60_000.0),
    }
}

/// A run's cost, which is never rounded down to nothing.
pub fn cost(dollars: f64) -> String {
    if dollars > 0.0 && dollars < 0.0001 { "< $0.0001".into() } else { format!("${dollars:.4}") }
}

/// A sum of money: `$1.20`, or `$0.0042` where cents would round it away.
pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.01 { cost(amount) } else { format!("${amount:.2}") }
}

pub fn or_none(value: Option<f64>, show: fn(f64) -> String) -> String {
    value.map_or(NO_VALUE.into(), show)
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1_000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

/// Indented JSON with every digit kept. A string that holds JSON is opened, and any other is shown bare.
pub fn json(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => match api::json::parse(text.as_bytes()) {
            Ok(inner @ (Value::Object(_) | Value::Array(_))) => json(&inner),
            _ => Some(text.clone()).filter(|text| !text.is_empty()),
        },
        other => Some(format!("{other:#}")),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
