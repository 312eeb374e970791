//! Whether the prompt that the platform puts together for a conversation has the edited text in it.

use std::collections::HashSet;

use api::agents::{BlockState, Prompt, PromptBlock};

use super::line_endings::as_typed;

/// True only where the preview shows that `edited`, which was `before`, does not reach the model.
pub fn lacks_the_edit(preview: &Prompt, before: &str, edited: &str) -> bool {
    if preview.steps.is_empty() {
        return false;
    }
    let blocks = preview.steps.iter().flat_map(|step| &step.blocks);
    let active: Vec<&PromptBlock> = blocks.filter(|block| block.state == BlockState::Active).collect();
    if active.iter().any(|block| block.text.is_none() && could_be(block, edited)) {
        return false;
    }
    let known: HashSet<&str> = before.lines().map(str::trim).collect();
    let is_shown = |line: &str| active.iter().any(|block| block.text.as_ref().is_some_and(|text| text.contains(line)));
    // A preview may have filled in a line's placeholders.
    let mut new_lines = edited.lines().map(str::trim).filter(|line| !known.contains(line) && !line.contains('{'));
    new_lines.any(|line| !line.is_empty() && !is_shown(line))
}

/// The author's block may come with only its length, and how that is counted is unknown.
fn could_be(block: &PromptBlock, prompt: &str) -> bool {
    let lengths = as_typed(prompt.trim()).chars().count() as u64..=prompt.len() as u64;
    prompt.contains("{{") || block.chars.is_none_or(|length| lengths.contains(&length))
}
