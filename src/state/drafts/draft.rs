//! One agent's draft. It outlives its views, so the Prompt screen and the fork panel edit the same text.

use api::{drafts::DraftVersion, ids::Id};
use leptos::prelude::*;
use model::authoring::{
    editor::{Editor, Source, Status},
    tested::Test,
};
use platform::{
    lasting::{Lasting, LastingSignal},
    page::on_window,
};

use super::{Drafts, finding::find};
use crate::{
    agent::use_agent,
    mutation::Mutation,
    queries::agent_key,
    query::{Keep, Query, QueryResult, use_query},
    session::{Session, use_session},
};

#[derive(Clone, Copy)]
pub struct Draft {
    pub(super) drafts: Drafts,
    agent: StoredValue<Id>,
    /// `None` until the draft has been read.
    editor: LastingSignal<Option<Editor>>,
    /// Copies of the editor's that do not change with each key. They are no memos, because Leptos can fail to run a
    /// view that reads a memo after another that is made from it.
    status: LastingSignal<Option<Status>>,
    source: LastingSignal<Option<Source>>,
    /// Set where the operator picked one of several drafts.
    pub(super) chosen_base: StoredValue<Option<u32>>,
    /// The version whose preview was found to lack the edit.
    pub(super) missing_from_preview: LastingSignal<Option<DraftVersion>>,
    /// Saving and discarding share it, so that neither can start during the other.
    pub(super) write: Mutation<()>,
}

/// The current agent's draft. It is read now, and again whenever the reader comes back to the window, perhaps from the
/// console's editor. The query's answer names each revision that has a draft.
pub fn use_draft() -> (Draft, QueryResult<Vec<u32>>) {
    let draft = Draft::of(use_session(), &use_agent().id());
    let reading = use_query(move || Some(draft.query()));
    on_window("focus", move |_| reading.refresh());
    (draft, reading)
}

impl Draft {
    /// It reads nothing. Until [`use_draft`] has, there is no status and no version.
    pub fn of(session: Session, agent: &Id) -> Self {
        let drafts = Drafts::of(session);
        drafts.entry(drafts.by_agent, agent, || Self {
            drafts,
            agent: StoredValue::new(agent.clone()),
            editor: Lasting::default(),
            status: Lasting::default(),
            source: Lasting::default(),
            chosen_base: StoredValue::new(None),
            missing_from_preview: Lasting::default(),
            write: Mutation::new(session),
        })
    }

    pub fn read<T>(self, read: impl FnOnce(&Editor) -> T) -> Option<T> {
        self.editor.read().as_ref().map(read)
    }

    pub fn status(self) -> Option<Status> {
        self.status.get()
    }

    pub fn source(self) -> Option<Source> {
        self.source.get()
    }

    pub fn version(self) -> Option<DraftVersion> {
        self.source()?.draft_version()
    }

    /// Also true for text from before a reload, while the draft has not been read yet.
    pub fn has_unsaved_text(self) -> bool {
        self.status.track();
        self.drafts.unsaved.read_value().get(&self.workspace(), &self.agent()).is_some()
    }

    pub fn is_busy(self) -> bool {
        self.write.is_pending()
    }

    pub fn is_missing_from_preview(self) -> bool {
        self.missing_from_preview.get().is_some_and(|version| Some(version) == self.version())
    }

    pub fn type_text(self, text: String) {
        self.change(|editor| editor.type_text(text));
    }

    pub fn revert(self) {
        self.change(Editor::revert);
    }

    /// Goes to the draft on another revision. Unsaved text stays with the draft that it was typed over.
    pub fn choose_base(self, base: u32) {
        self.chosen_base.set_value(Some(base));
        self.refresh();
    }

    pub fn refresh(self) {
        self.drafts.session.cache().outdate(&self.key());
    }

    pub fn record_test(self, test: Test) {
        self.drafts.change_tests(|tests| tests.record(&self.workspace(), &self.agent(), test));
    }

    pub fn tests_of(self, version: DraftVersion) -> Vec<Test> {
        self.drafts.tests.read().of(&self.workspace(), &self.agent(), version)
    }

    pub(super) fn agent(self) -> Id {
        self.agent.get_value()
    }

    pub(super) fn workspace(self) -> Id {
        self.drafts.session.workspace()
    }

    pub(super) fn key(self) -> String {
        format!("{}/draft-in-editor", agent_key(&self.agent()))
    }

    /// Every change to the editor goes through here, so what is stored never lags behind. `None` after Disconnect.
    pub(super) fn change<T>(self, change: impl FnOnce(&mut Editor) -> T) -> Option<T> {
        let mut editor = self.editor.try_write()?;
        let editor = editor.as_mut()?;
        let result = change(editor);
        self.drafts.unsaved.write_value().set(&self.workspace(), &self.agent(), editor.edit().cloned());
        self.drafts.store_unsaved();
        if self.status.get_untracked() != Some(editor.status()) {
            self.status.set(Some(editor.status()));
        }
        if self.source.read_untracked().as_ref() != Some(editor.source()) {
            self.source.set(Some(editor.source().clone()));
            self.drafts.session.draft_changed(&self.agent());
        }
        Some(result)
    }

    /// The editor takes an answer as it arrives, and never from the cache, where it may be older than a save.
    fn query(self) -> Query<Vec<u32>> {
        let query = Query::new(self.key(), move |client| {
            let agent = self.agent();
            let edit_base = self.drafts.unsaved.read_value().get(&self.workspace(), &agent).map(|edit| edit.base);
            let wanted_base = edit_base.or(self.chosen_base.get_value());
            async move {
                let found = find(&client, &agent, wanted_base).await?;
                if let Some(source) = found.source {
                    self.take_in(source);
                }
                Ok(found.bases)
            }
        });
        query.keep(Keep::WhileShown)
    }

    fn take_in(self, source: Source) {
        if self.editor.try_with_untracked(Option::is_none) == Some(true) {
            let kept = self.drafts.unsaved.read_value().get(&self.workspace(), &self.agent()).cloned();
            self.editor.set(Some(Editor::new(source.clone(), kept)));
        }
        self.change(|editor| editor.seen(source));
    }
}
