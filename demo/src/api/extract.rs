//! Extractors that refuse bad input with a problem body.

use axum::{
    Json,
    extract::{FromRequest, FromRequestParts, Request},
    http::{StatusCode, request::Parts},
};
use serde::{Deserialize, de::DeserializeOwned};

use crate::problem::{Answer, Problem};

/// A JSON body. Its type must deny unknown fields, as the API does.
pub struct Body<T>(pub T);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NoKeys {}

/// A query string, in which a key may repeat.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Answer<Self> {
        match Json::from_request(request, state).await {
            Ok(Json(body)) => Ok(Self(body)),
            Err(error) if error.status() == StatusCode::UNPROCESSABLE_ENTITY => {
                Err(Problem::bad_request(error.body_text()))
            }
            Err(error) => Err(Problem::new(error.status(), error.body_text())),
        }
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Self> {
        let query = axum_extra::extract::Query::from_request_parts(parts, state).await;
        query.map(|query| Self(query.0)).map_err(|error| Problem::bad_request(error.body_text()))
    }
}

/// The id in a segment such as `{id}:close`. The router cannot match part of a segment.
pub fn id_before<'a>(verb: &str, segment: &'a str) -> Answer<&'a str> {
    segment.strip_suffix(verb).ok_or_else(|| Problem::not_found("The endpoint"))
}
