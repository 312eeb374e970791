//! The engine's forks as a service of the session: the panel's own state, and what the page's events mean for them.

mod news;
mod views;

use api::ids::Id;
use engine::forks::ForkDriver;
use leptos::prelude::*;
use model::{
    fork::{Anchor, Click},
    format::counted,
    transcript::exchange::Exchange,
};
use platform::{
    lasting::{Lasting, LastingSignal},
    page::on_window,
};

use self::{news::News, views::Readers};
use crate::{
    followed::Followed,
    session::{Service, Session, use_session},
    stored_forks,
};

#[derive(Clone, Copy)]
pub struct Forks {
    pub panel_open: LastingSignal<bool>,
    pub panel_wide: LastingSignal<bool>,
    /// A fork was asked for while the most that can be open were open.
    pub was_refused: LastingSignal<bool>,
    /// This tab is a duplicate, and the forks in its storage belong to the tab that it was made from.
    pub are_in_another_tab: Followed<bool>,
    session: Session,
    driver: StoredValue<ForkDriver, LocalStorage>,
    readers: Readers,
    news: News,
}

/// The forks' notices are loaded from then on.
pub fn use_forks() -> Forks {
    let session = use_session();
    session.note_forks();
    Forks::of(session)
}

impl Service for Forks {
    fn loss_on_disconnect(&self) -> Option<String> {
        let open = self.driver().open_forks();
        let writes = if self.session.token_refused.get() {
            "The token is no longer accepted, so held writes stay in the approval queue for now. Retake rejects them \
             when you next connect to this workspace in this browser."
        } else {
            "Retake then tries to reject the held writes, and names any that it cannot."
        };
        (open > 0).then(|| format!("This discards {} and the results. {writes}", counted(open, "open fork")))
    }

    fn recover(&self) {
        self.click(Click::CheckAll);
        self.driver().look_for_abandoned_sandboxes();
    }

    fn draft_changed(&self, agent: &Id) {
        self.click(Click::DraftChanged(agent.clone()));
    }

    fn end(&self) {
        self.driver().end();
    }

    fn is_idle(&self) -> bool {
        self.read(|_| ());
        self.driver().is_idle()
    }
}

impl Forks {
    pub fn of(session: Session) -> Self {
        session.service(|| Self::start(session))
    }

    fn start(session: Session) -> Self {
        let driver = ForkDriver::start(session.engine());
        stored_forks::stop_keeping();
        let forks = Self {
            panel_open: Lasting::new(true),
            panel_wide: Lasting::default(),
            was_refused: Lasting::default(),
            are_in_another_tab: Followed::new(&driver.are_in_another_tab),
            session,
            driver: StoredValue::new_local(driver.clone()),
            readers: Readers::default(),
            news: News::new(),
        };
        driver.changed.on_change(move || forks.tell_readers());
        StoredValue::new_local(LeaveOnDrop(driver));
        on_window("focus", move |_| forks.driver().look_for_abandoned_sandboxes());
        on_window("pagehide", move |_| forks.driver().note_that_the_page_may_go());
        on_window("beforeunload", move |event| {
            forks.driver().note_that_the_page_may_go();
            if forks.peek(|machine| machine.needs_the_tab()) {
                event.prevent_default();
            }
        });
        forks
    }

    pub(crate) fn driver(self) -> ForkDriver {
        self.driver.get_value()
    }

    pub fn click(self, click: Click) {
        self.driver().click(click);
    }

    /// Opens a fork at a row, or selects the one that is open there. Where there is no room, a notice says so.
    pub fn open(self, anchor: Anchor, original: Exchange, text: Option<String>) -> bool {
        let has_room = self.peek(|machine| machine.has_room_for(&anchor));
        self.was_refused.set(!has_room);
        if has_room {
            self.click(Click::Open { anchor, original, text });
            self.panel_open.set(true);
        }
        has_room
    }

    pub fn take_up_stored_forks(self) {
        self.driver().take_up_stored_forks();
    }

    pub fn forget_stored_forks(self) {
        self.driver().forget_stored_forks();
    }
}

/// The driver's own tasks keep it alive, so it has to be told when its session is gone.
struct LeaveOnDrop(ForkDriver);

impl Drop for LeaveOnDrop {
    fn drop(&mut self) {
        self.0.leave();
    }
}
