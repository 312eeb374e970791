//! Whether the current agent may be changed from here.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    authoring::access::{Action, why_off},
    config::Config,
};

use crate::{
    agent::{CurrentAgent, use_agent},
    config::use_config,
    session::{Session, use_session},
};

#[derive(Clone, Copy)]
pub struct Access {
    session: Session,
    agent: CurrentAgent,
    config: StoredValue<Arc<Config>>,
}

pub fn use_access() -> Access {
    Access { session: use_session(), agent: use_agent(), config: StoredValue::new(use_config()) }
}

impl Access {
    pub fn why_off(self, action: Action) -> Option<String> {
        let agent = self.agent.details.data();
        why_off(action, &self.config.read_value(), &|scope| self.session.allows(scope), agent.as_deref())
    }

    pub fn allows(self, action: Action) -> bool {
        self.why_off(action).is_none()
    }
}
