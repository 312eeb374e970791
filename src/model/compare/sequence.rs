//! Myers' diff over two lists of strings.

use std::ops::Range;

use api::order::InOrder;
use similar::{
    DiffTag,
    algorithms::{Capture, myers},
};

use super::DiffKind;

/// Each step holds indices into `old` if it is a removal, and into `new` otherwise.
pub fn steps(old: &[String], new: &[String]) -> Vec<(DiffKind, Range<usize>)> {
    let mut capture = Capture::new();
    let Ok(()) = myers::diff_deadline_raw(&mut capture, old, 0..old.len(), new, 0..new.len(), None);
    let mut steps = Vec::new();
    for (tag, in_old, in_new) in capture.ops().iter().map(similar::DiffOp::as_tag_tuple) {
        match tag {
            DiffTag::Equal => steps.push((DiffKind::Same, in_new)),
            _ => steps.extend([(DiffKind::Removed, in_old), (DiffKind::Added, in_new)]),
        }
    }
    steps.retain(|(_, range)| !range.is_empty());
    // Within one change, what went reads before what came.
    let stretches = steps.chunk_by(|(left, _), (right, _)| *left != DiffKind::Same && *right != DiffKind::Same);
    stretches.flat_map(|stretch| stretch.in_order_of(|(change, _)| *change == DiffKind::Added)).cloned().collect()
}
