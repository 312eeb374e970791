//! The draft as the server has it, the operator's text on top of it, and how a save stands.
//!
//! The text remembers what it was typed over. If the server turns out to hold anything else, that is a conflict, and
//! no save leaves until the operator has chosen.

use api::{drafts::DraftVersion, error::ApiError, payload::Payload};
use serde::{Deserialize, Serialize};

use super::line_endings;

/// What an edit starts from: a saved draft, or the revision itself where it has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub base: u32,
    /// `None` without a draft.
    pub version: Option<u64>,
    pub payload: Payload,
}

impl Source {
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
}

impl Editor {
    /// `kept` is text from before a reload.
    pub fn new(source: Source, kept: Option<Edit>) -> Self {
        let mut editor = Self { source, edit: kept, saving: Saving::Idle };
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
            (self.edit, self.saving) = (None, Saving::Idle);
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

    /// The server took the save, and gave it this version. Whatever was typed meanwhile stays unsaved.
    pub fn saved(&mut self, version: u64) {
        if let Saving::Sending(request) = std::mem::take(&mut self.saving) {
            self.go_on_from(Source { version: Some(version), ..request });
        }
    }

    /// The save was held back, because a read just before it failed or found a draft that it would overwrite.
    pub fn held_back(&mut self, found: Result<Source, ApiError>) {
        self.saving = Saving::Idle;
        match found {
            Ok(source) => self.seen(source),
            Err(error) => self.saving = Saving::Failed(error),
        }
    }

    /// The save brought no version. `found` is the draft as it was read afterwards, if it could be.
    pub fn not_confirmed(&mut self, error: ApiError, found: Option<Source>) {
        let Saving::Sending(request) = std::mem::take(&mut self.saving) else { return };
        match found {
            Some(found) if found.version.is_some() && found.payload.prompt() == request.payload.prompt() => {
                self.go_on_from(found);
            }
            Some(found) if found != self.source => self.seen(found),
            _ if error.is_refusal() => self.saving = Saving::Failed(error),
            _ => self.saving = Saving::Unknown(error),
        }
    }

    fn go_on_from(&mut self, source: Source) {
        self.edit = Some(Edit::over(&source, self.text()));
        self.source = source;
        self.drop_an_edit_that_changes_nothing();
    }

    fn drop_an_edit_that_changes_nothing(&mut self) {
        // During a save the source is about to change, so typing its text again is an edit too.
        if self.status() != Status::Saving && self.text() == line_endings::as_typed(self.source.payload.prompt()) {
            (self.edit, self.saving) = (None, Saving::Idle);
        }
    }
}
