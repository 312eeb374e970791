//! The one place that makes requests. Dropping a future or a stream from here aborts its request.

use std::{
    cell::{Cell, OnceCell},
    collections::VecDeque,
    pin::pin,
    rc::Rc,
};

use futures::{
    FutureExt,
    future::{Either, LocalBoxFuture, select},
};
use gloo_net::{
    http,
    http::{Request, RequestBuilder, Response},
};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache};

use crate::{
    call::{Change, Method, Read, Target, Write, decode},
    clock,
    error::{ApiError, MOST_RESPONSE_BYTES, TIMEOUT_MS},
    frames::{Frame, FrameDecoder},
    ids::Id,
    paging::{Bounded, MOST_PAGES, Pager},
    wire::Millis,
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

/// Makes reads, and repeats those that fail in a passing way. It cannot write: that takes a [`Writer`].
#[derive(Clone)]
pub struct Client {
    api_base: String,
    pub workspace: Id,
    tokens: Rc<dyn TokenSource>,
    bytes_read: Rc<Cell<usize>>,
    stops_at_rate_limits: bool,
}

/// Sends each write once, whatever becomes of it.
#[derive(Clone)]
pub struct Writer(pub Client);

impl Writer {
    pub async fn send<T: DeserializeOwned>(&self, write: Write<T>) -> Result<T, ApiError> {
        decode(&self.0.send(&write.target, Some(&write.change), JSON).await?.bytes().await?)
    }

    /// For a write whose status is its whole answer.
    pub async fn send_only(&self, write: Write<()>) -> Result<(), ApiError> {
        let body = self.0.send(&write.target, Some(&write.change), JSON).await?;
        match body.response.headers().get("content-type") {
            Some(kind) if kind.contains("html") => Err(ApiError::HtmlBody),
            _ => Ok(()),
        }
    }
}

impl Client {
    pub fn new(api_base: String, workspace: Id, tokens: Rc<dyn TokenSource>) -> Self {
        Self { api_base, workspace, tokens, bytes_read: Rc::default(), stops_at_rate_limits: false }
    }

    /// A copy whose [`Self::bytes_read`] starts at zero.
    pub fn metered(&self) -> Self {
        Self { bytes_read: Rc::default(), ..self.clone() }
    }

    /// A copy that does not repeat a read after a 429, for a caller that paces many reads itself.
    pub fn stopping_at_rate_limits(&self) -> Self {
        Self { stops_at_rate_limits: true, ..self.clone() }
    }

    pub fn bytes_read(&self) -> usize {
        self.bytes_read.get()
    }

    pub async fn get<T>(&self, read: Read<T>) -> Result<T, ApiError> {
        (read.decode)(&self.read_bytes(read.target).await?)
    }

    pub async fn next_page<T: DeserializeOwned>(&self, pager: &mut Pager<T>) -> Result<Vec<T>, ApiError> {
        let Some(read) = pager.next() else { return Ok(Vec::new()) };
        let page = self.get(read).await?;
        Ok(pager.accept(page))
    }

    /// For a list of which a part would mislead.
    pub async fn all<T: DeserializeOwned>(&self, pager: Pager<T>) -> Result<Vec<T>, ApiError> {
        let list = self.up_to_the_limit(pager).await?;
        if list.is_cut { Err(ApiError::TooManyPages) } else { Ok(list.items) }
    }

    pub async fn up_to_the_limit<T: DeserializeOwned>(&self, mut pager: Pager<T>) -> Result<Bounded<T>, ApiError> {
        let mut items = Vec::new();
        for _ in 0..MOST_PAGES {
            items.append(&mut self.next_page(&mut pager).await?);
        }
        Ok(Bounded { items, is_cut: !pager.is_finished(), is_stalled: pager.is_stalled() })
    }

    /// Resolves once the stream is open, so that a turn sent after it misses no frame.
    pub async fn stream(&self, target: Target) -> Result<FrameStream, ApiError> {
        let body = self.retrying(&|| self.send(&target, None, EVENT_STREAM).boxed_local()).await?;
        match body.response.headers().get("content-type").unwrap_or_default() {
            kind if kind.contains(EVENT_STREAM) => {
                Ok(FrameStream { body, decoder: Some(FrameDecoder::default()), ready: VecDeque::new() })
            }
            kind if kind.contains("html") => Err(ApiError::HtmlBody),
            _ => Err(ApiError::WrongShape("it is no event stream".into())),
        }
    }

    async fn read_bytes(&self, target: Target) -> Result<Vec<u8>, ApiError> {
        let read = || async { self.send(&target, None, JSON).await?.bytes().await }.boxed_local();
        let bytes = self.retrying(&read).await?;
        self.bytes_read.set(self.bytes_read.get().saturating_add(bytes.len()));
        Ok(bytes)
    }

    async fn retrying<'a, T>(&self, read: &dyn Fn() -> LocalBoxFuture<'a, Result<T, ApiError>>) -> Result<T, ApiError> {
        let (mut retries, mut renewed) = (0, false);
        loop {
            let token = self.tokens.token();
            let error = match read().await {
                Ok(answer) => return Ok(answer),
                Err(error) => error,
            };
            if error.status() == Some(401) && !renewed && self.tokens.refused(token).await {
                renewed = true;
                continue;
            }
            if error.status() == Some(429) && self.stops_at_rate_limits {
                return Err(error);
            }
            TimeoutFuture::new(error.retry_delay_ms(retries).ok_or(error)?).await;
            retries += 1;
        }
    }

    async fn send(&self, target: &Target, change: Option<&Change>, accept: &str) -> Result<Body, ApiError> {
        let token = self.tokens.token();
        let request = RequestBuilder::new(&target.url(&self.api_base, &self.workspace)?)
            .header("Authorization", &format!("Bearer {token}"))
            .header("Accept", accept)
            .cache(RequestCache::NoStore);
        let body = fetch(request, change).await?;
        note_the_time(&body.response);
        if body.response.ok() {
            return Ok(body);
        }
        let (status, retry_after) = (body.response.status(), body.response.headers().get("retry-after"));
        if status == 401 && change.is_some() {
            // The next click needs a new token; this write is not repeated with it.
            drop(self.tokens.refused(token));
        }
        let problem = body.bytes().await.unwrap_or_default();
        Err(ApiError::from_status(status, &problem, retry_after.as_deref(), target.scope))
    }
}

