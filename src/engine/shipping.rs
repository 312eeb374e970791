//! What publishing and deploying share: one piece of work at a time, and no request that a reload could forget.

use api::ids::Id;
use model::{
    authoring::{Activity, Shipping, by_agent::ByAgent},
    stored::Stored,
};

use crate::{authoring_store::AuthoringStore, watched::Watched};

/// Make one for each agent. Its clones are the same one.
#[derive(Clone)]
pub struct Shipper<S> {
    pub(crate) store: AuthoringStore,
    pub(crate) agent: Id,
    pub state: Watched<S>,
}

impl<S: Shipping> Shipper<S>
where
    ByAgent<Vec<S::Sent>>: Stored,
{
    pub fn new(store: &AuthoringStore, agent: &Id) -> Self {
        let state = Watched::new(S::restored(store.load(agent).unwrap_or_default()));
        Self { store: store.clone(), agent: agent.clone(), state }
    }

    /// Says whether it has begun, which it does only while nothing else is under way.
    pub(crate) fn begin(&self, activity: Activity) -> bool {
        self.change(|state| {
            let is_free = state.activity().is_none();
            state.activity().get_or_insert(activity);
            is_free
        })
    }

    /// Every change goes through here, so a request is in the tab's storage before it leaves.
    pub(crate) fn change<R>(&self, change: impl FnOnce(&mut S) -> R) -> R {
        let mut state = self.state.get();
        let result = change(&mut state);
        let to_store = state.to_store();
        if to_store != self.state.read().to_store() {
            self.store.keep(&self.agent, Some(to_store).filter(|sent| !sent.is_empty()));
        }
        self.state.set(state);
        result
    }
}
