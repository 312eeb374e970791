//! Where requests go and whose they are. Every request to the API is put together here.

use std::rc::Rc;

use futures::{FutureExt, future::LocalBoxFuture};

use crate::{
    call::{Method, Target, WriteParts},
    clock::{self, Clock},
    error::ApiError,
    ids::Id,
    transport::{JSON, Reply, Request, Transport},
};

pub trait TokenSource {
    fn token(&self) -> String;

    /// Reports that the API refused `token`. Resolves to whether another has taken its place.
    fn refused(&self, token: String) -> LocalBoxFuture<'static, bool>;
}

/// A token that nothing can renew.
impl TokenSource for String {
    fn token(&self) -> String {
        self.clone()
    }

    fn refused(&self, _: String) -> LocalBoxFuture<'static, bool> {
        async { false }.boxed_local()
    }
}

/// A client keeps its connection to itself, so code that is given only a client cannot make a writer.
#[derive(Clone)]
pub struct Connection {
    pub transport: Rc<dyn Transport>,
    pub clock: Rc<dyn Clock>,
    pub api_base: String,
    pub workspace: Id,
    pub tokens: Rc<dyn TokenSource>,
}

impl Connection {
    /// Sends one request. Any status but a success is an error.
    pub(crate) async fn send(
        &self,
        target: &Target,
        change: Option<&WriteParts>,
        accept: &str,
    ) -> Result<Reply, ApiError> {
        let token = self.tokens.token();
        let request = self.request(target, change, accept, &token)?;
        let reply = target.time_limit.keep(&*self.clock, self.transport.send(request)).await??;
        if let Some(told) = reply.date {
            clock::observe(told, self.clock.now());
        }
        if reply.is_ok() {
            return Ok(reply);
        }
        if reply.status == 401 && change.is_some() {
            // The next click needs a new token. This write is not repeated with it.
            drop(self.tokens.refused(token));
        }
        let status = reply.status;
        let retry_after = reply.retry_after.clone();
        let problem = self.body_of(reply, target).await.unwrap_or_default();
        Err(ApiError::from_status(status, &problem, retry_after.as_deref(), target.scope))
    }

    pub(crate) async fn send_and_read(
        &self,
        target: &Target,
        change: Option<&WriteParts>,
    ) -> Result<Vec<u8>, ApiError> {
        let reply = self.send(target, change, JSON).await?;
        self.body_of(reply, target).await
    }

    async fn body_of(&self, reply: Reply, target: &Target) -> Result<Vec<u8>, ApiError> {
        reply.bytes(&*self.clock, target.time_limit).await
    }

    fn request(
        &self,
        target: &Target,
        change: Option<&WriteParts>,
        accept: &str,
        token: &str,
    ) -> Result<Request, ApiError> {
        let url = target.url(&self.api_base, &self.workspace)?;
        let mut headers = vec![("Authorization", format!("Bearer {token}")), ("Accept", accept.to_owned())];
        let Some(change) = change else { return Ok(Request { method: Method::Get, url, headers, body: None }) };
        if let Some(version) = change.if_match {
            headers.push(("If-Match", version.to_string()));
        }
        if change.names_the_actor && self.transport.allows_extra_headers(&url) {
            headers.push(("X-Fruxon-Actor", "retake".to_owned()));
        }
        if change.body.is_some() {
            headers.push(("Content-Type", JSON.to_owned()));
        }
        Ok(Request { method: change.method, url, headers, body: change.body.clone() })
    }
}
