//! What a card of Fruxon's reviewer would do to a prompt.

use std::fmt;

use api::reviewer::{CardKind, ReviewCard};

use crate::authoring::line_endings::as_typed;

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    pub text: String,
    /// The text that it takes the place of. `None` adds it at the end, since a card does not say where it goes.
    pub replaces: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotApplied {
    AlreadyThere,
    Missing,
    /// The text to replace stands in this many places.
    Ambiguous(usize),
}

impl fmt::Display for NotApplied {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AlreadyThere => out.write_str("Your prompt already has this instruction."),
            Self::Missing => out.write_str("The text to replace is missing from your prompt. Edit it by hand."),
            Self::Ambiguous(places) => {
                write!(out, "The text to replace is ambiguous: it is in your prompt {places} times. Edit it by hand.")
            }
        }
    }
}

impl Instruction {
    /// `None` for a card that is no change to the prompt's text.
    pub fn of(card: &ReviewCard) -> Option<Self> {
        let replaces = match card.kind {
            CardKind::AddInstruction => None,
            CardKind::ReplaceInstruction => Some(as_typed(card.patch.replace_anchor.as_deref().unwrap_or_default())),
            _ => return None,
        };
        Some(Self { text: as_typed(card.patch.instruction_text.as_deref()?), replaces })
    }

    /// `prompt` is as the text box holds it.
    pub fn applied_to(&self, prompt: &str) -> Result<String, NotApplied> {
        let is_there = prompt.contains(&self.text);
        let Some(old) = &self.replaces else {
            let gap = if prompt.is_empty() {
                ""
            } else if prompt.ends_with('\n') {
                "\n"
            } else {
                "\n\n"
            };
            return if is_there { Err(NotApplied::AlreadyThere) } else { Ok(format!("{prompt}{gap}{}", self.text)) };
        };
        match places_of(old, prompt) {
            0 if is_there => Err(NotApplied::AlreadyThere),
            0 => Err(NotApplied::Missing),
            // An instruction often extends the text that it replaces, which so is still there afterwards.
            _ if is_there && self.text.contains(old) => Err(NotApplied::AlreadyThere),
            1 => Ok(prompt.replacen(old, &self.text, 1)),
            places => Err(NotApplied::Ambiguous(places)),
        }
    }
}

fn places_of(text: &str, prompt: &str) -> usize {
    // `matches` counts two places that overlap as one.
    let has_several = prompt.find(text) != prompt.rfind(text);
    if text.is_empty() { 0 } else { prompt.matches(text).count().max(if has_several { 2 } else { 0 }) }
}
