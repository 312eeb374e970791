//! One agent's draft. It outlives its views, so the Prompt screen and the fork panel edit the same text.

use api::{
    digest::Digest,
    drafts::{DraftIdentity, DraftVersion},
    ids::{Id, MessageId},
};
use engine::{
    drafts::{AgentDraft, DraftState, ListedDraft, NotDiscarded},
    test_records,
};
use leptos::prelude::*;
use model::authoring::{
    access::{Action, NO_DEFINITION},
    editor::{Editor, Source, Status},
    meant::DraftPlace,
    temporary::job_of,
    test_records::TestRecords,
    tested::Test,
};
use platform::{
    lasting::{Lasting, LastingSignal},
    page::on_window,
};

use super::{Access, Drafts};
use crate::{
    agent::use_agent,
    followed::Followed,
    queries::agent_key,
    query::{Keep, Query, QueryResult, use_query},
    session::{Session, use_session},
};

#[derive(Clone, Copy)]
pub struct Draft {
    drafts: Drafts,
    agent: StoredValue<Id>,
    driver: StoredValue<AgentDraft, LocalStorage>,
    state: Followed<DraftState>,
    /// Copies of the editor's that do not change with each key. They are no memos, because Leptos can fail to run a
    /// view that reads a memo after another that is made from it.
    status: LastingSignal<Option<Status>>,
    source: LastingSignal<Option<Source>>,
}

/// The read that gives the editor its draft. Its answer lists all drafts of the agent.
pub type DraftReading = QueryResult<Vec<ListedDraft>>;

/// The current agent's draft. It is read now, and again whenever the reader comes back to the window, perhaps from the
/// console's editor.
pub fn use_draft() -> (Draft, DraftReading) {
    let draft = Draft::of(use_session(), &use_agent().id());
    let reading = use_query(move || Some(draft.query()));
    on_window("focus", move |_| reading.refresh());
    (draft, reading)
}

impl Draft {
    /// It reads nothing. Until [`use_draft`] has, there is no status and no version.
    pub fn of(session: Session, agent: &Id) -> Self {
        let drafts = Drafts::of(session);
        drafts.entry(drafts.by_agent, agent, |store| {
            let driver = AgentDraft::new(store, agent);
            let draft = Self {
                drafts,
                agent: StoredValue::new(agent.clone()),
                state: Followed::new(&driver.state),
                driver: StoredValue::new_local(driver.clone()),
                status: Lasting::default(),
                source: Lasting::default(),
            };
            driver.state.on_change(move || draft.update_copies());
            draft
        })
    }

    pub fn read<T>(self, read: impl FnOnce(&Editor) -> T) -> Option<T> {
        self.state.with(|state| state.editor.as_ref().map(read))
    }

    pub fn status(self) -> Option<Status> {
        self.status.get()
    }

    pub fn source(self) -> Option<Source> {
        self.source.get()
    }

    pub fn is_of_a_ci_job(self) -> bool {
        self.source().is_some_and(|source| source.version.is_some() && job_of(&source.payload).is_some())
    }

    pub fn version(self) -> Option<DraftVersion> {
        self.source()?.draft_version()
    }

    /// Also true for text from before a reload, while the draft has not been read yet.
    pub fn has_unsaved_text(self) -> bool {
        self.status.track();
        self.drafts.store.read_value().has_unsaved_text_for(&self.agent.read_value())
    }

    pub fn why_not_editable(self, access: Access) -> Option<String> {
        let has_no_definition = self.source().is_some_and(|source| !source.payload.can_hold_a_prompt());
        access.why_off(Action::Edit).or(has_no_definition.then(|| NO_DEFINITION.into()))
    }

    pub fn is_busy(self) -> bool {
        self.state.with(|state| state.is_writing)
    }

    pub fn is_missing_from_preview(self) -> bool {
        self.state.with(|state| state.missing_from_preview).is_some_and(|version| Some(version) == self.version())
    }

    pub fn type_text(self, text: String) {
        self.driver.get_value().type_text(text);
    }

    pub fn revert(self) {
        self.driver.get_value().revert();
    }

    pub fn pick(self, place: DraftPlace) {
        self.driver.get_value().pick(place);
        self.drafts.session.cache().outdate(&self.key());
    }

    /// `on_saved` runs only if all the text is then saved.
    pub fn save(self, access: Access, on_saved: impl FnOnce() + 'static) {
        let driver = self.driver.get_value();
        self.drafts.on_click(access, Action::Edit, self.key(), async move {
            if driver.save().await && !self.status.is_disposed() {
                on_saved();
            }
        });
    }

    /// Settles a conflict by saving the operator's text over the version that is on screen.
    pub fn save_over_theirs(self, access: Access) {
        self.driver.get_value().keep_mine();
        self.save(access, || ());
    }

    pub fn start_from(self, access: Access, revision: u32, on_end: impl FnOnce() + 'static) {
        let driver = self.driver.get_value();
        self.drafts.on_click(access, Action::Edit, self.key(), async move {
            // If its read fails, nothing is saved. The editor then offers the start again, or shows its own failure.
            drop(driver.start_from(revision).await);
            on_end();
        });
    }

    pub fn discard(self, access: Access, seen: DraftIdentity, on_problem: impl FnOnce(NotDiscarded) + 'static) {
        let driver = self.driver.get_value();
        self.drafts.on_click(access, Action::Edit, self.key(), async move {
            driver.discard(seen).await.unwrap_or_else(on_problem);
        });
    }

    /// The test of a fork at `message`. A fork that never had checks takes back nothing that an earlier one found.
    pub fn record_test(self, message: MessageId, test: Test) {
        let agent = self.agent.read_value();
        let had_a_standing = |digest: Digest| {
            let earlier = untrack(|| self.tests_of(DraftIdentity { version: test.version, digest }));
            earlier.iter().any(|earlier| earlier.key == test.key && earlier.standing.is_some())
        };
        if let Some(digest) = test.digest.filter(|digest| test.standing.is_some() || had_a_standing(*digest)) {
            let engine = self.drafts.session.engine();
            test_records::change(&engine, &agent, |records| records.note_fork(digest, message, test.standing));
        }
        self.drafts.store.read_value().record_test(&agent, test);
    }

    /// As they are stored at this moment, by any tab.
    pub fn test_records(self) -> TestRecords {
        test_records::read(&self.drafts.session.engine(), &self.agent.read_value())
    }

    pub fn tests_of(self, draft: DraftIdentity) -> Vec<Test> {
        self.drafts.tests.with(|tests| tests.of(&self.drafts.session.workspace(), &self.agent.read_value(), draft))
    }

    /// The keys of all queries that depend on which draft is meant start with this one.
    fn key(self) -> String {
        format!("{}/drafts", agent_key(&self.agent.read_value()))
    }

    /// The editor takes an answer as it arrives, and never from the cache, where it may be older than a save.
    fn query(self) -> Query<Vec<ListedDraft>> {
        let driver = self.driver.get_value();
        let query = Query::new(self.key(), move |_| {
            let driver = driver.clone();
            async move { driver.read().await }
        });
        query.keep(Keep::WhileShown)
    }

    fn update_copies(self) {
        // A write can end after its session.
        let Some(driver) = self.driver.try_get_value() else { return };
        let status = driver.state.read().editor.as_ref().map(Editor::status);
        let source = driver.state.read().editor.as_ref().map(|editor| editor.source().clone());
        if self.status.get_untracked() != status {
            self.status.set(status);
        }
        if *self.source.read_untracked() != source {
            self.source.set(source);
            self.drafts.session.draft_changed(&self.agent.read_value());
        }
    }
}
