//! The requests that an attempt has under way. A reload ends them all, so none of this is stored.

use api::{drafts::DraftVersion, error::ApiError, wire::Millis};

use super::retry::Backoff;

/// A read that is made again whenever its answer may have changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ReadState {
    Wanted,
    UnderWay,
    /// It is under way, and something has happened since it left. It is made again once it is back.
    Outdated,
    Failed(ApiError),
    #[default]
    Done,
}

impl ReadState {
    pub(super) fn want(&mut self) {
        *self = if matches!(self, Self::UnderWay | Self::Outdated) { Self::Outdated } else { Self::Wanted };
    }

    pub(super) fn outdate(&mut self) {
        if *self == Self::UnderWay {
            *self = Self::Outdated;
        }
    }

    /// Says whether the request has to leave now.
    pub(super) fn start(&mut self) -> bool {
        let is_wanted = *self == Self::Wanted;
        if is_wanted {
            *self = Self::UnderWay;
        }
        is_wanted
    }

    /// Says whether the answer that has come is up to date.
    pub(super) fn finish(&mut self, error: Option<&ApiError>) -> bool {
        let is_current = *self == Self::UnderWay;
        *self = match error {
            _ if !is_current => Self::Wanted,
            Some(error) => Self::Failed(error.clone()),
            None => Self::Done,
        };
        is_current
    }

    pub fn is_pending(&self) -> bool {
        matches!(self, Self::Wanted | Self::UnderWay | Self::Outdated)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Traffic {
    pub fork_is_wanted: bool,
    /// An unattended attempt gives its result at once.
    pub is_told_to_stop: bool,
    pub stream: Stream,
    pub stream_asked_at: Millis,
    pub stream_failures: u32,
    pub reconnect_at: Millis,
    pub sight: Sight,
    /// When the stream last brought a frame, or was last expected to start bringing them.
    pub frame_at: Millis,
    /// When the run was last known to be going, from a frame, a response or its record.
    pub alive_at: Millis,
    /// The run said that it is paused after the last answer left, so that answer's response does not resume it.
    pub paused_since_answer: bool,
    /// The turn has waited at a gate with no stream, so if somebody else answered, frames were missed.
    pub has_waited_unwatched: bool,
    /// The read of the revision or draft that the queued turn will run on.
    pub version: ReadState,
    /// The draft that an unattended attempt has to run on.
    pub draft: Option<DraftVersion>,
    /// The customer messages that an unattended attempt sends after its first.
    pub further_texts: Vec<String>,
    pub record: RecordReads,
    /// The pause before a rejection or the close is sent again.
    pub backoff: Backoff,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stream {
    #[default]
    Closed,
    Opening,
    Open,
}

/// Whether the turn's end would have been seen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Sight {
    #[default]
    Live,
    /// Frames may have been missed, and none has come since.
    Blind,
    /// Still no frame has come, but the run's record says that it is going.
    ByRecord,
}

/// How much of the sandbox's record is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    Approvals,
    /// Its runs and messages too.
    Everything,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RecordReads {
    pub wanted: Option<Depth>,
    pub is_under_way: bool,
    /// Nothing has happened since the last read left, so what it says of the run still holds.
    pub is_current: bool,
    pub asked_at: Millis,
    /// Why the last read of the pending approvals failed.
    pub approvals_error: Option<ApiError>,
    pub messages_error: Option<ApiError>,
    /// The sandbox's runs were read, and none of them is going.
    pub lists_no_going_run: bool,
}

impl RecordReads {
    pub fn want(&mut self, depth: Depth) {
        self.wanted = self.wanted.max(Some(depth));
    }

    pub fn is_pending(&self) -> bool {
        self.wanted.is_some() || self.is_under_way
    }
}

impl Traffic {
    /// Notes a frame, or a response after which frames are expected.
    pub fn hear(&mut self, now: Millis) {
        self.frame_at = now;
        self.alive_at = now;
        self.record.is_current = false;
    }
}
