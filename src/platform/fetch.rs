//! The browser's `fetch` as the client's transport.

use api::{
    call::Method,
    error::ApiError,
    static_file,
    transport::{Reply, Request, Transport},
    wire::Millis,
};
use futures::{
    FutureExt, StreamExt,
    future::LocalBoxFuture,
    stream::{self, LocalBoxStream},
};
use gloo_net::http::{self, RequestBuilder, Response};
use js_sys::{Date, Uint8Array};
use leptos::prelude::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ReadableStreamDefaultReader, ReadableStreamReadResult, RequestCache, Url};

use crate::{abort::AbortOnDrop, clock::BrowserClock};

pub struct Fetch {
    cache: RequestCache,
}

impl Fetch {
    /// The API's answers hold customers' words, so the browser must not keep them.
    pub const UNCACHED: Self = Self { cache: RequestCache::NoStore };
    const REVALIDATED: Self = Self { cache: RequestCache::NoCache };
}

/// A file beside the page. `None` if the host has no such file.
pub async fn static_bytes(path: &str) -> Result<Option<Vec<u8>>, ApiError> {
    static_file::read(&Fetch::REVALIDATED, &BrowserClock, path).await
}

pub async fn static_text(path: &str) -> Result<Option<String>, ApiError> {
    let bytes = static_bytes(path).await?;
    Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned()))
}

impl Transport for Fetch {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Reply, ApiError>> {
        fetch(request, self.cache).boxed_local()
    }

    fn allows_extra_headers(&self, url: &str) -> bool {
        let Ok(own) = window().location().origin() else { return false };
        Url::new_with_base(url, &own).is_ok_and(|url| url.origin() == own)
    }
}

async fn fetch(request: Request, cache: RequestCache) -> Result<Reply, ApiError> {
    let was_online = window().navigator().on_line();
    let abort = AbortOnDrop::new().ok_or(ApiError::Network)?;
    let request = for_the_browser(request, cache, &abort).map_err(|_| ApiError::Network)?;
    let response = request.send().await.map_err(|_| if was_online { ApiError::Network } else { ApiError::Offline })?;
    let header = |name: &str| response.headers().get(name);
    Ok(Reply {
        status: response.status(),
        content_type: header("content-type"),
        content_length: header("content-length").and_then(|length| length.parse().ok()),
        retry_after: header("retry-after"),
        date: header("date").map(|date| Date::parse(&date)).filter(|at| at.is_finite()).map(|at| at as Millis),
        body: chunks_of(&response, abort),
    })
}

fn for_the_browser(
    request: Request,
    cache: RequestCache,
    abort: &AbortOnDrop,
) -> Result<http::Request, gloo_net::Error> {
    let method = match request.method {
        Method::Get => http::Method::GET,
        Method::Post => http::Method::POST,
        Method::Put => http::Method::PUT,
        Method::Delete => http::Method::DELETE,
    };
    let mut builder = RequestBuilder::new(&request.url).method(method).cache(cache).abort_signal(Some(&abort.signal()));
    for (name, value) in &request.headers {
        builder = builder.header(name, value);
    }
    match request.body {
        Some(body) => builder.body(body),
        None => builder.build(),
    }
}

fn chunks_of(response: &Response, abort: AbortOnDrop) -> LocalBoxStream<'static, Result<Vec<u8>, ApiError>> {
    let Some(body) = response.body() else { return stream::empty().boxed_local() };
    let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
    let chunks = stream::unfold((reader, abort), |(reader, abort)| async {
        let chunk = next_chunk(&reader).await?;
        Some((chunk, (reader, abort)))
    });
    chunks.boxed_local()
}

async fn next_chunk(reader: &ReadableStreamDefaultReader) -> Option<Result<Vec<u8>, ApiError>> {
    let Ok(read) = JsFuture::from(reader.read()).await else { return Some(Err(ApiError::CutShort)) };
    let chunk = read.unchecked_into::<ReadableStreamReadResult>().get_value().dyn_into::<Uint8Array>().ok()?;
    Some(Ok(chunk.to_vec()))
}
