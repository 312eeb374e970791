//! A saved turn with its checks. It holds ids and what the operator typed or ticked, and nothing else of the transcript.

use api::{
    ids::{Id, MessageId},
    wire::Millis,
};
use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Check;
use crate::{
    format::count,
    stored::{Migration, Stored},
};

pub const MOST_CASES: usize = 1_000;
pub const MOST_FURTHER_TURNS: usize = 5;
const LONGEST_SLUG: usize = 40;
const SUFFIX_LENGTH: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a case")]
pub struct Case {
    pub id: Id,
    pub name: String,
    pub topic: Id,
    #[serde(serialize_with = "as_text")]
    pub message: MessageId,
    /// What is sent in place of the customer's own words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub expect: Vec<Check>,
    #[serde(default, skip_serializing_if = "Vec::is_empty", deserialize_with = "null_as_empty")]
    pub then: Vec<FurtherTurn>,
}

/// What the customer says next, in the same sandbox.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a further turn, with its text and its checks")]
pub struct FurtherTurn {
    pub text: String,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub expect: Vec<Check>,
}

fn null_as_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<Vec<T>, D::Error> {
    Option::deserialize(input).map(Option::unwrap_or_default)
}

/// Many programs that read JSON round an integer above 2^53.
fn as_text<S: Serializer>(message: &MessageId, out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(message)
}

impl Stored for Case {
    const KEY: &'static str = "retake.case";
    /// Version 2 adds kinds of check, and further turns.
    const MIGRATIONS: &'static [Migration] = &[Some];
}

impl Case {
    /// A case of one turn, which sends the customer's own words.
    pub fn at(id: Id, name: String, topic: Id, message: MessageId, expect: Vec<Check>) -> Self {
        Self { id, name, topic, message, text: None, note: None, expect, then: Vec::new() }
    }

    /// An id that reads well in a file. The end of `random` keeps two tabs, or two colleagues, from choosing the same
    /// one.
    pub fn new_id(name: &str, random: &str) -> Id {
        let name: String = name.to_lowercase().chars().take(LONGEST_SLUG).collect();
        let suffix = random.get(random.len().saturating_sub(SUFFIX_LENGTH)..).unwrap_or(random);
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        words.chain([suffix]).join("-").as_str().into()
    }

    /// Drops the space around its names and its blank parts, or says what it lacks. `text` keeps every byte.
    pub fn tidied(self) -> Result<Self, &'static str> {
        let case = Self {
            id: self.id.as_str().trim().into(),
            name: self.name.trim().to_owned(),
            topic: self.topic.as_str().trim().into(),
            text: self.text.filter(|text| !text.trim().is_empty()),
            note: self.note.map(|note| note.trim().to_owned()).filter(|note| !note.is_empty()),
            ..self
        };
        if case.name.is_empty() {
            return Err("A case needs a name.");
        }
        if case.id.as_str().is_empty() {
            return Err("A case needs an id.");
        }
        if !case.topic.fits_in_a_path() {
            return Err("A case needs the id of its conversation as its topic.");
        }
        if case.then.iter().any(|turn| turn.text.trim().is_empty()) {
            return Err("Each further turn needs the customer's message.");
        }
        Ok(case)
    }

    /// The checks of each turn.
    pub fn turns(&self) -> impl Iterator<Item = &[Check]> {
        [self.expect.as_slice()].into_iter().chain(self.then.iter().map(|turn| turn.expect.as_slice()))
    }

    /// Each turn is a real run.
    pub fn turn_count(&self) -> usize {
        1 + self.then.len()
    }

    /// Those of all its turns.
    pub fn checks(&self) -> impl Iterator<Item = &Check> {
        self.turns().flatten()
    }

    pub fn has_checks(&self) -> bool {
        self.checks().next().is_some()
    }

    /// Whether a result of one is a result of the other. A name or a note changes nothing that runs.
    pub fn tests_the_same(&self, other: &Self) -> bool {
        self.message == other.message
            && self.text == other.text
            && self.expect == other.expect
            && self.then == other.then
    }

    /// Two edits of `base` as one. Where both changed a part differently, `mine` wins, and the part is named.
    pub fn merged(base: &Self, mine: Self, theirs: &Self) -> (Self, Vec<&'static str>) {
        let mut clashes = Vec::new();
        let mut pick = |part: &'static str, read: fn(&Self) -> Option<&String>| {
            let [base, mine, theirs] = [base, &mine, theirs].map(read);
            if mine != base && theirs != base && mine != theirs {
                clashes.push(part);
            }
            if mine == base { theirs.cloned() } else { mine.cloned() }
        };
        let name = pick("name", |case| Some(&case.name)).unwrap_or_default();
        let text = pick("customer message", |case| case.text.as_ref());
        let note = pick("note", |case| case.note.as_ref());
        let kept = mine.expect.iter().filter(|check| theirs.expect.contains(check) || !base.expect.contains(check));
        let added = theirs.expect.iter().filter(|check| !base.expect.contains(check) && !mine.expect.contains(check));
        if mine.then != base.then && theirs.then != base.then && mine.then != theirs.then {
            clashes.push("further turns");
        }
        let then = if mine.then == base.then { &theirs.then } else { &mine.then }.clone();
        (Self { name, text, note, expect: kept.chain(added).cloned().collect(), then, ..theirs.clone() }, clashes)
    }

    /// The parts in which `other` differs, in an operator's words.
    pub fn differences(&self, other: &Self) -> Vec<&'static str> {
        let parts = [
            ("name", self.name != other.name),
            ("turn", self.topic != other.topic || self.message != other.message),
            ("customer message", self.text != other.text),
            ("note", self.note != other.note),
            ("checks", self.expect != other.expect),
            ("further turns", self.then != other.then),
        ];
        parts.into_iter().filter(|(_, differs)| *differs).map(|(part, _)| part).collect()
    }
}

/// Refuses a number of cases that one agent may not have.
pub fn check_room(cases: usize) -> Result<(), String> {
    if cases <= MOST_CASES {
        return Ok(());
    }
    let wanted = count(cases as u64);
    let most = count(MOST_CASES as u64);
    Err(format!("That would make {wanted} cases, and the limit is {most} for an agent."))
}

/// When an agent's cases were last exported from this browser.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    pub at: Millis,
}

impl Stored for Exported {
    const KEY: &'static str = "retake.cases-exported";
}
