//! The cases file, which a team keeps in git.

use std::collections::BTreeMap;

use api::{
    excerpt::{excerpt, excerpt_of},
    ids::Id,
    order::InOrder,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Case, Check, MOST_FURTHER_TURNS, check_room};
use crate::format::capitalised;

/// A browser stores about five million characters, and one can take three bytes in a file.
pub const MOST_FILE_BYTES: usize = 20 * 1024 * 1024;
const LONGEST_MISTAKE: usize = 400;
const FORMAT: &str = "retake-cases";
const LATEST_VERSION: u64 = 2;

#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    version: u64,
    agent: &'a Id,
    cases: Vec<&'a Case>,
}

/// The cases are in the order of their ids, so that the same cases give the same bytes in any browser. A file that
/// needs nothing of version 2 is written as version 1, which an older Retake can read.
pub fn write<'a>(agent: &'a Id, cases: impl IntoIterator<Item = &'a Case>) -> String {
    let cases = cases.in_order_of(|case| case.id.as_str());
    let needs_version_2 = |case: &&Case| !case.then.is_empty() || case.checks().any(Check::is_of_version_2);
    let version = if cases.iter().any(needs_version_2) { 2 } else { 1 };
    let file = Written { format: FORMAT, version, agent, cases };
    serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
}

/// Asked before a file is read, so that a huge one is refused at once.
pub fn check_size(bytes: usize) -> Result<(), String> {
    if bytes > MOST_FILE_BYTES {
        return Err(format!("The file is larger than the limit of {} MB.", MOST_FILE_BYTES >> 20));
    }
    Ok(())
}

/// Refuses cases whose export could not be imported again.
pub fn check_fit<'a>(agent: &'a Id, cases: impl IntoIterator<Item = &'a Case>) -> Result<(), String> {
    let too_large =
        |_| format!("The agent's cases would pass the limit of {} MB for their file.", MOST_FILE_BYTES >> 20);
    check_size(write(agent, cases).len()).map_err(too_large)
}

/// All of the file's cases, or the reason why none can be taken.
pub fn read(bytes: &[u8], agent: &Id) -> Result<Vec<Case>, String> {
    #[derive(Deserialize)]
    struct Body {
        cases: Vec<Case>,
    }

    check_size(bytes.len())?;
    let text = str::from_utf8(bytes).map_err(|_| "The file is not UTF-8 text. Save it as UTF-8.")?;
    let text = text.trim_start_matches('\u{feff}');
    if text.trim().is_empty() {
        return Err("The file is empty.".into());
    }
    // The heading is read first, since a later version may give its cases another shape.
    let json = serde_json::from_str(text);
    check_heading(&json.map_err(|error| format!("The file is not valid JSON: {error}."))?, agent)?;
    let body: Body =
        serde_json::from_str(text).map_err(|error| format!("The file has a mistake. {}.", sentence(&error)))?;
    each_once(body.cases)
}

/// The agent that the file names, if it can be read that far.
pub fn agent_of(bytes: &[u8]) -> Option<String> {
    Some(api::json::parse(bytes).ok()?.get("agent")?.as_str()?.trim().to_owned())
}

fn sentence(error: &serde_json::Error) -> String {
    capitalised(&excerpt_of(&error.to_string(), LONGEST_MISTAKE))
}

fn check_heading(file: &Value, agent: &Id) -> Result<(), String> {
    let field = |name: &str| match file.get(name) {
        Some(Value::String(text)) => text.trim().to_owned(),
        Some(Value::Number(number)) => number.to_string(),
        _ => String::new(),
    };
    if field("format") != FORMAT {
        return Err(format!("This is not a cases file: its “format” must be “{FORMAT}”."));
    }
    match field("version").parse::<f64>() {
        Ok(1.0 | 2.0) => {}
        Ok(version) if version > LATEST_VERSION as f64 => {
            return Err(format!(
                "The file is of version {version}, and this Retake reads up to version {LATEST_VERSION}. Update Retake."
            ));
        }
        _ => return Err("The file's “version” must be 1 or 2.".into()),
    }
    match field("agent") {
        named if named.is_empty() => return Err("The file names no “agent”.".into()),
        named if named != agent.as_str() => {
            return Err(format!("The file is for the agent “{}”, and this is “{agent}”.", excerpt(&named)));
        }
        _ => {}
    }
    check_room(file.get("cases").and_then(Value::as_array).map_or(0, Vec::len))
}

/// A merge in git can leave a case twice. That is harmless only while both are the same.
fn each_once(cases: Vec<Case>) -> Result<Vec<Case>, String> {
    let mut by_id = BTreeMap::new();
    for (index, case) in cases.into_iter().enumerate() {
        let case = case.tidied().map_err(|why| format!("Case {} of the file is not complete. {why}", index + 1))?;
        let too_long = (case.then.len() > MOST_FURTHER_TURNS)
            .then(|| format!("It has {} further turns, and the limit is {MOST_FURTHER_TURNS}", case.then.len()));
        if let Some(why) = too_long.or_else(|| case.checks().find_map(|check| check.can_be_met().err())) {
            return Err(format!(
                "Case {} of the file, “{}”, cannot be used. {why}.",
                index + 1,
                excerpt(case.id.as_str())
            ));
        }
        if by_id.insert(case.id.to_string(), case.clone()).is_some_and(|earlier| earlier != case) {
            return Err(format!("Two different cases in the file have the id “{}”.", excerpt(case.id.as_str())));
        }
    }
    Ok(by_id.into_values().collect())
}
