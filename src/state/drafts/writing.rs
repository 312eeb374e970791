//! Saving and discarding a draft. Each is sent once, and a doubt about it is settled by reading.

use api::{
    agents,
    client::Writer,
    drafts::{self, DraftInfo, DraftVersion},
    error::ApiError,
    ids::Id,
};
use leptos::{prelude::*, task::spawn_local};
use model::authoring::{
    access::Action,
    editor::{Editor, Source, Status},
    preview::lacks_the_edit,
};

use super::{Access, Draft, finding::source_at};

#[derive(Clone, Debug, PartialEq)]
pub enum Discarded {
    Done,
    /// Nothing was sent: the draft holds work that the operator had not seen.
    ChangedMeanwhile,
    Failed(ApiError),
}

impl Draft {
    /// `on_saved` runs only if all the text is then saved.
    pub fn save(self, access: Access, on_saved: impl FnOnce() + 'static) {
        if !untrack(|| access.allows(Action::Edit)) {
            return;
        }
        self.write.run(vec![self.key()], |writer| {
            let (agent, before) = (self.agent(), untrack(|| self.source()));
            let request = self.change(Editor::start_save).flatten();
            async move {
                let (Some(before), Some(request)) = (before, request) else { return Ok(()) };
                self.send(&writer, &agent, &request).await;
                if let Some(Status::Saved(version)) = self.change(|editor| editor.status()) {
                    on_saved();
                    spawn_local(self.check_preview(writer, agent, version, [before, request]));
                }
                Ok(())
            }
        });
    }

    /// Settles a conflict by saving the operator's text over the version that is on screen.
    pub fn save_over_theirs(self, access: Access) {
        self.change(Editor::keep_mine);
        self.save(access, || ());
    }

    async fn send(self, writer: &Writer, agent: &Id, request: &Source) {
        let (Writer(client), base) = (writer, request.base);
        if request.version.is_none() {
            // A first save has no version to name, so the server would let it overwrite a draft begun elsewhere.
            let found = source_at(client, agent, base).await;
            if !matches!(found, Ok(Source { version: None, .. })) {
                self.change(|editor| editor.held_back(found));
                return;
            }
        }
        let error = match writer.send(drafts::save(agent, base, &request.payload, request.version)).await {
            Ok(DraftInfo { version: Some(version), .. }) => {
                self.change(|editor| editor.saved(version));
                return self.forget_tests_of_an_earlier_draft(request);
            }
            Ok(_) => ApiError::WrongShape("it names no version".into()),
            Err(error) => error,
        };
        let is_in_doubt = error.status() == Some(409) || !error.is_refusal();
        let found = if is_in_doubt { source_at(client, agent, base).await.ok() } else { None };
        self.change(|editor| editor.not_confirmed(error, found));
        self.forget_tests_of_an_earlier_draft(request);
    }

    /// A new draft counts its versions from the start, so tests of one that was discarded would pass for its own.
    fn forget_tests_of_an_earlier_draft(self, request: &Source) {
        if request.version.is_none() {
            self.drafts.change_tests(|tests| tests.forget_draft(&self.workspace(), &self.agent(), request.base));
        }
    }

    /// The preview is a POST that saves nothing. Where it fails, nothing is claimed.
    async fn check_preview(self, writer: Writer, agent: Id, version: DraftVersion, [before, after]: [Source; 2]) {
        let Ok(preview) = writer.send(agents::draft_prompt(&agent, version.base)).await else { return };
        if lacks_the_edit(&preview, before.payload.prompt(), after.payload.prompt()) {
            self.missing_from_preview.try_set(Some(version));
        }
    }

    /// Discards `seen`, and the unsaved text with it.
    pub fn discard(self, access: Access, seen: Source, on_end: impl FnOnce(Discarded) + 'static) {
        if !untrack(|| access.allows(Action::Edit)) {
            return;
        }
        let (workspace, agent) = (self.workspace(), self.agent());
        self.write.run(vec![self.key()], |writer| async move {
            let outcome = delete(&writer, &agent, &seen).await.unwrap_or_else(Discarded::Failed);
            if outcome == Discarded::Done {
                self.change(Editor::revert);
                self.chosen_base.try_set_value(None);
                self.drafts.change_tests(|tests| tests.forget_draft(&workspace, &agent, seen.base));
            }
            on_end(outcome);
            Ok(())
        });
    }
}

async fn delete(writer: &Writer, agent: &Id, seen: &Source) -> Result<Discarded, ApiError> {
    let read = || writer.0.get(drafts::get(agent, seen.base));
    // A DELETE cannot name a version.
    let Some(draft) = read().await? else { return Ok(Discarded::Done) };
    if Some(draft.version) != seen.version {
        return Ok(Discarded::ChangedMeanwhile);
    }
    match writer.send_only(drafts::discard(agent, seen.base)).await {
        Err(error) if read().await != Ok(None) => Err(error),
        _ => Ok(Discarded::Done),
    }
}
