//! Saving and discarding a draft. Each is sent once, after a read that finds the draft as the operator saw it.
//!
//! `If-Match` alone is not enough: a first save and a discard cannot name a version, and a draft that was begun anew
//! can have the old one's version.

use api::{
    agents,
    drafts::{self, DraftIdentity, DraftInfo, DraftVersion},
    error::ApiError,
    ids::Id,
    revisions,
};
use model::authoring::{
    editor::{Editor, Source, Status},
    meant::{DraftPick, DraftPlace},
    preview::lacks_the_edit,
};

use super::{AgentDraft, finding::read_identity};
use crate::Engine;

#[derive(Clone, Debug, PartialEq)]
pub enum NotDiscarded {
    /// Nothing was sent: the draft holds work that the operator had not seen.
    ChangedMeanwhile,
    /// Nothing was sent: a save or another discard is under way.
    Busy,
    Failed(ApiError),
    /// The answer was lost, and the draft has not been seen to be gone.
    Unknown(ApiError),
}

impl AgentDraft {
    /// Says whether all the text is saved afterwards.
    pub async fn save(&self) -> bool {
        self.save_with(Editor::start_save).await
    }

    /// Makes `revision` the base of the work, and saves a copy of it as the draft if there is none on it.
    pub async fn start_from(&self, revision: u32) -> Result<(), ApiError> {
        self.pick(DraftPlace::Revision(revision));
        self.read().await?;
        self.save_with(|editor| editor.start_copy_of(revision)).await;
        Ok(())
    }

    /// Discards `seen`, and the unsaved text with it.
    pub async fn discard(&self, seen: DraftIdentity) -> Result<(), NotDiscarded> {
        if !self.begin_writing() {
            return Err(NotDiscarded::Busy);
        }
        let outcome = discard_unchanged(&self.store.engine, &self.agent, seen).await;
        if outcome.is_ok() {
            self.revert();
            self.store.keep::<DraftPick>(&self.agent, None);
            if self.read().await.is_err() {
                // The editor must not go on showing a draft that is gone.
                self.state.update(|state| state.editor = None);
            }
        }
        self.state.update(|state| state.is_writing = false);
        outcome
    }

    async fn save_with(&self, start: impl FnOnce(&mut Editor) -> Option<Source>) -> bool {
        if self.state.read().is_writing {
            return false;
        }
        let before = self.state.read().editor.as_ref().map(|editor| editor.source().clone());
        let Some((before, request)) = before.zip(self.edit(start).flatten()) else { return false };
        self.begin_writing();
        let found = self.read_again(&before).await;
        if let Some(checked) = self.edit(|editor| editor.check_save(found)).flatten() {
            self.put(&checked).await;
        }
        self.next_epoch();
        self.state.update(|state| state.is_writing = false);

        let Some(editor) = self.state.read().editor.clone() else { return false };
        let now = editor.source();
        let Some(version) = now.draft_version().filter(|_| now.payload.prompt() == request.payload.prompt()) else {
            return false;
        };
        // The operator goes on with what they saved, even if the rule would find another draft first.
        self.pick(DraftPlace::Draft(version.base));
        self.store.engine.spawn(self.clone().check_preview(version, before, request));
        matches!(editor.status(), Status::Saved(_))
    }

    async fn put(&self, request: &Source) {
        let if_match = request.version.or(request.replaces.map(|shipped| shipped.version.version));
        let call = drafts::save(&self.agent, request.base, &request.payload, if_match);
        let error = match self.store.engine.writer.send(call).await {
            Ok(DraftInfo { version: Some(version), .. }) => {
                self.edit(|editor| editor.saved(version));
                return;
            }
            Ok(_) => ApiError::WrongShape("it names no version".into()),
            Err(error) => error,
        };
        let is_in_doubt = error.status() == Some(409) || error.may_have_taken_effect();
        let found = if is_in_doubt { self.read_again(request).await.ok() } else { None };
        self.edit(|editor| editor.not_confirmed(error, found));
    }

    /// What the server has now in the place of `known`.
    async fn read_again(&self, known: &Source) -> Result<Source, ApiError> {
        let client = self.store.engine.client();
        let base = known.base;
        let draft = client.get(drafts::get(&self.agent, base)).await?;
        let replaces = known.replaces.filter(|shipped| draft.as_ref().is_some_and(|it| it.identity(base) == *shipped));
        Ok(match draft.filter(|_| replaces.is_none()) {
            Some(draft) => Source::of_draft(base, draft),
            None => {
                let payload = client.get(revisions::get(&self.agent, base)).await?;
                Source { base, version: None, payload, replaces }
            }
        })
    }

    /// The preview is a POST that saves nothing. Where it fails, nothing is claimed.
    async fn check_preview(self, version: DraftVersion, before: Source, after: Source) {
        let Ok(preview) = self.store.engine.writer.send(agents::draft_prompt(&self.agent, version.base)).await else {
            return;
        };
        if lacks_the_edit(&preview, before.payload.prompt(), after.payload.prompt()) {
            self.state.update(|state| state.missing_from_preview = Some(version));
        }
    }

    fn begin_writing(&self) -> bool {
        if self.state.read().is_writing {
            return false;
        }
        self.next_epoch();
        self.state.update(|state| state.is_writing = true);
        true
    }
}

pub(super) async fn discard_unchanged(engine: &Engine, agent: &Id, seen: DraftIdentity) -> Result<(), NotDiscarded> {
    let base = seen.version.base;
    let read = || read_identity(engine.client(), agent, base);
    let Some(found) = read().await.map_err(NotDiscarded::Failed)? else { return Ok(()) };
    if found != seen {
        return Err(NotDiscarded::ChangedMeanwhile);
    }
    let Err(error) = engine.writer.send_only(drafts::discard(agent, base)).await else { return Ok(()) };
    match read().await {
        Ok(None) => Ok(()),
        _ if error.may_have_taken_effect() => Err(NotDiscarded::Unknown(error)),
        _ => Err(NotDiscarded::Failed(error)),
    }
}
