//! The system blocks of two revisions, block by block.

use api::{
    agents::{BlockState, Prompt, PromptBlock},
    order::InOrder,
};

#[derive(Clone, Debug, PartialEq)]
pub struct BlockDiff {
    pub title: String,
    pub change: BlockChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BlockChange {
    Same,
    /// The same text, at another place in the order.
    Moved,
    Reworded {
        old: String,
        new: String,
    },
    /// At least one side came without text, so equal lengths prove nothing.
    LengthOnly {
        old: Option<u64>,
        new: Option<u64>,
    },
    Added(Option<String>),
    Removed(Option<String>),
}

struct Block<'a> {
    key: (String, Option<&'a str>),
    title: String,
    source: &'a PromptBlock,
}

/// The blocks that reach the model, in the order in which they do.
fn active(prompt: &Prompt) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    for step in &prompt.steps {
        let sources =
            step.blocks.iter().filter(|block| block.state == BlockState::Active).in_order_of(|block| block.ordinal);
        blocks.extend(sources.into_iter().map(|source| {
            let name = source.title.as_deref().or(source.descriptor.as_deref()).unwrap_or("Untitled block");
            let step_name = step.step_name.as_ref().filter(|_| prompt.steps.len() > 1);
            let step_id = step.step_id.as_ref().map(ToString::to_string).unwrap_or_default();
            Block {
                key: (step_id, source.descriptor.as_deref().or(source.title.as_deref())),
                title: step_name.map_or(name.to_owned(), |step| format!("{step}: {name}")),
                source,
            }
        }));
    }
    blocks
}

pub fn diff(old: &Prompt, new: &Prompt) -> Vec<BlockDiff> {
    let mut old = active(old);
    let new = active(new);
    let kept = |block: &Block<'_>| new.iter().any(|other| other.key == block.key);
    let mut diffs = Vec::new();
    for block in &new {
        let change = match old.iter().position(|before| before.key == block.key) {
            Some(index) => {
                let overtakes = old.iter().take(index).any(kept);
                compare(old.remove(index).source, block.source, overtakes)
            }
            None => BlockChange::Added(block.source.text.clone()),
        };
        diffs.push(BlockDiff { title: block.title.clone(), change });
    }
    let removed =
        |block: Block<'_>| BlockDiff { title: block.title, change: BlockChange::Removed(block.source.text.clone()) };
    diffs.extend(old.into_iter().map(removed));
    diffs
}

fn compare(old: &PromptBlock, new: &PromptBlock, moved: bool) -> BlockChange {
    let length = |block: &PromptBlock| block.chars.or(block.text.as_ref().map(|text| text.chars().count() as u64));
    match (&old.text, &new.text) {
        (Some(old), Some(new)) if old != new => BlockChange::Reworded { old: old.clone(), new: new.clone() },
        (Some(_), Some(_)) if moved => BlockChange::Moved,
        (Some(_), Some(_)) => BlockChange::Same,
        _ => BlockChange::LengthOnly { old: length(old), new: length(new) },
    }
}
