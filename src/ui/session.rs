//! A checked connection to one workspace: its client, its token's fate, and its fork.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::Rc,
    sync::Arc,
};

use async_lock::Semaphore;
use futures::{
    FutureExt,
    channel::oneshot,
    future::{LocalBoxFuture, select},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;

use super::{
    app::App,
    browser::{
        page::{after_render, on_window},
        storage::Store,
    },
    fork::driver::Forks,
    lasting::{Lasting, LastingSignal},
    reactive::effect,
};
use crate::{
    api::{
        agents::{self, Health},
        client::{Client, TokenSource},
        error::ApiError,
        ids::Id,
    },
    model::{
        credentials::Credentials,
        route::{AgentPage, Page, Query, link},
    },
};

/// How long a read waits for the host to hand over another token.
const RENEWAL_WAIT_MS: u32 = 10_000;
/// With three streams open, this still leaves one of the browser's six connections for Approve.
const MOST_NAME_REQUESTS: usize = 2;

struct Tokens {
    current: RefCell<String>,
    refused: ArcRwSignal<bool>,
    /// A host can renew a token without the reader, so reads wait for it.
    renews_itself: Cell<bool>,
    waiting: RefCell<Vec<oneshot::Sender<()>>>,
}

impl TokenSource for Tokens {
    fn token(&self) -> String {
        self.current.borrow().clone()
    }

    fn refused(&self, token: String) -> LocalBoxFuture<'static, bool> {
        if token != self.token() {
            return async { true }.boxed_local();
        }
        if !self.refused.get_untracked() {
            self.refused.set(true);
        }
        let (sender, renewal) = oneshot::channel();
        if self.renews_itself.get() {
            self.waiting.borrow_mut().push(sender);
        }
        let wait = async { select(renewal, TimeoutFuture::new(RENEWAL_WAIT_MS)).await };
        wait.map(|first| matches!(first, futures::future::Either::Left((Ok(()), _)))).boxed_local()
    }
}

/// A reference for the same reason as [`App`]. What stays behind after a Disconnect is a few dead handles: the token
/// and the fork live in the session's owner, and go with it.
pub type Session = &'static SessionState;

pub struct SessionState {
    pub app: App,
    client: StoredValue<Client, LocalStorage>,
    tokens: StoredValue<Rc<Tokens>, LocalStorage>,
    pub health: LastingSignal<Health>,
    pub token_refused: RwSignal<bool>,
    /// Fires on a new token, and when the browser is back online: failed reads then try again.
    pub recovered: Lasting<Trigger>,
    pub forks: Forks,
    pub names: StoredValue<HashMap<Id, Option<String>>>,
    pub name_requests: StoredValue<Arc<Semaphore>>,
}

impl PartialEq for SessionState {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl SessionState {
    pub fn open(app: App, credentials: Credentials, health: Health) -> Session {
        let tokens = Rc::new(Tokens {
            current: RefCell::new(credentials.token),
            refused: ArcRwSignal::new(false),
            renews_itself: Cell::new(app.embedded),
            waiting: RefCell::default(),
        });
        let api_base = app.config.api_base.clone();
        let client = Client { api_base, workspace: credentials.workspace, tokens: tokens.clone() };
        let session: Session = Box::leak(Box::new(Self {
            app,
            forks: Forks::open(client.clone(), app.storage_failed),
            client: StoredValue::new_local(client),
            token_refused: tokens.refused.clone().into(),
            tokens: StoredValue::new_local(tokens),
            health: Lasting::new(health),
            recovered: Lasting(Trigger::new()),
            names: StoredValue::default(),
            name_requests: StoredValue::new(Arc::new(Semaphore::new(MOST_NAME_REQUESTS))),
        }));
        on_window("online", move |_| session.recover());
        session
    }

    fn recover(&self) {
        self.recovered.notify();
        self.forks.check_all();
    }

    fn renew(&self, token: String, health: Health) {
        let tokens = self.tokens.get_value();
        tokens.current.replace(token);
        tokens.waiting.take().into_iter().for_each(|read| read.send(()).unwrap_or_default());
        self.health.set(health);
        self.token_refused.set(false);
        self.recover();
    }

    pub fn client(&self) -> Client {
        self.client.get_value()
    }

    pub fn workspace(&self) -> Id {
        self.client.read_value().workspace.clone()
    }

    pub fn link(&self, agent: &Id, page: AgentPage, query: &Query) -> String {
        link(&self.workspace(), &Page::Agent(agent.clone(), page), query)
    }

    pub fn home(&self) -> String {
        link(&self.workspace(), &Page::Agents, &Query::default())
    }

    pub fn is_demo(&self) -> bool {
        self.app.config.demo
    }
}

/// The current session, and the ended ones whose discarded forks are still being watched.
#[derive(Clone, Copy)]
pub struct Sessions {
    pub app: App,
    pub current: RwSignal<Option<Session>>,
    pub all: RwSignal<Vec<(Session, Owner)>>,
    owner: StoredValue<Owner>,
}

impl Sessions {
    pub fn new(app: App) -> Self {
        let sessions =
            Self { app, current: RwSignal::new(None), all: RwSignal::default(), owner: StoredValue::new(Owner::new()) };
        // An ended session keeps its token for as long as it has forks to close, and until its views are gone.
        let is_over =
            move |session: Session| sessions.current.get() != Some(session) && session.forks.machine.read().is_empty();
        effect(move || {
            if sessions.all.read().iter().any(|(session, _)| is_over(session)) {
                after_render(move || sessions.all.write().retain(|(session, _)| !untrack(|| is_over(session))));
            }
        });
        sessions
    }

    /// Checks the credentials. For the workspace that is already open, only the token changes and the fork stays.
    pub async fn connect(self, credentials: Credentials) -> Result<(), ApiError> {
        let api_base = self.app.config.api_base.clone();
        let probe =
            Client { api_base, workspace: credentials.workspace.clone(), tokens: Rc::new(credentials.token.clone()) };
        let health = probe.get(agents::health()).await?;
        let current = self.current.get_untracked();
        let renewed = current.filter(|session| session.workspace() == credentials.workspace);
        if current != renewed {
            self.disconnect();
        }
        if !self.app.embedded && !Store::Tab.write(&credentials) {
            self.app.storage_failed.set(true);
        }
        match renewed {
            Some(session) => session.renew(credentials.token, health),
            None => {
                let owner = self.owner.read_value().child();
                let session = owner.with(|| SessionState::open(self.app, credentials, health));
                self.all.write().push((session, owner));
                self.current.set(Some(session));
            }
        }
        Ok(())
    }

    pub fn disconnect(self) {
        if let Some(session) = self.current.get_untracked() {
            session.tokens.read_value().renews_itself.set(false);
            session.forks.retire();
        }
        if !self.app.embedded {
            Store::Tab.remove::<Credentials>();
        }
        self.app.announcement.set(String::new());
        self.current.set(None);
    }
}
