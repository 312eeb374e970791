//! The way out to HTTP. The browser's `fetch` is one transport, and a test's simulated server is another.

use futures::{FutureExt, StreamExt, future::LocalBoxFuture, stream::LocalBoxStream};

use crate::{
    call::Method,
    clock::{Clock, within},
    error::{ApiError, MOST_RESPONSE_BYTES},
    wire::Millis,
};

pub const JSON: &str = "application/json";
pub const EVENT_STREAM: &str = "text/event-stream";

pub trait Transport {
    /// Sends the request once, and resolves when the response's headers have come. It keeps no time limit and repeats
    /// nothing. Dropping the future, or the response's body, aborts the request.
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Reply, ApiError>>;

    /// Whether a request to `url` gets through with a header that the API does not need. A browser first asks another
    /// origin whether it takes the header, and drops the whole request if it does not.
    fn allows_extra_headers(&self, _url: &str) -> bool {
        true
    }
}

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

/// An HTTP response, with the headers that the client reads.
pub struct Reply {
    pub status: u16,
    pub content_type: Option<String>,
    pub content_length: Option<u64>,
    pub retry_after: Option<String>,
    /// The server's time. Another origin's can be read only if the server exposes its `Date` header.
    pub date: Option<Millis>,
    /// A connection that breaks gives [`ApiError::CutShort`].
    pub body: LocalBoxStream<'static, Result<Vec<u8>, ApiError>>,
}

/// How long a call waits for its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeLimit {
    Usual,
    /// For a call that waits on a model or on connectors, or that reads a whole window of runs.
    Long,
}

impl TimeLimit {
    pub const fn ms(self) -> u32 {
        match self {
            Self::Usual => 20_000,
            Self::Long => 120_000,
        }
    }

    pub(crate) async fn keep<T>(self, clock: &dyn Clock, work: impl Future<Output = T>) -> Result<T, ApiError> {
        within(clock, self.ms(), work).await.ok_or(match self {
            Self::Usual => ApiError::Timeout,
            Self::Long => ApiError::LongTimeout,
        })
    }
}

impl Reply {
    pub(crate) fn is_ok(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub(crate) fn has_type(&self, part: &str) -> bool {
        self.content_type.as_ref().is_some_and(|kind| kind.contains(part))
    }

    /// The whole body. A 204 reads as JSON's `null`, so that a call that may have no answer can ask for an `Option`.
    pub(crate) fn bytes(self, clock: &dyn Clock, limit: TimeLimit) -> LocalBoxFuture<'_, Result<Vec<u8>, ApiError>> {
        self.read_to_the_end(clock, limit).boxed_local()
    }

    async fn read_to_the_end(mut self, clock: &dyn Clock, limit: TimeLimit) -> Result<Vec<u8>, ApiError> {
        if self.status == 204 {
            return Ok(b"null".to_vec());
        }
        if self.content_length.is_some_and(|length| length > MOST_RESPONSE_BYTES as u64) {
            return Err(ApiError::TooLarge);
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = limit.keep(clock, self.body.next()).await? {
            bytes.append(&mut chunk?);
            if bytes.len() > MOST_RESPONSE_BYTES {
                return Err(ApiError::TooLarge);
            }
        }
        Ok(bytes)
    }
}
