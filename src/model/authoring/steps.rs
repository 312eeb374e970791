//! Where two long lists of tokens agree and differ.

use std::{collections::HashMap, ops::Range};

use similar::{
    DiffTag,
    algorithms::{Capture, myers},
};

pub struct DiffStep {
    pub is_same: bool,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Steps that agree and steps that differ take turns. The search is bounded, so the result may not be the shortest.
pub fn between<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<DiffStep> {
    // Numbers compare faster than texts.
    let mut numbers = HashMap::new();
    let mut number_of = |token: &&'a str| {
        let next = numbers.len();
        *numbers.entry(*token).or_insert(next)
    };
    let old: Vec<usize> = old.iter().map(&mut number_of).collect();
    let new: Vec<usize> = new.iter().map(&mut number_of).collect();
    let mut capture = Capture::new();
    let Ok(()) = myers::diff(&mut capture, old.as_slice(), 0..old.len(), new.as_slice(), 0..new.len());

    let mut steps: Vec<DiffStep> = Vec::new();
    let mut old_end = 0;
    let mut new_end = 0;
    for (tag, in_old, in_new) in capture.ops().iter().map(similar::DiffOp::as_tag_tuple) {
        let step = DiffStep {
            is_same: tag == DiffTag::Equal,
            old: old_end..old_end + in_old.len(),
            new: new_end..new_end + in_new.len(),
        };
        old_end = step.old.end;
        new_end = step.new.end;
        match steps.last_mut() {
            Some(last) if last.is_same == step.is_same => (last.old.end, last.new.end) = (old_end, new_end),
            _ => steps.push(step),
        }
    }
    steps
}

pub fn joined(tokens: &[&str], range: Range<usize>) -> String {
    tokens.get(range).unwrap_or_default().concat()
}
