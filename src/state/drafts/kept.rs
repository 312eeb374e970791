//! Speaks for stored prompt text at Disconnect, also after a reload on a page that has not loaded the editor's code.

use model::{
    authoring::{tested::TestLog, unsaved::UnsavedPrompts},
    stored::Stored,
};

use crate::{session::Service, storage::Area};

pub(super) const LOSS: &str = "A prompt has unsaved text, which is lost.";

pub(crate) struct Kept;

pub(super) fn has_unsaved_text() -> bool {
    Area::Tab.get(UnsavedPrompts::KEY).is_some()
}

impl Service for Kept {
    fn loss_on_disconnect(&self) -> Option<String> {
        has_unsaved_text().then(|| LOSS.into())
    }

    fn recover(&self) {}

    fn end(&self) {
        Area::Tab.remove(UnsavedPrompts::KEY);
        Area::Tab.remove(TestLog::KEY);
    }

    fn is_idle(&self) -> bool {
        true
    }
}
