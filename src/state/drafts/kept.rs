//! Speaks for stored prompt text and unknown outcomes at Disconnect, also on a page that has not loaded the editor's code.

use model::{
    authoring::{
        by_agent::ByAgent, deploy::SentDeploy, meant::DraftPick, publish::SentPublish, tested::TestLog,
        unsaved::UnsavedPrompts,
    },
    stored::Stored,
};

use crate::{session::Service, storage};

const LOSS: &str = "A prompt has unsaved text, which is lost.";
const UNKNOWN_OUTCOME: &str = "A publish or deploy has had no clear answer, and Retake will stop looking for it. Look at \
                               the agent's history before you send it again.";

pub(crate) struct Kept;

pub(super) fn has_unsaved_text() -> bool {
    storage::tab().get(UnsavedPrompts::KEY).is_some()
}

pub(super) fn has_an_unknown_outcome() -> bool {
    let keys = [ByAgent::<Vec<SentPublish>>::KEY, ByAgent::<Vec<SentDeploy>>::KEY];
    keys.into_iter().any(|key| storage::tab().get(key).is_some())
}

pub(super) fn losses(unsaved_text: bool, unknown_outcome: bool) -> Option<String> {
    let sentences = [unsaved_text.then_some(LOSS), unknown_outcome.then_some(UNKNOWN_OUTCOME)];
    Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

impl Service for Kept {
    fn loss_on_disconnect(&self) -> Option<String> {
        losses(has_unsaved_text(), has_an_unknown_outcome())
    }

    fn end(&self) {
        let keys = [
            UnsavedPrompts::KEY,
            TestLog::KEY,
            ByAgent::<DraftPick>::KEY,
            ByAgent::<Vec<SentPublish>>::KEY,
            ByAgent::<Vec<SentDeploy>>::KEY,
        ];
        keys.into_iter().for_each(|key| storage::tab().delete(key));
    }
}
