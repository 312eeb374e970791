//! The only way to change anything on the server.

use std::rc::Rc;

use serde::de::DeserializeOwned;

use crate::{
    call::{Write, decode},
    client::Client,
    connection::Connection,
    error::ApiError,
    transport::JSON,
};

/// Sends each write once, whatever becomes of it. After a failure, [`ApiError::may_have_taken_effect`] says whether a
/// read has to settle it.
#[derive(Clone)]
pub struct Writer {
    client: Client,
}

impl Writer {
    pub fn new(connection: Connection) -> Self {
        Self { client: Client::new(connection) }
    }

    pub fn client(&self) -> &Client {
        &self.client
    }

    pub async fn send<T: DeserializeOwned>(&self, write: Write<T>) -> Result<T, ApiError> {
        decode(&self.connection().send_and_read(&write.target, Some(&write.change)).await?)
    }

    /// For a write whose status is its whole answer.
    pub async fn send_only(&self, write: Write<()>) -> Result<(), ApiError> {
        let reply = self.connection().send(&write.target, Some(&write.change), JSON).await?;
        if reply.has_type("html") { Err(ApiError::HtmlBody) } else { Ok(()) }
    }

    fn connection(&self) -> &Rc<Connection> {
        &self.client.connection
    }
}
