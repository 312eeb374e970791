//! A checked connection to one workspace: its client, its cache, and the services that go on between pages.

use std::{
    any::Any,
    collections::HashMap,
    hash::{Hash, Hasher},
    rc::Rc,
};

use api::{
    agents::Health,
    connection::{Connection, TokenSource},
    ids::Id,
    writer::Writer,
};
use engine::{Engine, forks::has_open_sandboxes, reader::Reader};
use leptos::{prelude::*, task::spawn_local};
use model::{
    credentials::Credentials,
    route::{AgentPage, Page, Params, link},
};
use platform::{
    clock::BrowserClock,
    fetch::Fetch,
    frame::is_framed,
    lasting::{Lasting, LastingSignal},
    locks::WebLocks,
    page::on_window,
};

use crate::{
    config::use_config, followed::Followed, navigation::use_navigation, query::Cache, storage, stored_forks,
    tokens::Tokens,
};

/// Work that belongs to a session and outlives its pages, such as the forks.
/// The session knows it through this trait only, so its code is downloaded with the first screen that needs it.
pub trait Service: Any {
    /// A sentence on what disconnecting would lose, if it would lose anything.
    fn loss_on_disconnect(&self) -> Option<String> {
        None
    }
    /// The browser is back online, or the token was renewed.
    fn recover(&self) {}
    /// This agent's draft was saved or discarded.
    fn draft_changed(&self, _agent: &Id) {}
    /// The reader has disconnected.
    fn end(&self) {}
    /// Whether it has finished cleaning up. Until then, an ended session keeps its token. This is read reactively.
    fn is_idle(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
struct PerAgent<T>(StoredValue<HashMap<Id, T>>);

impl<T: 'static> Service for PerAgent<T> {}

#[derive(Clone, Copy)]
pub struct Session {
    writer: StoredValue<Writer, LocalStorage>,
    reader: StoredValue<Reader, LocalStorage>,
    tokens: StoredValue<Rc<Tokens>, LocalStorage>,
    cache: StoredValue<Cache, LocalStorage>,
    health: LastingSignal<Health>,
    services: RwSignal<Vec<Rc<dyn Service>>, LocalStorage>,
    owner: StoredValue<WeakOwner>,
    pub token_refused: Signal<bool>,
    /// Whether the API's rate limit holds up the paced queries.
    pub is_slowed: Followed<bool>,
    /// Whether there are forks, in this tab or left by a closed one, so that their code and notices have to be loaded.
    pub has_forks: RwSignal<bool>,
}

pub(crate) fn connection(api_base: String, workspace: Id, tokens: Rc<dyn TokenSource>) -> Connection {
    Connection { transport: Rc::new(Fetch::UNCACHED), clock: Rc::new(BrowserClock), api_base, workspace, tokens }
}

pub fn use_session() -> Session {
    expect_context()
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.services == other.services
    }
}

impl Eq for Session {}

impl Hash for Session {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.services.hash(hasher);
    }
}

impl Session {
    /// The session lasts as long as `owner`.
    pub fn open(owner: &Owner, credentials: Credentials, health: Health) -> Self {
        owner.with(|| {
            let tokens = Rc::new(Tokens::new(credentials.token, is_framed()));
            let writer = Writer::new(connection(use_config().api_base.clone(), credentials.workspace, tokens.clone()));
            let client = writer.client();
            let reader = Reader::new(client.clone(), Rc::new(BrowserClock));
            let has_forks = stored_forks::are_stored() || has_open_sandboxes(&storage::device(), client.workspace());
            let session = Self {
                is_slowed: Followed::new(&reader.is_slowed),
                cache: StoredValue::new_local(Cache::new(client.clone(), &reader, use_navigation())),
                writer: StoredValue::new_local(writer),
                reader: StoredValue::new_local(reader),
                token_refused: tokens.is_refused.clone().into(),
                tokens: StoredValue::new_local(tokens),
                health: Lasting::new(health),
                services: RwSignal::new_local(vec![Rc::new(crate::drafts::kept::Kept)]),
                owner: StoredValue::new(owner.downgrade()),
                has_forks: RwSignal::new(has_forks),
            };
            on_window("online", move |_| session.recover());
            session
        })
    }

