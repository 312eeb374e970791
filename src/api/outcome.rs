//! How a turn ended. Its last frame says so, and so does its run's record.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Replied,
    Silent,
    Failed,
    Cancelled,
    /// The platform rejected the run, for want of budget, credits or a licence.
    NeverRan {
        reason: Option<String>,
    },
}
