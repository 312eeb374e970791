//! The time to a reply, from the stamps that the server puts on its frames. The page's clock plays no part, so neither
//! a busy page nor a laptop's sleep can change it.

use api::{frames::FrameKind, wire::Millis};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Stopwatch {
    #[default]
    NotStarted,
    Running {
        counted: Millis,
        since: Millis,
    },
    /// The wait at a gate is not the agent's time.
    Paused {
        counted: Millis,
    },
    /// A frame was missed or had no usable stamp, so any time would be a guess.
    Broken,
}

impl Stopwatch {
    pub fn observe(&mut self, frame: &FrameKind, at: Option<Millis>, is_at_a_gate: bool) {
        let pauses = matches!(
            frame,
            FrameKind::PendingApproval { .. } | FrameKind::PendingConsult { .. } | FrameKind::Suspended
        );
        let (counted, at) = match (*self, at) {
            // Any other first frame comes after work whose start is not known.
            (Self::NotStarted, Some(at)) if matches!(frame, FrameKind::Typing | FrameKind::Status(_)) => (0, at),
            (Self::Running { counted, since }, Some(at)) if at >= since => {
                (counted.saturating_add(at.saturating_sub(since)), at)
            }
            (Self::Paused { counted }, Some(at)) => (counted, at),
            _ => return *self = Self::Broken,
        };
        *self = if pauses || is_at_a_gate { Self::Paused { counted } } else { Self::Running { counted, since: at } };
    }

    /// The time up to the last frame.
    pub fn elapsed(self) -> Option<Millis> {
        match self {
            Self::Running { counted, .. } | Self::Paused { counted } if counted > 0 => Some(counted),
            _ => None,
        }
    }
}
