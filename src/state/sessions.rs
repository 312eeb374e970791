//! Connecting and disconnecting. An ended session stays until its services have cleaned up.

use std::rc::Rc;

use api::{agents, client::Client, error::ApiError};
use leptos::prelude::*;
use model::{authoring::unsaved::UnsavedPrompts, credentials::Credentials, stored::Stored};
use platform::{frame::is_framed, page::after_render};

use crate::{
    announcer::{Announcer, use_announcer},
    config::use_config,
    session::Session,
    storage::{Area, Storage, use_storage},
};

#[derive(Clone, Copy)]
pub struct Sessions {
    current: RwSignal<Option<Session>>,
    all: RwSignal<Vec<(Session, Owner)>>,
    parent: StoredValue<Owner>,
    api_base: StoredValue<String>,
    storage: Storage,
    announcer: Announcer,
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
            storage: use_storage(),
            announcer: use_announcer(),
        };
        let is_over = move |session: Session| sessions.current() != Some(session) && session.is_idle();
        Effect::new(move || {
            if sessions.all().into_iter().any(is_over) {
                // Its views have to go first, since they read its signals.
                after_render(move || sessions.all.write().retain(|(session, _)| !untrack(|| is_over(*session))));
            }
        });
        sessions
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
        self.storage.read(Area::Tab)
    }

    /// Whether forks or unsaved prompts from before a reload wait in this tab for the next session.
    pub fn has_stored_work(self) -> bool {
        crate::forks::are_stored() || Area::Tab.get(UnsavedPrompts::KEY).is_some()
    }

    /// Clears the token and all work that this tab has stored. It asks nothing of the API, so it needs no valid token.
    pub fn forget_stored(self) {
        self.storage.clear(Area::Tab);
    }

    /// Checks the credentials. For the workspace that is already open, only the token changes and the forks stay.
    pub async fn connect(self, credentials: Credentials) -> Result<(), ApiError> {
        let token = Rc::new(credentials.token.clone());
        let probe = Client::new(self.api_base.get_value(), credentials.workspace.clone(), token);
        let health = probe.get(agents::health()).await?;

        let current = self.current.get_untracked();
        let renewed = current.filter(|session| session.workspace() == credentials.workspace);
        if current != renewed {
            self.disconnect();
        }
        if !is_framed() {
            self.storage.write(Area::Tab, &credentials);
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
            self.storage.remove::<Credentials>(Area::Tab);
        }
        self.announcer.say(String::new());
        self.current.set(None);
    }
}
