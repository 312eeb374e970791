//! Reads from the API. Dropping a future or a stream from here aborts its request.

use std::{cell::Cell, rc::Rc};

use futures::{FutureExt, StreamExt, future::LocalBoxFuture};

use crate::{
    call::{Read, Target},
    connection::Connection,
    error::ApiError,
    frames::FrameStream,
    ids::Id,
    paging::{Bounded, Listed, MOST_PAGES, Pager},
    transport::EVENT_STREAM,
};

/// Makes reads, and repeats those that fail in a passing way. It cannot write: that takes a [`crate::writer::Writer`].
#[derive(Clone)]
pub struct Client {
    pub(crate) connection: Rc<Connection>,
    bytes_read: Rc<Cell<usize>>,
    open_streams: Rc<Cell<usize>>,
    pacer: Option<Rc<dyn Pacer>>,
}

pub type BodyResult = Result<Vec<u8>, ApiError>;
/// Sends one read, each time that it is called.
pub type SendRead<'a> = &'a dyn Fn() -> LocalBoxFuture<'a, BodyResult>;

/// Decides when a read leaves, and whether it leaves again after a 429.
pub trait Pacer {
    fn pace<'a>(&'a self, send: SendRead<'a>) -> LocalBoxFuture<'a, BodyResult>;
}

/// Counts a stream as open until it is dropped.
struct StreamCount(Rc<Cell<usize>>);

impl StreamCount {
    fn add_to(count: &Rc<Cell<usize>>) -> Self {
        count.update(|open| open + 1);
        Self(count.clone())
    }
}

impl Drop for StreamCount {
    fn drop(&mut self) {
        self.0.update(|open| open - 1);
    }
}

impl Client {
    pub fn new(connection: Connection) -> Self {
        Self { connection: Rc::new(connection), bytes_read: Rc::default(), open_streams: Rc::default(), pacer: None }
    }

    pub fn workspace(&self) -> &Id {
        &self.connection.workspace
    }

    /// A copy whose [`Self::bytes_read`] starts at zero.
    pub fn metered(&self) -> Self {
        Self { bytes_read: Rc::default(), ..self.clone() }
    }

    /// A copy whose reads leave when `pacer` lets them. It leaves a 429 to the pacer.
    pub fn paced_by(&self, pacer: Rc<dyn Pacer>) -> Self {
        Self { pacer: Some(pacer), ..self.clone() }
    }

    /// How many connections the streams of this client and its copies hold, or are asking for.
    pub fn open_streams(&self) -> usize {
        self.open_streams.get()
    }

    pub fn bytes_read(&self) -> usize {
        self.bytes_read.get()
    }

    pub async fn get<T>(&self, read: Read<T>) -> Result<T, ApiError> {
        (read.decode)(&self.read_bytes(read.target).await?)
    }

    pub async fn next_page<T: Listed>(&self, pager: &mut Pager<T>) -> Result<Vec<T>, ApiError> {
        let Some(read) = pager.next() else { return Ok(Vec::new()) };
        let page = self.get(read).await?;
        Ok(pager.accept(page))
    }

    /// For a list of which a part would mislead. One that is cut or stalled is an error.
    pub async fn all<T: Listed>(&self, pager: Pager<T>) -> Result<Vec<T>, ApiError> {
        self.up_to_the_limit(pager).await?.whole()
    }

    pub async fn up_to_the_limit<T: Listed>(&self, mut pager: Pager<T>) -> Result<Bounded<T>, ApiError> {
        let mut items = Vec::new();
        for _ in 0..MOST_PAGES {
            items.append(&mut self.next_page(&mut pager).await?);
        }
        Ok(Bounded { items, extent: pager.extent() })
    }

    /// Resolves once the stream is open, so that a turn sent after it misses no frame.
    pub async fn stream(&self, target: Target) -> Result<FrameStream, ApiError> {
        let count = StreamCount::add_to(&self.open_streams);
        let reply = self.retrying(&|| self.connection.send(&target, None, EVENT_STREAM).boxed_local()).await?;
        if reply.has_type(EVENT_STREAM) {
            // The closure owns the count, which so ends with the stream.
            let body = reply.body.inspect(move |_| {
                let _owned = &count;
            });
            Ok(FrameStream::new(body.boxed_local()))
        } else if reply.has_type("html") {
            Err(ApiError::HtmlBody)
        } else {
            Err(ApiError::WrongShape("it is no event stream".into()))
        }
    }

    async fn read_bytes(&self, target: Target) -> Result<Vec<u8>, ApiError> {
        let send_once = || self.connection.send_and_read(&target, None).boxed_local();
        let send = || self.retrying(&send_once).boxed_local();
        let bytes = match &self.pacer {
            Some(pacer) => pacer.pace(&send).await?,
            None => send().await?,
        };
        self.bytes_read.set(self.bytes_read.get().saturating_add(bytes.len()));
        Ok(bytes)
    }

    async fn retrying<'a, T>(&self, read: &dyn Fn() -> LocalBoxFuture<'a, Result<T, ApiError>>) -> Result<T, ApiError> {
        let Connection { tokens, clock, .. } = &*self.connection;
        let mut retries = 0;
        let mut was_renewed = false;
        loop {
            let token = tokens.token();
            let error = match read().await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            if error.status() == Some(401) && !was_renewed && tokens.refused(token).await {
                was_renewed = true;
                continue;
            }
            if error.status() == Some(429) && self.pacer.is_some() {
                return Err(error);
            }
            clock.sleep(error.retry_delay_ms(retries).ok_or(error)?).await;
            retries += 1;
        }
    }
}
