//! A tool's arguments or result as a small table that can be skimmed.

use api::excerpt::excerpt_of;
use serde_json::Value;

const MOST_ARGUMENTS: usize = 16;
const MOST_RESULT_FACTS: usize = 6;
const MOST_LINES: usize = 6;
const MOST_DETAILS: usize = 12;
const LONGEST_VALUE: usize = 400;
const LONGEST_NAME: usize = 80;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub rows: Vec<Fact>,
    /// Nothing was left out or shortened.
    pub is_whole: bool,
}

/// One field at the top. A list has a line for each item.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    /// It is empty where the value is no object.
    pub name: String,
    pub lines: Vec<Vec<Detail>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Detail {
    /// Its path inside the line, such as `address.city`. It is empty for a bare value.
    pub name: String,
    pub value: String,
    pub is_number: bool,
}

impl Facts {
    pub fn of_arguments(json: &str) -> Self {
        let mut facts = Self::of(json);
        facts.keep_first(MOST_ARGUMENTS);
        facts
    }

    /// Of a long result only the fields with numbers stay, since an amount is what a reader looks for.
    pub fn of_result(json: &str) -> Self {
        let mut facts = Self::of(json);
        if facts.rows.len() > MOST_RESULT_FACTS && facts.rows.iter().any(Fact::has_a_number) {
            facts.rows.retain(Fact::has_a_number);
            facts.is_whole = false;
        }
        facts.keep_first(MOST_RESULT_FACTS);
        facts
    }

    fn of(json: &str) -> Self {
        let mut facts = Self { rows: Vec::new(), is_whole: true };
        match api::json::parse(json.as_bytes()) {
            Ok(Value::Object(fields)) => fields.iter().for_each(|(name, value)| facts.add(name, value)),
            Ok(other) => facts.add("", &other),
            Err(_) => facts.add("", &json.into()),
        }
        facts
    }

    fn keep_first(&mut self, rows: usize) {
        self.is_whole &= self.rows.len() <= rows;
        self.rows.truncate(rows);
    }

    /// A long list keeps its end, since that is where a history has what was just added.
    fn add(&mut self, name: &str, value: &Value) {
        let items =
            value.as_array().filter(|items| !items.is_empty()).map_or(std::slice::from_ref(value), Vec::as_slice);
        let skipped = items.len().saturating_sub(MOST_LINES);
        let mut lines = Vec::new();
        if skipped > 0 {
            self.is_whole = false;
            lines.push(vec![Detail { value: format!("… {skipped} before these"), ..Detail::default() }]);
        }
        for item in items.iter().skip(skipped) {
            let mut details = Vec::new();
            self.flatten("", item, &mut details);
            lines.push(details);
        }
        let name = self.shortened(name, LONGEST_NAME);
        self.rows.push(Fact { name, lines });
    }

    fn flatten(&mut self, path: &str, value: &Value, details: &mut Vec<Detail>) {
        let below = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
        match value {
            _ if details.len() == MOST_DETAILS => self.is_whole = false,
            Value::Object(fields) if !fields.is_empty() => {
                fields.iter().for_each(|(name, inner)| self.flatten(&below(name), inner, details));
            }
            Value::Array(items) if !items.is_empty() => {
                (1..).zip(items).for_each(|(number, item)| self.flatten(&below(&format!("{number}")), item, details));
            }
            _ => {
                let text =
                    value.as_str().filter(|text| !text.is_empty()).map_or_else(|| value.to_string(), str::to_owned);
                let is_number = value.is_number() || is_an_amount(&text);
                let name = self.shortened(path, LONGEST_NAME);
                details.push(Detail { name, value: self.shortened(&text, LONGEST_VALUE), is_number });
            }
        }
    }

    fn shortened(&mut self, text: &str, most_characters: usize) -> String {
        let short = excerpt_of(text, most_characters);
        self.is_whole &= short == text;
        short
    }
}

impl Fact {
    fn has_a_number(&self) -> bool {
        self.lines.iter().flatten().any(|detail| detail.is_number)
    }
}

/// Money often comes as a string, such as "84.50".
pub fn is_an_amount(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches('-').split_once('.').is_some_and(|(whole, cents)| is_digits(whole) && is_digits(cents))
}
