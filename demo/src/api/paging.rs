//! Page tokens are offsets, so a row that arrives between two requests shifts the pages.

use axum::Json;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::problem::{Answer, Problem};

const DEFAULT_PAGE_SIZE: usize = 10;
const LARGEST_PAGE_SIZE: usize = 100;
const TOKEN_PREFIX: &str = "skip+";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Paging {
    page_size: Option<usize>,
    pub page_token: Option<String>,
}

/// The `+` and `=` catch a client that does not encode the token.
pub fn token_for(offset: usize) -> String {
    format!("{TOKEN_PREFIX}{offset:x}=")
}

impl Paging {
    pub fn page<T, Wire: Serialize>(
        &self,
        rows: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        to_wire: impl FnMut(T) -> Wire,
    ) -> Answer {
        let size = self.page_size.filter(|size| *size > 0).unwrap_or(DEFAULT_PAGE_SIZE).min(LARGEST_PAGE_SIZE);
        let rows = rows.into_iter();
        let offset = self.offset()?;
        let total = rows.len();
        let end = offset.saturating_add(size);
        let items: Vec<_> = rows.skip(offset).take(size).map(to_wire).collect();
        Ok(Json(json!({ "items": items, "nextPageToken": (end < total).then(|| token_for(end)), "totalCount": total })))
    }

    fn offset(&self) -> Answer<usize> {
        let Some(token) = self.page_token.as_deref().filter(|token| !token.is_empty()) else { return Ok(0) };
        token
            .strip_prefix(TOKEN_PREFIX)
            .and_then(|rest| usize::from_str_radix(rest.strip_suffix('=')?, 16).ok())
            .ok_or_else(|| Problem::invalid_field("pageToken", "is not a token from this API"))
    }
}
