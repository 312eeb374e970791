//! Which API is called, and as whom.

use std::{env, rc::Rc};

use api::connection::Connection;
use model::{
    config::{DEFAULT_API, is_unencrypted, web_address},
    credentials::Credentials,
};

use crate::{
    arguments::ConnectionArguments,
    exit::CannotStart,
    native::{Http, SystemClock},
};

pub struct ApiSettings {
    pub base_url: String,
    credentials: Credentials,
}

impl ApiSettings {
    /// A variable that is empty counts as not set, since a CI runner sets a missing secret so.
    pub fn read(given: &ConnectionArguments) -> Result<Self, CannotStart> {
        let filled = |text: &&str| !text.trim().is_empty();
        let token = env::var_os("FRUXON_TOKEN").unwrap_or_default();
        let token = token.to_string_lossy();
        let token = Some(&*token).filter(filled).ok_or("Set FRUXON_TOKEN to a Fruxon token.")?;
        let workspace = given.workspace.as_deref().filter(filled);
        let workspace = workspace.ok_or("Set FRUXON_WORKSPACE, or pass --workspace, with the workspace's slug.")?;
        // The address is not repeated in the error, since it may hold a password.
        let base_url = web_address(given.base_url.as_deref().filter(filled).unwrap_or(DEFAULT_API).trim())
            .ok_or("The API's address must be one that starts with https:// or http://, with no query or password.")?;
        Ok(Self {
            base_url: base_url.trim_end_matches("/v1").to_owned(),
            credentials: Credentials::parse(workspace, token)?,
        })
    }

    pub fn token(&self) -> &str {
        &self.credentials.token
    }

    pub fn is_unencrypted(&self) -> bool {
        is_unencrypted(&self.base_url)
    }

    pub fn connection(&self, http: Rc<Http>) -> Connection {
        Connection {
            transport: http,
            clock: Rc::new(SystemClock::new()),
            api_base: self.base_url.clone(),
            workspace: self.credentials.workspace.clone(),
            tokens: Rc::new(self.credentials.token.clone()),
        }
    }
}
