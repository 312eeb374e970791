//! HTTP, through the proxy that the usual variables name and with the system's certificates.

use std::{cell::Cell, error::Error, iter::successors, rc::Rc, time::Duration};

use api::{
    call::Method,
    error::ApiError,
    transport::{Reply, Request, TimeLimit, Transport},
};
use futures::{FutureExt, StreamExt, future::LocalBoxFuture};
use reqwest::{Response, header, redirect};

use super::clock::unix_ms;
use crate::exit::CannotStart;

/// Within the time limit of a call, so that a write which never left is known not to have.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Http {
    client: reqwest::Client,
    longest_wait_s: Rc<Cell<Option<u32>>>,
}

/// What a server lets a page of another origin do. Each list is in lower case.
pub struct CorsAnswer {
    pub origins: Vec<String>,
    pub methods: Vec<String>,
    pub headers: Vec<String>,
}

impl Http {
    pub fn new() -> Result<Rc<Self>, CannotStart> {
        let client = reqwest::Client::builder()
            .user_agent(concat!("retake/", env!("CARGO_PKG_VERSION")))
            // A redirect would take the token, or a write, to an address that nobody chose.
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .build()
            .map_err(|error| format!("Could not set up HTTP: {}.", root_cause(&error)))?;
        Ok(Rc::new(Self { client, longest_wait_s: Rc::default() }))
    }

    /// The longest wait that a 429 has asked for. `None` if no request was limited.
    pub fn longest_wait_s(&self) -> Option<u32> {
        self.longest_wait_s.get()
    }

    /// The question that a browser asks before a PUT from `origin`. It has no token, and changes nothing.
    pub async fn ask_as_a_page(&self, url: &str, origin: &str, headers: &[&str]) -> Result<CorsAnswer, ApiError> {
        let question = (self.client.request(reqwest::Method::OPTIONS, url))
            .header(header::ORIGIN, origin)
            .header(header::ACCESS_CONTROL_REQUEST_METHOD, "PUT")
            .header(header::ACCESS_CONTROL_REQUEST_HEADERS, headers.join(","))
            .timeout(Duration::from_millis(TimeLimit::Usual.ms().into()));
        let response = question.send().await.map_err(failure)?;
        let list = |name: header::HeaderName| {
            let values = header_of(&response, name).filter(|_| response.status().is_success()).unwrap_or_default();
            values.split(',').map(|value| value.trim().to_ascii_lowercase()).collect()
        };
        Ok(CorsAnswer {
            origins: list(header::ACCESS_CONTROL_ALLOW_ORIGIN),
            methods: list(header::ACCESS_CONTROL_ALLOW_METHODS),
            headers: list(header::ACCESS_CONTROL_ALLOW_HEADERS),
        })
    }
}

impl Transport for Http {
    fn send(
        &self,
        Request { method, url, headers, body }: Request,
    ) -> LocalBoxFuture<'static, Result<Reply, ApiError>> {
        let method = match method {
            Method::Get => reqwest::Method::GET,
            Method::Post => reqwest::Method::POST,
            Method::Put => reqwest::Method::PUT,
            Method::Delete => reqwest::Method::DELETE,
        };
        let request = self.client.request(method, url);
        let request = headers.into_iter().fold(request, |request, (name, value)| request.header(name, value));
        let request = body.into_iter().fold(request, reqwest::RequestBuilder::body);
        let longest_wait_s = self.longest_wait_s.clone();
        async move {
            let reply = reply_of(request.send().await.map_err(failure)?);
            if reply.status == 429 {
                let wait = reply.retry_after.as_ref().and_then(|seconds| seconds.trim().parse().ok());
                longest_wait_s.update(|longest| longest.max(Some(wait.unwrap_or(0))));
            }
            Ok(reply)
        }
        .boxed_local()
    }
}

fn reply_of(response: Response) -> Reply {
    let date = header_of(&response, header::DATE).and_then(|date| httpdate::parse_http_date(&date).ok());
    Reply {
        status: response.status().as_u16(),
        content_type: header_of(&response, header::CONTENT_TYPE),
        content_length: response.content_length(),
        retry_after: header_of(&response, header::RETRY_AFTER),
        date: date.map(unix_ms),
        body: response.bytes_stream().map(|chunk| chunk.map(Vec::from).map_err(|_| ApiError::CutShort)).boxed_local(),
    }
}

fn header_of(response: &Response, name: header::HeaderName) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.to_owned())
}

fn failure(error: reqwest::Error) -> ApiError {
    if error.is_connect() || error.is_builder() {
        ApiError::Unreachable(root_cause(&error))
    } else {
        ApiError::CutShort
    }
}

/// Such as `Connection refused`, or `invalid peer certificate: UnknownIssuer`.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    successors(Some(error), |error| (*error).source()).last().unwrap_or(error).to_string()
}
