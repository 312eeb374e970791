//! A trace as a flat list, so that a tree of any size can be shown a few rows at a time.

use api::runs::TraceStep;

/// A step's place in the tree: its index at each level, from the top.
pub type StepPath = Vec<usize>;

/// Every step, in reading order.
pub fn outline(steps: &[TraceStep]) -> Vec<StepPath> {
    fn add(steps: &[TraceStep], parent: &[usize], paths: &mut Vec<StepPath>) {
        for (index, step) in steps.iter().enumerate() {
            let path = [parent, &[index]].concat();
            paths.push(path.clone());
            add(&step.steps, &path, paths);
        }
    }
    let mut paths = Vec::new();
    add(steps, &[], &mut paths);
    paths
}

pub fn step_at<'a>(steps: &'a [TraceStep], path: &[usize]) -> Option<&'a TraceStep> {
    let (first, rest) = path.split_first()?;
    rest.iter().try_fold(steps.get(*first)?, |step, index| step.steps.get(*index))
}
