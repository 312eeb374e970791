//! One revision as a whole: reading it, publishing a new one, and deploying it.

use serde::Deserialize;
use serde_json::json;

use crate::{
    call::{Read, Target, Write},
    connectors::ConnectorReport,
    error::ApiError,
    ids::Id,
    payload::Payload,
};

pub const PUBLISH_SCOPE: &str = "revisions:write";
pub const DEPLOY_SCOPE: &str = "revisions:deploy";

/// The revision without its stamps, as a draft of it would begin.
pub fn get(agent: &Id, revision: u32) -> Read<Payload> {
    let target = Target::agent(agent).then(&format!("/revisions/{revision}")).needs("revisions:read");
    Read { target, decode: |body| Payload::parse(body)?.publishable().ok_or(ApiError::TooDeep) }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Published {
    pub revision: u32,
}

/// It deploys nothing.
pub fn publish(agent: &Id, payload: &Payload) -> Write<Published> {
    Target::agent(agent).then("/revisions").needs(PUBLISH_SCOPE).post(payload)
}

/// Customers get the revision at once.
pub fn deploy(agent: &Id, revision: u32) -> Write<Option<ConnectorReport>> {
    let target = Target::agent(agent).then(&format!("/revisions/{revision}:deploy"));
    target.needs(DEPLOY_SCOPE).slow().post(&json!({})).naming_the_actor()
}
