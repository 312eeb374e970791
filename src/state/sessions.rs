//! Connecting and disconnecting. An ended session stays until its services have cleaned up.

use std::rc::Rc;

use api::{agents, client::Client, error::ApiError};
use leptos::prelude::*;
use model::{authoring::unsaved::UnsavedPrompts, credentials::Credentials, stored::Stored};
use platform::{frame::is_framed, page::after_render};

use crate::{
    announcer::{Announcer, use_announcer},
    config::use_config,
    session::{Session, connection},
    storage, stored_forks,
};

#[derive(Clone, Copy)]
pub struct Sessions {
    current: RwSignal<Option<Session>>,
    all: RwSignal<Vec<(Session, Owner)>>,
    parent: StoredValue<Owner>,
    api_base: StoredValue<String>,
    announcer: Announcer,
}

/// What becomes of the forks and prompts that the tab has stored, once new credentials have proved good.
#[derive(Clone, Copy, PartialEq)]
pub enum StoredWork {
    Keep,
    Discard,
}

pub fn use_sessions() -> Sessions {
    expect_context()
}

impl Sessions {
    pub fn start() -> Self {
        let sessions = Self {
            current: RwSignal::new(None),
            all: RwSignal::default(),
            parent: StoredValue::new(Owner::new()),
            api_base: StoredValue::new(use_config().api_base.clone()),
            announcer: use_announcer(),
        };
        stored_forks::keep();
        Effect::new(move || {
            if sessions.all().into_iter().any(|session| sessions.is_over(session)) {
                // Its views have to go first, since they read its signals.
                after_render(move || untrack(|| sessions.drop_those_that_are_over()));
            }
        });
        sessions
    }

    fn is_over(self, session: Session) -> bool {
        self.current() != Some(session) && (session.is_idle() || self.has_taken_over_from(session))
    }

    /// A session whose token is refused cannot clean up, so the next one of its workspace does.
    fn has_taken_over_from(self, ended: Session) -> bool {
        ended.token_refused.get() && self.current().is_some_and(|current| current.workspace() == ended.workspace())
    }

    fn drop_those_that_are_over(self) {
        let has_taken_over = self.all().into_iter().any(|session| self.is_over(session) && !session.is_idle());
        self.all.write().retain(|(session, _)| !self.is_over(*session));
        if let Some(current) = self.current().filter(|_| has_taken_over) {
            current.note_forks();
            current.recover();
        }
    }

    pub fn current(self) -> Option<Session> {
        self.current.get()
    }

    /// The current session, and the ended ones that are still cleaning up.
    pub fn all(self) -> Vec<Session> {
        self.all.read().iter().map(|(session, _)| *session).collect()
    }

    /// What this tab was connected with before a reload.
    pub fn stored_credentials(self) -> Option<Credentials> {
        storage::tab().read()
    }

    /// Whether forks or unsaved prompts from before a reload wait in this tab for the next session.
    pub fn has_stored_work(self) -> bool {
        stored_forks::are_stored() || storage::tab().get(UnsavedPrompts::KEY).is_some()
    }

    /// Clears the token and all work that this tab has stored. It asks nothing of the API, so it needs no valid token.
    pub fn forget_stored(self) {
        stored_forks::give_up();
        storage::tab().clear();
    }

    /// Checks the credentials. For the workspace that is already open, only the token changes and the forks stay.
    pub async fn connect(self, credentials: Credentials, stored_work: StoredWork) -> Result<(), ApiError> {
        let token = Rc::new(credentials.token.clone());
        let probe = Client::new(connection(self.api_base.get_value(), credentials.workspace.clone(), token));
        let health = probe.get(agents::health()).await?;
        if stored_work == StoredWork::Discard {
            self.forget_stored();
        }

        let current = self.current.get_untracked();
        let renewed = current.filter(|session| session.workspace() == credentials.workspace);
        if current != renewed {
            self.disconnect();
        }
        if !is_framed() {
            storage::tab().write(&credentials);
        }
        match renewed {
            Some(session) => session.renew(credentials.token, health),
            None => {
                let owner = self.parent.read_value().child();
                let session = Session::open(&owner, credentials, health);
                self.all.write().push((session, owner));
                self.current.set(Some(session));
            }
        }
        Ok(())
    }

    pub fn disconnect(self) {
        if let Some(session) = self.current.get_untracked() {
            session.end();
        }
        if !is_framed() {
            storage::tab().remove::<Credentials>();
        }
        self.announcer.say(String::new());
        self.current.set(None);
    }
}
