//! The one place that makes requests. Dropping a future or a stream from here aborts its request.

use std::{cell::OnceCell, collections::VecDeque, pin::pin, rc::Rc};

use futures::{
    FutureExt,
    future::{Either, LocalBoxFuture, select},
};
use gloo_net::http::{Method, RequestBuilder, Response};
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache};

use super::{
    call::{Read, Target, Write, decode},
    error::{ApiError, MOST_RESPONSE_BYTES, TIMEOUT_MS},
    frames::{Frame, FrameDecoder},
    ids::Id,
    paging::Pager,
};

/// Bounds [`Client::all`] against a server that never stops paging.
const MOST_PAGES: usize = 200;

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

#[derive(Clone)]
pub struct Client {
    pub api_base: String,
    pub workspace: Id,
    pub tokens: Rc<dyn TokenSource>,
}

impl Client {
    pub async fn get<T>(&self, read: Read<T>) -> Result<T, ApiError> {
        (read.decode)(&self.read_bytes(read.target).await?)
    }

    pub async fn next_page<T: DeserializeOwned>(&self, pager: &mut Pager<T>) -> Result<Vec<T>, ApiError> {
        let Some(read) = pager.next() else { return Ok(Vec::new()) };
        let page = self.get(read).await?;
        Ok(pager.accept(page))
    }

    pub async fn all<T: DeserializeOwned>(&self, mut pager: Pager<T>) -> Result<Vec<T>, ApiError> {
        let mut items = Vec::new();
        for _ in 0..MOST_PAGES {
            items.append(&mut self.next_page(&mut pager).await?);
            if pager.is_finished() {
                return Ok(items);
            }
        }
        Err(ApiError::WrongShape(format!("the list goes on past {MOST_PAGES} pages")))
    }

    pub async fn post<T: DeserializeOwned>(&self, write: Write<T>) -> Result<T, ApiError> {
        decode(&self.send(&write.target, Some(&write.body), JSON).await?.bytes().await?)
    }

    /// A POST whose status is its whole answer.
    pub async fn post_only(&self, write: Write<()>) -> Result<(), ApiError> {
        let body = self.send(&write.target, Some(&write.body), JSON).await?;
        match body.response.headers().get("content-type") {
            Some(kind) if kind.contains("html") => Err(ApiError::HtmlBody),
            _ => Ok(()),
        }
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
        self.retrying(&|| async { self.send(&target, None, JSON).await?.bytes().await }.boxed_local()).await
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
            TimeoutFuture::new(error.retry_delay_ms(retries).ok_or(error)?).await;
            retries += 1;
        }
    }

    async fn send(&self, target: &Target, json: Option<&str>, accept: &str) -> Result<Body, ApiError> {
        let token = self.tokens.token();
        let request = RequestBuilder::new(&target.url(&self.api_base, &self.workspace)?)
            .header("Authorization", &format!("Bearer {token}"))
            .header("Accept", accept)
            .cache(RequestCache::NoStore);
        let body = fetch(request, json).await?;
        if body.response.ok() {
            return Ok(body);
        }
        let (status, retry_after) = (body.response.status(), body.response.headers().get("retry-after"));
        if status == 401 && json.is_some() {
            // The next click needs a new token; this POST is not repeated with it.
            drop(self.tokens.refused(token));
        }
        let problem = body.bytes().await.unwrap_or_default();
        Err(ApiError::from_status(status, &problem, retry_after.as_deref(), target.scope))
    }
}

const JSON: &str = "application/json";
const EVENT_STREAM: &str = "text/event-stream";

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

async fn fetch(request: RequestBuilder, json: Option<&str>) -> Result<Body, ApiError> {
    let was_online = web_sys::window().is_none_or(|window| window.navigator().on_line());
    let abort = AbortOnDrop(AbortController::new().map_err(|_| ApiError::Network)?);
    let request = request.abort_signal(Some(&abort.0.signal()));
    let request = match json {
        Some(json) => request.method(Method::POST).header("Content-Type", JSON).body(json),
        None => request.build(),
    };
    let response = in_time(request.map_err(|_| ApiError::Network)?.send()).await?;
    let response = response.map_err(|_| if was_online { ApiError::Network } else { ApiError::Offline })?;
    Ok(Body { response, reader: OnceCell::new(), _abort: abort })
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

    async fn bytes(&self) -> Result<Vec<u8>, ApiError> {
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
