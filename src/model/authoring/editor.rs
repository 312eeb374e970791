//! The draft as the server has it, the operator's text on top of it, and how a save stands.
//!
//! The text remembers what it was typed over. If the server turns out to hold anything else, that is a conflict, and
//! no save leaves until the operator has chosen.

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion, SavedDraft},
    error::ApiError,
    payload::Payload,
};
use serde::{Deserialize, Serialize};

use super::line_endings;

/// What an edit starts from: a saved draft, or the revision itself where it has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub base: u32,
    /// `None` without a draft.
    pub version: Option<u64>,
    pub payload: Payload,
    /// A draft on this revision that customers have had already. It is passed over, and a first save takes its place.
    pub replaces: Option<DraftIdentity>,
}

impl Source {
    pub fn of_draft(base: u32, draft: SavedDraft) -> Self {
        Self { base, version: Some(draft.version), payload: draft.payload, replaces: None }
    }

    pub fn identity(&self) -> Option<DraftIdentity> {
        Some(DraftIdentity { version: self.draft_version()?, digest: Digest::of(self.payload.tree()) })
    }

    /// Whether a save that was meant for `other` would overwrite no other prompt here.
    fn has_the_prompt_of(&self, other: &Self) -> bool {
        self.base == other.base && self.version == other.version && self.payload.prompt() == other.payload.prompt()
    }

    fn is_a_draft_saying(&self, prompt: &str) -> bool {
        self.version.is_some() && self.payload.prompt() == prompt
    }

    pub fn draft_version(&self) -> Option<DraftVersion> {
        self.version.map(|version| DraftVersion { base: self.base, version })
    }
}

/// Text that is not saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub base: u32,
    pub version: Option<u64>,
    /// The prompt that it was typed over. A discarded draft's versions start again, so the number alone can mislead.
    pub original: String,
    /// As the text box holds it.
    pub text: String,
}

impl Edit {
    fn over(source: &Source, text: String) -> Self {
        Self { base: source.base, version: source.version, original: source.payload.prompt().to_owned(), text }
    }

