//! The tools of an integration, as the scripts use them.

use std::collections::BTreeMap;

use axum::extract::Path;
use serde_json::json;

use super::{extract::Query, paging::Paging};
use crate::{
    problem::{Answer, Problem},
    script::{CALLS, Call, CallKind},
};

/// The built-in tools cannot be listed, since it is not known that the real API lists them.
pub async fn list(Path(integration): Path<String>, Query(paging): Query<Paging>) -> Answer {
    let own = CALLS.values().filter_map(|call| Some((call.tool.strip_prefix(&format!("{integration}."))?, call)));
    let tools: BTreeMap<&str, &Call> = own.filter(|_| integration != "system").collect();
    if tools.is_empty() {
        return Err(Problem::not_found("The integration"));
    }
    paging.page(tools, |(id, call)| {
        let writes = matches!(call.kind, CallKind::Write | CallKind::Send);
        let action_type = if writes { "IRREVERSIBLE" } else { "READ_ONLY" };
        json!({ "id": id, "integrationId": integration, "displayName": call.title, "actionType": action_type })
    })
}
