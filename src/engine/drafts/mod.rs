//! The operator's draft of one agent: finding it, the text typed over it, saving and discarding.

pub(crate) mod finding;
pub mod temporary;
mod writing;

use std::{cell::Cell, rc::Rc};

use api::{drafts::DraftVersion, error::ApiError, ids::Id, order::InOrder, revisions};
pub use finding::{read_meant, read_playable, read_versions};
use model::authoring::{
    editor::{Editor, Source},
    meant::{DeployMark, DraftPick, DraftPlace},
};
pub use writing::NotDiscarded;

use self::finding::{DraftSearch, find_with};
use crate::{authoring_store::AuthoringStore, revisions::read_latest, watched::Watched};

#[derive(Clone, Debug, Default)]
pub struct DraftState {
    /// `None` until the draft has been read, and for an agent that has nothing to start from.
    pub editor: Option<Editor>,
    /// A save or a discard is under way, and neither can start.
    pub is_writing: bool,
    /// The version whose preview was found to lack the edit.
    pub missing_from_preview: Option<DraftVersion>,
}

/// One of the operator's drafts, whether it is meant or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListedDraft {
    pub base: u32,
    /// The revision that gave customers all that it says, where that is known.
    pub shipped_as: Option<u32>,
}

/// Make one for each agent. Its clones are the same one.
#[derive(Clone)]
pub struct AgentDraft {
    store: AuthoringStore,
    agent: Id,
    pub state: Watched<DraftState>,
    /// Goes up whenever a read that is under way could bring something older than what the editor has.
    epoch: Rc<Cell<u64>>,
    mark: Rc<Cell<DeployMark>>,
}

impl AgentDraft {
    /// It reads nothing.
    pub fn new(store: &AuthoringStore, agent: &Id) -> Self {
        Self {
            store: store.clone(),
            agent: agent.clone(),
            state: Watched::default(),
            epoch: Rc::default(),
            mark: Rc::default(),
        }
    }

    /// Finds the draft that is meant, and gives it to the editor. The answer lists all drafts of the agent.
    pub async fn read(&self) -> Result<Vec<ListedDraft>, ApiError> {
        let engine = &self.store.engine;
        loop {
            let epoch = self.next_epoch();
            let unsaved = self.store.unsaved_text(&self.agent);
            let search = find_with(engine.client(), &engine.tab, &self.agent, unsaved.as_ref()).await?;
            let source = self.source_of(&search).await?;
            // Text that was begun meanwhile stays with the draft that it was typed over.
            if self.store.unsaved_text(&self.agent).map(|edit| edit.base) != unsaved.map(|edit| edit.base) {
                continue;
            }
            if self.epoch.get() == epoch {
                self.mark.set(search.mark);
                self.take_in(source);
            }
            return Ok(listed(&search));
        }
    }

    /// Makes another draft the one that is meant, from the next read on. Unsaved text comes before it.
    pub fn pick(&self, place: DraftPlace) {
        self.store.keep(&self.agent, Some(DraftPick { place, made_at: self.mark.get() }));
    }

    pub fn type_text(&self, text: String) {
        self.edit(|editor| editor.type_text(text));
    }

    pub fn revert(&self) {
        self.edit(Editor::revert);
    }

    /// Settles a conflict in favour of the operator's text. It saves nothing.
    pub fn keep_mine(&self) {
        self.edit(Editor::keep_mine);
    }

    async fn source_of(&self, search: &DraftSearch) -> Result<Option<Source>, ApiError> {
        let client = self.store.engine.client();
        let base = match search.base {
            Some(base) => Some(base),
            None => read_latest(client, &self.agent).await?.into_iter().max(),
        };
        let Some(base) = base else { return Ok(None) };
        if let Some(draft) = search.saved.clone() {
            return Ok(Some(Source::of_draft(base, draft)));
        }
        let replaces = search.shipped.iter().map(|(draft, _)| *draft).find(|draft| draft.version.base == base);
        let payload = client.get(revisions::get(&self.agent, base)).await?;
        Ok(Some(Source { base, version: None, payload, replaces }))
    }

    fn take_in(&self, source: Option<Source>) {
        let Some(source) = source else {
            // Only a first draft that is gone leaves an agent with nothing. Text that was typed over it stays.
            if !self.store.has_unsaved_text_for(&self.agent) {
                self.state.update(|state| state.editor = None);
            }
            return;
        };
        if self.state.read().editor.is_none() {
            let editor = Editor::new(source.clone(), self.store.unsaved_text(&self.agent));
            self.state.update(|state| state.editor = Some(editor));
        }
        self.edit(|editor| editor.seen(source));
    }

    /// Every change to the editor goes through here, so what is stored never lags behind.
    fn edit<R>(&self, change: impl FnOnce(&mut Editor) -> R) -> Option<R> {
        self.state.update(|state| {
            let editor = state.editor.as_mut()?;
            let result = change(editor);
            self.store.keep_unsaved_text(&self.agent, editor.edit());
            Some(result)
        })
    }

    fn next_epoch(&self) -> u64 {
        self.epoch.update(|epoch| epoch + 1);
        self.epoch.get()
    }
}

fn listed(search: &DraftSearch) -> Vec<ListedDraft> {
    let mut bases = search.bases.clone();
    bases.extend(search.shipped.iter().map(|(draft, _)| draft.version.base));
    let mut bases = bases.in_order_of(|base| std::cmp::Reverse(*base));
    bases.dedup();
    let shipped_as = |base: u32| search.shipped.iter().find(|(draft, _)| draft.version.base == base).map(|(_, it)| *it);
    bases.into_iter().map(|base| ListedDraft { base, shipped_as: shipped_as(base) }).collect()
}