    fn is_over(&self, source: &Source) -> bool {
        (self.base, self.version, self.original.as_str()) == (source.base, source.version, source.payload.prompt())
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Saving {
    #[default]
    Idle,
    Sending(Source),
    /// The draft is known not to have taken the text.
    Failed(ApiError),
    /// The answer was lost, and the draft has not shown the text since.
    Unknown(ApiError),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    NoDraft,
    Saved(DraftVersion),
    Unsaved,
    Saving,
    Conflict,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Editor {
    source: Source,
    edit: Option<Edit>,
    saving: Saving,
    /// The last save whose answer was lost. If it turns up later, that is no conflict.
    unconfirmed: Option<Source>,
}

impl Editor {
    /// `kept` is text from before a reload.
    pub fn new(source: Source, kept: Option<Edit>) -> Self {
        let mut editor = Self { source, edit: kept, saving: Saving::Idle, unconfirmed: None };
        editor.drop_an_edit_that_changes_nothing();
        editor
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn edit(&self) -> Option<&Edit> {
        self.edit.as_ref()
    }

    pub fn saving(&self) -> &Saving {
        &self.saving
    }

    pub fn status(&self) -> Status {
        match (&self.saving, &self.edit) {
            (Saving::Sending(_), _) => Status::Saving,
            (_, Some(edit)) if edit.is_over(&self.source) => Status::Unsaved,
            (_, Some(_)) => Status::Conflict,
            (_, None) => self.source.draft_version().map_or(Status::NoDraft, Status::Saved),
        }
    }

    /// What the text box shows.
    pub fn text(&self) -> String {
        match &self.edit {
            Some(edit) => edit.text.clone(),
            None => line_endings::as_typed(self.source.payload.prompt()),
        }
    }

    /// The prompt as it would be saved.
    pub fn prompt(&self) -> String {
        match &self.edit {
            Some(edit) => line_endings::restored(self.source.payload.prompt(), &edit.text),
            None => self.source.payload.prompt().to_owned(),
        }
    }

    pub fn type_text(&mut self, text: String) {
        match &mut self.edit {
            Some(edit) => edit.text = text,
            None => self.edit = Some(Edit::over(&self.source, text)),
        }
        self.drop_an_edit_that_changes_nothing();
    }

    /// Gives up the unsaved text, and with it any conflict.
    pub fn revert(&mut self) {
        if self.status() != Status::Saving {
            self.edit = None;
            self.saving = Saving::Idle;
        }
    }

    /// Settles a conflict in favour of the operator's text. All but the prompt stays as the other side saved it.
    pub fn keep_mine(&mut self) {
        if self.status() == Status::Conflict {
            self.edit = Some(Edit::over(&self.source, self.text()));
        }
    }

    /// Takes in a read of the server. One that arrives during a save may be older than that save, so it is ignored.
    pub fn seen(&mut self, source: Source) {
        if self.status() == Status::Saving {
            return;
        }
        if self.edit.is_some() && self.is_own_lost_save(&source) {
            self.saving = Saving::Idle;
            return self.go_on_from(source);
        }
        self.source = source;
        self.drop_an_edit_that_changes_nothing();
    }

    /// What to send, with the version to send it against. `None` unless there is unsaved text and no conflict.
    pub fn start_save(&mut self) -> Option<Source> {
        if self.status() != Status::Unsaved {
            return None;
        }
        let request = Source { payload: self.source.payload.with_prompt(&self.prompt())?, ..self.source.clone() };
        self.saving = Saving::Sending(request.clone());
        Some(request)
    }

    /// The same for a first draft that is a copy of `revision`. `None` unless the editor shows just that revision.
    pub fn start_copy_of(&mut self, revision: u32) -> Option<Source> {
        if self.status() != Status::NoDraft || self.source.base != revision || !self.source.payload.can_hold_a_prompt()
        {
            return None;
        }
        self.saving = Saving::Sending(self.source.clone());
        Some(self.source.clone())
    }

    /// Takes in the read just before the request, and gives what to send. It is built on that read, so that it undoes
    /// no other change. `None` ends the save: the read failed, found a conflict, or found the text saved already.
    pub fn check_save(&mut self, found: Result<Source, ApiError>) -> Option<Source> {
        let Saving::Sending(request) = std::mem::take(&mut self.saving) else { return None };
        let found = found.map_err(|error| self.fail(&request, error)).ok()?;
        if found.is_a_draft_saying(request.payload.prompt()) {
            self.go_on_from(found);
            return None;
        }
        let is_safe = found.has_the_prompt_of(&self.source) || self.is_own_lost_save(&found);
        let Some(payload) = found.payload.with_prompt(request.payload.prompt()).filter(|_| is_safe) else {
            self.seen(found);
            return None;
        };
        let checked = Source { payload, ..found.clone() };
        self.saving = Saving::Sending(checked.clone());
        if self.edit.is_some() {
            self.go_on_from(found);
        }
        Some(checked)
    }

    /// The server took the save, and gave it this version. Whatever was typed meanwhile stays unsaved.
    pub fn saved(&mut self, version: u64) {
        if let Saving::Sending(request) = std::mem::take(&mut self.saving) {
            self.go_on_from(Source { version: Some(version), replaces: None, ..request });
        }
    }

    /// The save brought no version. `found` is the draft as it was read afterwards, if it could be.
    pub fn not_confirmed(&mut self, error: ApiError, found: Option<Source>) {
        let Saving::Sending(request) = std::mem::take(&mut self.saving) else { return };
        if error.may_have_taken_effect() {
            self.unconfirmed = Some(request.clone());
        }
        match found {
            Some(found) if found.is_a_draft_saying(request.payload.prompt()) => self.go_on_from(found),
            Some(found) if !found.has_the_prompt_of(&self.source) => self.seen(found),
            _ => self.fail(&request, error),
        }
    }

    /// Text that an earlier, lost save may have brought there is not called unsaved.
    fn fail(&mut self, request: &Source, error: ApiError) {
        let may_be_saved =
            self.unconfirmed.as_ref().is_some_and(|lost| lost.payload.prompt() == request.payload.prompt());
        self.saving = if may_be_saved { Saving::Unknown(error) } else { Saving::Failed(error) };
    }

    fn is_own_lost_save(&self, found: &Source) -> bool {
        let is_it = |lost: &Source| lost.base == found.base && found.is_a_draft_saying(lost.payload.prompt());
        self.unconfirmed.as_ref().is_some_and(is_it)
    }

    fn go_on_from(&mut self, source: Source) {
        self.unconfirmed.take_if(|lost| source.is_a_draft_saying(lost.payload.prompt()));
        self.edit = Some(Edit::over(&source, self.text()));
        self.source = source;
        self.drop_an_edit_that_changes_nothing();
    }

    fn drop_an_edit_that_changes_nothing(&mut self) {
        // During a save the source is about to change, so typing its text again is an edit too.
        if self.status() == Status::Saving || self.text() != line_endings::as_typed(self.source.payload.prompt()) {
            return;
        }
        // A copy of a revision is saved without an edit, and its failure has to stay in view.
        if self.edit.take().is_some() || self.source.version.is_some() {
            self.saving = Saving::Idle;
        }
    }
}
