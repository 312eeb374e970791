//! What the Review page's URL asks for.

use api::{
    reliability::{Origin, Window},
    runs::RunFilter,
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use crate::{reliability::view, route::Params};

/// The keys of the URL that decide which runs are reviewed.
pub const SCOPE_KEYS: [&str; 4] = ["from", "to", "range", "revision"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum QueueKind {
    /// Every turn with an action, newest first.
    Actions,
    /// Turns with no action, in a random order.
    Sample,
}

/// What stands below the table of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReviewList {
    Queue(QueueKind),
    Reviewed,
}

impl ReviewList {
    pub const ALL: [Self; 3] = [Self::Queue(QueueKind::Actions), Self::Queue(QueueKind::Sample), Self::Reviewed];

    pub fn of(query: &Params) -> Self {
        Self::ALL.into_iter().find(|list| query.is("queue", list.slug())).unwrap_or(Self::Queue(QueueKind::Actions))
    }

    /// Its value for the key `queue`.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Queue(QueueKind::Actions) => "",
            Self::Queue(QueueKind::Sample) => "sample",
            Self::Reviewed => "reviewed",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Queue(QueueKind::Actions) => "With an action",
            Self::Queue(QueueKind::Sample) => "With no action",
            Self::Reviewed => "Reviewed",
        }
    }
}

/// The production runs that are reviewed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReviewScope {
    pub window: Window,
    /// `None` stands for all revisions.
    pub revision: Option<u32>,
}

impl ReviewScope {
    pub fn parse(query: &Params, now: Millis) -> Result<Self, String> {
        Ok(Self { window: view::forward_window(query, now)?, revision: query.revision()? })
    }

    pub fn filter(self) -> RunFilter {
        RunFilter::within(self.window, self.revision, Origin::Production)
    }
}
