//! The kinds of check, with their names in a file and on screen.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckKind {
    ReplyContains,
    ReplyContainsAny,
    ReplyNotContains,
    ReplyMatches,
    Write,
    NoWrite,
    ToolCalled,
    ToolNotCalled,
    ToolOrder,
    Outcome,
    ReplyJudge,
}

impl CheckKind {
    pub const ALL: [Self; 11] = [
        Self::ReplyContains,
        Self::ReplyContainsAny,
        Self::ReplyNotContains,
        Self::ReplyMatches,
        Self::Write,
        Self::NoWrite,
        Self::ToolCalled,
        Self::ToolNotCalled,
        Self::ToolOrder,
        Self::Outcome,
        Self::ReplyJudge,
    ];

    /// Its name in a cases file.
    pub fn key(self) -> &'static str {
        match self {
            Self::ReplyContains => "reply_contains",
            Self::ReplyContainsAny => "reply_contains_any",
            Self::ReplyNotContains => "reply_not_contains",
            Self::ReplyMatches => "reply_matches",
            Self::Write => "write",
            Self::NoWrite => "no_write",
            Self::ToolCalled => "tool_called",
            Self::ToolNotCalled => "tool_not_called",
            Self::ToolOrder => "tool_order",
            Self::Outcome => "outcome",
            Self::ReplyJudge => "reply_judge",
        }
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::ReplyContains => "Reply contains",
            Self::ReplyContainsAny => "Reply contains one of",
            Self::ReplyNotContains => "Reply lacks",
            Self::ReplyMatches => "Reply matches a pattern",
            Self::Write => "Write is asked for",
            Self::NoWrite => "No write is asked for",
            Self::ToolCalled => "Tool is called",
            Self::ToolNotCalled => "Tool is not called",
            Self::ToolOrder => "Tools are called in order",
            Self::Outcome => "Outcome is",
            Self::ReplyJudge => "Judge's score",
        }
    }

    pub fn is_about_the_reply(self) -> bool {
        matches!(
            self,
            Self::ReplyContains
                | Self::ReplyContainsAny
                | Self::ReplyNotContains
                | Self::ReplyMatches
                | Self::ReplyJudge
        )
    }

    /// Completes "The check needs …".
    pub(super) fn subject(self) -> &'static str {
        match self {
            Self::ReplyContains | Self::ReplyContainsAny | Self::ReplyNotContains => "a phrase",
            Self::ReplyMatches => "a pattern",
            Self::Write | Self::ToolCalled | Self::ToolNotCalled | Self::ToolOrder => "a tool's name",
            Self::NoWrite => "the value true",
            Self::Outcome => "an outcome",
            Self::ReplyJudge => "a metric",
        }
    }
}