const JSON: &str = "application/json";
const EVENT_STREAM: &str = "text/event-stream";

/// Another origin's `Date` can be read only if the server exposes it.
fn note_the_time(response: &Response) {
    let told = response.headers().get("date").map(|date| Date::parse(&date));
    if let Some(told) = told.filter(|told| told.is_finite()) {
        clock::observe(told as Millis, Date::now() as Millis);
    }
}

/// A file beside the page, as text. `None` if the host has no such file.
pub async fn static_text(path: &str) -> Result<Option<String>, ApiError> {
    let body = fetch(RequestBuilder::new(path).cache(RequestCache::NoCache), None).await?;
    match body.response.status() {
        200..=299 => in_time(body.response.text()).await?.map(Some).map_err(|_| ApiError::CutShort),
        // Object stores answer 403 for a file that they lack.
        403 | 404 | 410 => Ok(None),
        status => Err(ApiError::from_status(status, &[], None, None)),
    }
}

async fn fetch(request: RequestBuilder, change: Option<&Change>) -> Result<Body, ApiError> {
    let was_online = web_sys::window().is_none_or(|window| window.navigator().on_line());
    let abort = AbortOnDrop(AbortController::new().map_err(|_| ApiError::Network)?);
    let request = request.abort_signal(Some(&abort.0.signal()));
    let request = match change {
        Some(change) => with_change(request, change),
        None => request.build(),
    };
    let response = in_time(request.map_err(|_| ApiError::Network)?.send()).await?;
    let response = response.map_err(|_| if was_online { ApiError::Network } else { ApiError::Offline })?;
    Ok(Body { response, reader: OnceCell::new(), _abort: abort })
}

fn with_change(request: RequestBuilder, change: &Change) -> Result<Request, gloo_net::Error> {
    let mut request = request.method(match change.method {
        Method::Post => http::Method::POST,
        Method::Put => http::Method::PUT,
        Method::Delete => http::Method::DELETE,
    });
    if let Some(version) = change.if_match {
        request = request.header("If-Match", &version.to_string());
    }
    match &change.body {
        Some(json) => request.header("Content-Type", JSON).body(json),
        None => request.build(),
    }
}

async fn in_time<T>(work: impl Future<Output = T>) -> Result<T, ApiError> {
    match select(pin!(work), TimeoutFuture::new(TIMEOUT_MS)).await {
        Either::Left((answer, _)) => Ok(answer),
        Either::Right(_) => Err(ApiError::Timeout),
    }
}

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

struct Body {
    response: Response,
    reader: OnceCell<Option<ReadableStreamDefaultReader>>,
    _abort: AbortOnDrop,
}

impl Body {
    async fn next_chunk(&self) -> Option<Result<Vec<u8>, ApiError>> {
        let reader = self.reader.get_or_init(|| Some(self.response.body()?.get_reader().unchecked_into())).as_ref()?;
        let Ok(read) = JsFuture::from(reader.read()).await else { return Some(Err(ApiError::CutShort)) };
        let chunk = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>().ok()?;
        Some(Ok(chunk.to_vec()))
    }

    /// A 204 reads as JSON's `null`, so that a call that may have no answer can ask for an `Option`.
    async fn bytes(&self) -> Result<Vec<u8>, ApiError> {
        if self.response.status() == 204 {
            return Ok(b"null".to_vec());
        }
        let announced = self.response.headers().get("content-length").and_then(|length| length.parse::<u64>().ok());
        if announced.is_some_and(|length| length > MOST_RESPONSE_BYTES as u64) {
            return Err(ApiError::TooLarge);
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = in_time(self.next_chunk()).await? {
            bytes.append(&mut chunk?);
            if bytes.len() > MOST_RESPONSE_BYTES {
                return Err(ApiError::TooLarge);
            }
        }
        Ok(bytes)
    }
}

pub struct FrameStream {
    body: Body,
    /// `None` once the body has ended.
    decoder: Option<FrameDecoder>,
    ready: VecDeque<Result<Frame, ApiError>>,
}

impl FrameStream {
    /// The next frame, or why there is none. A sandbox's stream has no natural end, so any end is a cut.
    pub async fn next(&mut self) -> Result<Frame, ApiError> {
        loop {
            if let Some(frame) = self.ready.pop_front() {
                return frame;
            }
            let mut decoder = self.decoder.take().ok_or(ApiError::CutShort)?;
            if let Some(Ok(chunk)) = self.body.next_chunk().await {
                self.ready.extend(decoder.push(&chunk));
                self.decoder = Some(decoder);
            } else {
                self.ready.extend(decoder.finish());
            }
        }
    }
}
