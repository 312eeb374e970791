//! The engine's drafts, publishing and deploys as signals, and the queries that each of their writes outdates.

mod access;
mod deploying;
mod draft;
pub(crate) mod kept;
mod publishing;

use std::collections::HashMap;

pub use access::{Access, use_access};
use api::ids::Id;
pub use deploying::{FollowedDeployer, use_deployer};
pub use draft::{Draft, DraftReading, use_draft};
use engine::authoring_store::AuthoringStore;
use leptos::{prelude::*, reactive::graph::Observer, task::spawn_local};
use model::authoring::{Activity, access::Action, tested::TestLog};
use platform::page::on_window;
pub use publishing::{FollowedPublisher, use_publisher};

use crate::{
    followed::Followed,
    session::{Service, Session},
};

/// What the drafts of one session share.
#[derive(Clone, Copy)]
struct Drafts {
    session: Session,
    store: StoredValue<AuthoringStore, LocalStorage>,
    tests: Followed<TestLog>,
    by_agent: StoredValue<HashMap<Id, Draft>>,
    /// These outlive their dialogs, so closing one neither hides an outcome nor allows a second request.
    publishers: StoredValue<HashMap<Id, FollowedPublisher>>,
    deployers: StoredValue<HashMap<Id, FollowedDeployer>>,
}

impl Drafts {
    fn of(session: Session) -> Self {
        session.service(|| Self::open(session))
    }

    fn open(session: Session) -> Self {
        let store = AuthoringStore::open(session.engine());
        let drafts = Self {
            session,
            tests: Followed::new(&store.tests),
            store: StoredValue::new_local(store),
            by_agent: StoredValue::default(),
            publishers: StoredValue::default(),
            deployers: StoredValue::default(),
        };
        // A reload keeps the text, but closing the tab would not, and the page cannot tell the two apart.
        on_window("beforeunload", move |event| {
            if drafts.store.read_value().has_unsaved_text() {
                event.prevent_default();
            }
        });
        drafts
    }

    /// The agent's entry in `map`. One that is made now lasts as long as the session.
    fn entry<T: Copy + Send + Sync + 'static>(
        self,
        map: StoredValue<HashMap<Id, T>>,
        agent: &Id,
        make: impl FnOnce(&AuthoringStore) -> T,
    ) -> T {
        *map.write_value()
            .entry(agent.clone())
            .or_insert_with(|| self.session.lasting(|| make(&self.store.read_value())))
    }

    fn is_sending(self) -> bool {
        let is_publishing =
            |publisher: &FollowedPublisher| publisher.state.with(|state| state.activity == Some(Activity::Sending));
        let is_deploying =
            |deployer: &FollowedDeployer| deployer.state.with(|state| state.activity == Some(Activity::Sending));
        self.publishers.read_value().values().any(is_publishing)
            || self.deployers.read_value().values().any(is_deploying)
    }

    /// Starts a write. Like a mutation, it does nothing inside an effect or a memo.
    fn on_click(self, access: Access, action: Action, outdates: String, write: impl Future<Output = ()> + 'static) {
        if Observer::get().is_none() && untrack(|| access.allows(action)) {
            self.run(outdates, write);
        }
    }

    /// The work goes on if its view goes. Afterwards the queries whose keys start with `outdates` are read again.
    fn run(self, outdates: String, work: impl Future<Output = ()> + 'static) {
        let cache = self.session.cache();
        spawn_local(async move {
            work.await;
            cache.outdate(&outdates);
        });
    }
}

impl Service for Drafts {
    /// What is in the tab's storage is spoken for by [`kept::Kept`].
    fn loss_on_disconnect(&self) -> Option<String> {
        let has_text = self.store.read_value().has_unsaved_text() && !kept::has_unsaved_text();
        kept::losses(has_text, self.is_sending() && !kept::has_an_unknown_outcome())
    }

    fn end(&self) {
        self.store.read_value().close();
    }
}
