//! Changing what an agent says: edit its draft, compare, publish, deploy, and watch the result.

pub mod access;
pub mod by_agent;
pub mod changes;
pub mod deploy;
pub mod diff;
pub mod editor;
pub mod history;
pub mod line_endings;
pub mod meant;
pub mod preview;
pub mod proposal;
pub mod publish;
pub mod revision_tests;
mod steps;
pub mod temporary;
pub mod test_line;
pub mod test_records;
pub mod tested;
pub mod unsaved;
pub mod view;
pub mod watch;

use api::wire::Millis;

use crate::calendar::MINUTE;

/// How long a publish or a deploy whose answer was lost is still expected to arrive.
pub const LONGEST_DELAY: Millis = 10 * MINUTE;

/// What is under way for a publish or a deploy. No click can start another meanwhile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Sending,
    /// It only reads, to find a request whose answer was lost.
    Looking,
}

/// How an agent's publishing, or its deploying, stands.
pub trait Shipping: Clone + PartialEq {
    /// A request that has left, and whose outcome is not known.
    type Sent: PartialEq;

    fn restored(stored: Vec<Self::Sent>) -> Self;
    /// What a reload has to know. A request that is on its way then counts as lost.
    fn to_store(&self) -> Vec<Self::Sent>;
    fn activity(&mut self) -> &mut Option<Activity>;
}
