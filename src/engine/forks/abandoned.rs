//! Finds the sandboxes that no tab looks after any more, and takes them over.

use std::future::pending;

use model::{
    calendar::DAY,
    fork::{Event, SandboxNote, stored_owner},
    stored::Store,
};

use super::{ForkDriver, ownership::lock_name};
use crate::locks::{LockSurvey, Locks};

/// A tab holds no lock while it reloads, so it counts as closed only if it still holds none after this long.
const GRACE_MS: u32 = 5_000;

/// For a page that has stored forks and no driver yet, as on the connect screen. Until the future is dropped, other
/// tabs leave those forks alone.
pub async fn keep_stored_forks(tab: &dyn Store, locks: &(impl Locks + ?Sized)) {
    if let Some(owner) = stored_owner(tab) {
        let _lock = locks.acquire(&format!("{}.{}", lock_name(&owner), locks.unique_name())).await;
        pending::<()>().await;
    }
}

impl ForkDriver {
    /// Rejects what closed tabs have left pending, and closes their sandboxes. It keeps looking for as long as other
    /// tabs have sandboxes, since those may be closed too.
    pub fn look_for_abandoned_sandboxes(&self) {
        if self.is_looking.replace(true) {
            return;
        }
        let driver = self.clone();
        self.engine.spawn(async move {
            while driver.can_adopt() && !driver.notes_of_others().is_empty() {
                driver.adopt_what_stays_unattended().await;
            }
            driver.is_looking.set(false);
        });
    }

    /// For a program, which has no reload to wait for, and may be done before the search above has found anything.
    pub async fn adopt_abandoned_sandboxes(&self) {
        self.adopt(self.unattended_notes().await).await;
    }

    fn can_adopt(&self) -> bool {
        self.owns_a_set() && !self.has_ended.get()
    }

    async fn adopt_what_stays_unattended(&self) {
        let suspects = self.unattended_notes().await;
        self.engine.clock.sleep(GRACE_MS).await;
        self.adopt(suspects).await;
    }

    /// Takes over those of `suspects` that are still unattended.
    async fn adopt(&self, suspects: Vec<SandboxNote>) {
        if suspects.is_empty() {
            return;
        }
        // Taking a sandbox over rewrites its note, so the next tab in this queue finds nothing to take.
        let _only_this_tab = self.engine.locks.acquire("retake.adopting").await;
        let mut abandoned = self.unattended_notes().await;
        abandoned.retain(|note| suspects.iter().any(|suspect| suspect.sandbox == note.sandbox));
        // A copy whose first tab has gone gets those forks whole, as if Check again had been chosen.
        let copied_owner = stored_owner(&*self.engine.tab).filter(|_| self.can_take_up_stored_forks());
        if abandoned.iter().any(|note| Some(&note.owner) == copied_owner.as_ref()) {
            self.take_up_stored_forks();
        } else if self.can_adopt() {
            self.dispatch(Event::Abandoned(abandoned));
        }
    }

    fn notes_of_others(&self) -> Vec<SandboxNote> {
        let mut notes = self.notes.of_all_tabs();
        notes.retain(|note| !self.machine().has_sandbox(&note.sandbox.session_id));
        notes
    }

    async fn unattended_notes(&self) -> Vec<SandboxNote> {
        let survey = self.engine.locks.survey().await;
        let mut notes = self.notes_of_others();
        notes.retain(|note| !self.is_looked_after(note, survey.as_ref()));
        notes
    }

    fn is_looked_after(&self, note: &SandboxNote, survey: Option<&LockSurvey>) -> bool {
        let own_lock = lock_name(&note.owner);
        let is_of_its_tab =
            |name: &String| name.strip_prefix(&own_lock).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        match survey {
            // Without locks nothing tells a closed tab from an open one, so only an old note is taken over.
            None => self.engine.clock.now() - note.noted_at < DAY,
            // This tab's storage has lost the attempt, as when it was full.
            Some(_) if note.owner == self.machine().owner => false,
            Some(survey) => survey.held.iter().chain(&survey.awaited).any(is_of_its_tab),
        }
    }
}