    pub fn workspace(self) -> Id {
        self.writer.read_value().client().workspace().clone()
    }

    pub fn allows(self, scope: &str) -> bool {
        self.health.read().allows(scope)
    }

    pub fn cache(self) -> Cache {
        self.cache.get_value()
    }

    /// Screens cannot reach this: they write through a service or a [`crate::mutation::Mutation`].
    pub(crate) fn engine(self) -> Engine {
        Engine {
            writer: self.writer.get_value(),
            reader: self.reader.get_value(),
            clock: Rc::new(BrowserClock),
            tab: storage::tab(),
            device: storage::device(),
            locks: Rc::new(WebLocks),
            spawner: Rc::new(spawn_local),
        }
    }

    pub fn link(self, agent: &Id, page: AgentPage, query: &Params) -> String {
        link(&self.workspace(), &Page::Agent(agent.clone(), page), query)
    }

    pub fn home(self) -> String {
        link(&self.workspace(), &Page::Agents, &Params::default())
    }

    /// The session's one `S`, which `start` makes on first use.
    pub fn service<S: Service + Clone>(self, start: impl FnOnce() -> S) -> S {
        let as_wanted = |service: &Rc<dyn Service>| (service.as_ref() as &dyn Any).downcast_ref::<S>().cloned();
        if let Some(running) = self.services.read_untracked().iter().find_map(as_wanted) {
            return running;
        }
        let service = self.lasting(start);
        self.services.write().push(Rc::new(service.clone()));
        service
    }

    /// The session's one `T` for this agent, which `open` makes on first use.
    pub(crate) fn of_agent<T: Copy + Send + Sync + 'static>(self, agent: &Id, open: impl FnOnce() -> T) -> T {
        let PerAgent(opened) = self.service(|| PerAgent(StoredValue::default()));
        *opened.write_value().entry(agent.clone()).or_insert_with(|| self.lasting(open))
    }

    /// The signals that `make` creates last as long as the session, whichever view asked for them first.
    pub(crate) fn lasting<T>(self, make: impl FnOnce() -> T) -> T {
        let owner = self.owner.read_value().upgrade().unwrap_or_default();
        owner.with(|| untrack(make))
    }

    pub fn losses_on_disconnect(self) -> Vec<String> {
        untrack(|| self.services.get().iter().filter_map(|service| service.loss_on_disconnect()).collect())
    }

    pub(crate) fn note_forks(self) {
        if !self.has_forks.get_untracked() {
            self.has_forks.set(true);
        }
    }

    pub(crate) fn draft_changed(self, agent: &Id) {
        self.services.get_untracked().iter().for_each(|service| service.draft_changed(agent));
    }

    pub(crate) fn is_idle(self) -> bool {
        self.services.get().iter().all(|service| service.is_idle())
    }

    pub(crate) fn renew(self, token: String, health: Health) {
        let tokens = self.tokens.get_value();
        // The API does not say whose token it is, so any other token may be another user's.
        if token != tokens.token() {
            self.cache().outdate("");
        }
        tokens.renew(token);
        self.health.set(health);
        self.recover();
    }

    pub(crate) fn give_up_renewal(self) {
        self.tokens.read_value().give_up();
    }

    pub(crate) fn end(self) {
        self.tokens.read_value().host_renews.set(false);
        self.cache().clear();
        crate::cases::forget_runs();
        self.services.get_untracked().iter().for_each(|service| service.end());
    }

    pub(crate) fn recover(self) {
        self.cache().retry_failed();
        self.services.get_untracked().iter().for_each(|service| service.recover());
    }
}
