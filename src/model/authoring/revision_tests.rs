//! All that is known of a revision's tests when it is about to be deployed.

use api::{agents::Revision, digest::Digest, payload::Payload};

use super::{
    changes::are_alike,
    test_line,
    test_records::{BacktestRecord, TestRecord, TestRecords},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RevisionTests {
    /// The line in its comment.
    pub line: Option<String>,
    /// An earlier revision with the very same comment. A draft inherits its base's, so the line may be about that one.
    pub same_comment_as: Option<u32>,
    pub records: Vec<TestRecord>,
    /// Whether the operator's present draft makes the same agent.
    pub is_the_draft: bool,
}

impl RevisionTests {
    /// `payload` is the revision's, where it could be read. `draft` is the operator's present one.
    pub fn gather(
        revision: u32,
        payload: Option<&Payload>,
        listed: &[Revision],
        draft: Option<&Payload>,
        records: &TestRecords,
    ) -> Self {
        let listed_comment = || listed.iter().find(|row| row.agent_revision == revision)?.comment.as_deref();
        let comment =
            payload.map(Payload::comment).filter(|own| !own.is_empty()).or_else(listed_comment).unwrap_or_default();
        let same_comment =
            listed.iter().filter(|row| row.agent_revision < revision && row.comment.as_deref() == Some(comment));
        let is_alike =
            |draft: &&Payload| payload.zip(draft.publishable()).is_some_and(|(own, draft)| are_alike(own, &draft));
        let draft = draft.filter(is_alike);
        // A draft that was begun from the revision and not edited has the revision's own digest.
        let same_texts: Vec<Digest> = payload.into_iter().chain(draft).map(|text| Digest::of(text.tree())).collect();
        Self {
            line: test_line::split(comment).1.map(str::to_owned),
            same_comment_as: same_comment.map(|row| row.agent_revision).min(),
            records: records.of_revision(revision, &same_texts),
            is_the_draft: draft.is_some(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.line.is_none() && self.records.is_empty()
    }

    /// The latest, where several drafts made this revision's text.
    pub fn backtest(&self) -> Option<&BacktestRecord> {
        self.records.iter().filter_map(|record| record.backtest.as_ref()).max_by_key(|backtest| backtest.started_at)
    }

    pub fn has_a_regression(&self) -> bool {
        self.line.as_deref().is_some_and(test_line::tells_of_a_regression)
            || self.records.iter().any(TestRecord::has_a_regression)
    }
}
