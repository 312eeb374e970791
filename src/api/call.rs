//! A request as data. Reads and writes are different types, so that only a read can be handed to code that retries.

use std::{fmt::Display, marker::PhantomData};

use serde::de::DeserializeOwned;

use crate::{error::ApiError, ids::Id, json, lenient, transport::TimeLimit};

/// A path and query below `/v1/tenants/{workspace}`, with the scope that it needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    path: String,
    query: Vec<(&'static str, String)>,
    unsafe_id: Option<Id>,
    pub scope: Option<&'static str>,
    pub time_limit: TimeLimit,
}

impl Target {
    pub(crate) fn new(path: &str) -> Self {
        Self { path: path.to_owned(), query: Vec::new(), unsafe_id: None, scope: None, time_limit: TimeLimit::Usual }
    }

    pub(crate) fn agent(agent: &Id) -> Self {
        Self::new("/agents").id(agent)
    }

    pub(crate) fn id(mut self, id: &Id) -> Self {
        if !id.fits_in_a_path() {
            self.unsafe_id = Some(id.clone());
        }
        self.then("/").then(&id.encoded())
    }

    pub(crate) fn then(mut self, text: &str) -> Self {
        self.path.push_str(text);
        self
    }

    pub(crate) fn with(self, key: &'static str, value: impl Display) -> Self {
        self.with_some(key, Some(value))
    }

    pub(crate) fn with_some(mut self, key: &'static str, value: Option<impl Display>) -> Self {
        self.query.extend(value.map(|value| (key, value.to_string())));
        self
    }

    /// For a key that may be repeated.
    pub(crate) fn with_each(self, key: &'static str, values: &[impl Display]) -> Self {
        values.iter().fold(self, |target, value| target.with(key, value))
    }

    pub(crate) fn needs(self, scope: &'static str) -> Self {
        Self { scope: Some(scope), ..self }
    }

    pub(crate) fn slow(self) -> Self {
        Self { time_limit: TimeLimit::Long, ..self }
    }

    pub(crate) fn read<T: DeserializeOwned>(self) -> Read<T> {
        Read { target: self, decode }
    }

    /// For an answer too large to be held as a JSON tree first. Its type has to allow for nulls itself.
    pub(crate) fn read_large<T: DeserializeOwned>(self) -> Read<T> {
        Read { target: self, decode: |body| json::parse_as(body).map_err(|error| ApiError::from_body(body, &error)) }
    }

    pub(crate) fn post<T>(self, body: &dyn Display) -> Write<T> {
        self.write(Method::Post, Some(body))
    }

    pub(crate) fn put<T>(self, body: &dyn Display) -> Write<T> {
        self.write(Method::Put, Some(body))
    }

    pub(crate) fn delete<T>(self) -> Write<T> {
        self.write(Method::Delete, None)
    }

    /// `body` prints as JSON.
    fn write<T>(self, method: Method, body: Option<&dyn Display>) -> Write<T> {
        let change = WriteParts { method, body: body.map(ToString::to_string), if_match: None, names_the_actor: false };
        Write { target: self, change, answer: PhantomData }
    }

    pub fn url(&self, api_base: &str, workspace: &Id) -> Result<String, ApiError> {
        if let Some(id) = self.unsafe_id.as_ref().or(Some(workspace).filter(|id| !id.fits_in_a_path())) {
            return Err(ApiError::UnusableId(id.to_string()));
        }
        Ok(format!("{api_base}/v1/tenants/{}{self}", workspace.encoded()))
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.query).finish();
        write!(out, "{}{}{query}", self.path, if query.is_empty() { "" } else { "?" })
    }
}

/// A GET that answers with a `T`.
#[derive(Debug)]
pub struct Read<T> {
    pub target: Target,
    pub decode: fn(&[u8]) -> Result<T, ApiError>,
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        Self { target: self.target.clone(), decode: self.decode }
    }
}

/// A request that changes something and answers with a `T`. The API has no idempotency key, so it is sent once.
#[derive(Debug)]
pub struct Write<T> {
    pub target: Target,
    pub change: WriteParts,
    answer: PhantomData<fn() -> T>,
}

/// What a write sends besides its address.
#[derive(Debug, PartialEq)]
pub struct WriteParts {
    pub method: Method,
    pub body: Option<String>,
    /// The version that the server must still hold. If it holds another, it answers 409 and changes nothing.
    pub if_match: Option<u64>,
    /// Whether the server is told that Retake made it, where the transport allows that.
    pub names_the_actor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Get,
    Post,
    Put,
    Delete,
}

impl<T> Write<T> {
    pub(crate) fn if_match(mut self, version: Option<u64>) -> Self {
        self.change.if_match = version;
        self
    }

    pub(crate) fn naming_the_actor(mut self) -> Self {
        self.change.names_the_actor = true;
        self
    }
}

pub fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, ApiError> {
    lenient::from_slice(body).map_err(|error| ApiError::from_body(body, &error))
}
