//! Files that are served beside the app, such as `config.json`. No token is sent with them.

use crate::{
    call::Method,
    clock::Clock,
    error::ApiError,
    transport::{Request, TimeLimit, Transport},
};

/// `None` if the host has no such file.
pub async fn read(transport: &dyn Transport, clock: &dyn Clock, url: &str) -> Result<Option<Vec<u8>>, ApiError> {
    let request = Request { method: Method::Get, url: url.to_owned(), headers: Vec::new(), body: None };
    let reply = TimeLimit::Usual.keep(clock, transport.send(request)).await??;
    match reply.status {
        200..=299 => reply.bytes(clock, TimeLimit::Usual).await.map(Some),
        // Object stores answer 403 for a file that they lack.
        403 | 404 | 410 => Ok(None),
        status => Err(ApiError::from_status(status, &[], None, None)),
    }
}
