//! The ways in which a driver's work ends: the page goes, the operator disconnects, or a program has to exit.

use api::{clock::within, ids::Id, wire::Millis};
use model::fork::{Anchor, Click, Event, Leftover, Machine, Origin, forget_stored, release_sandboxes};

use super::{ForkDriver, ownership::Ownership};

/// Nothing tells a page that the reader chose to stay, so it takes that for granted after this long.
const LEAVING_MS: u32 = 10_000;
/// How often a drain looks whether it is done. The end of a request need not change anything that is shown.
const DRAIN_POLL_MS: u32 = 50;
/// The end of a drain, which is kept for the last reads and the closes. Turns that are still going get the rest.
const CLOSING_MS: u32 = 2_000;

/// Something that a drain could not clean up.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftBehind {
    pub anchor: Anchor,
    pub sandbox: Id,
    /// An earlier program left it, and this one took it over.
    pub is_adopted: bool,
    pub leftover: Leftover,
}

impl ForkDriver {
    /// The page may be about to go. The browser then cuts its streams, and that must not make room for new sandboxes.
    pub fn note_that_the_page_may_go(&self) {
        self.dispatch(Event::PageIsLeaving(true));
        self.store();
        let driver = self.clone();
        let wait = self.engine.spawn_held(async move {
            // No timer runs while the browser asks whether to leave, so the wait begins once that is answered.
            driver.engine.clock.sleep(0).await;
            driver.engine.clock.sleep(LEAVING_MS).await;
            driver.note_that_the_page_stays();
        });
        self.leaving.replace(Some(wait));
    }

    pub(super) fn note_that_the_page_stays(&self) {
        if self.leaving.take().is_some() {
            self.dispatch(Event::PageIsLeaving(false));
        }
    }

    /// Discards every fork and starts nothing more. The tab's storage is cleared at once, and the writes go on being
    /// rejected from memory.
    pub fn end(&self) {
        self.has_ended.set(true);
        if self.may_store.replace(false) {
            forget_stored(&*self.engine.tab);
        }
        self.are_in_another_tab.set(false);
        self.click(Click::DiscardAll);
    }

    /// Whether nothing is open, being cleaned up or waiting to be seen.
    pub fn is_idle(&self) -> bool {
        self.has_left() || (self.owns_a_set() && self.machine().is_empty())
    }

    /// Ends, cleans up for `most_ms` at most, and says what is left. The notes of those sandboxes stay, so the next
    /// driver on this machine tries again.
    pub async fn drain(&self, most_ms: u32) -> Vec<LeftBehind> {
        self.end();
        let clock = &self.engine.clock;
        let close_by = clock.monotonic() + Millis::from(most_ms.saturating_sub(CLOSING_MS));
        let clean_up = async {
            while !self.has_left() && !self.has_cleaned_up() {
                self.dispatch(Event::CloseAllBy(close_by));
                clock.sleep(DRAIN_POLL_MS).await;
            }
        };
        within(&**clock, most_ms, clean_up).await;
        let left = left_behind(&self.machine());
        self.leave();
        left
    }

    fn has_cleaned_up(&self) -> bool {
        self.owns_a_set() && self.machine().has_cleaned_up()
    }

    /// Stops at once, and leaves its sandboxes to the next driver. That one may have a token that still works.
    pub fn leave(&self) {
        self.has_ended.set(true);
        self.ownership.replace(Ownership::None);
        self.streams.take();
        self.tickets.take();
        self.leaving.take();
        release_sandboxes(&*self.engine.device, &self.machine().owner);
    }
}

fn left_behind(machine: &Machine) -> Vec<LeftBehind> {
    let mut left = Vec::new();
    for attempt in machine.attempts() {
        left.extend(attempt.left_behind().into_iter().map(|leftover| LeftBehind {
            anchor: attempt.anchor.clone(),
            sandbox: attempt.sandbox().map(|sandbox| sandbox.session_id.clone()).unwrap_or_default(),
            is_adopted: attempt.origin == Origin::Adopted,
            leftover,
        }));
    }
    left
}
