//! The HTTP surface, one file per resource.

mod agents;
mod approvals;
mod auth;
mod deploys;
mod drafts;
pub mod extract;
mod fork;
mod hand_offs;
mod judge;
pub mod paging;
mod participants;
mod reliability;
mod reviewer;
mod revisions;
mod runs;
mod sessions;
mod system_blocks;
mod tools;
mod topics;
mod trace;
mod turns;
mod upkeep;

use axum::{
    Router,
    extract::{OriginalUri, Request, State},
    handler::Handler,
    middleware::{from_fn, from_fn_with_state},
    response::Response,
    routing::{get, post},
};

pub use auth::{SCOPES, required_scope};

use crate::{problem::Problem, state::Demo};

pub fn routes(demo: &Demo) -> Router<Demo> {
    let agent = Router::new()
        .route("/", get(agents::get).post(act_on_agent))
        .route("/history", get(revisions::history))
        .route("/revisions", get(revisions::list).post(revisions::publish))
        .route("/revisions/deploys", get(deploys::list))
        .route("/revisions/{revision}", get(revisions::get).post(deploys::deploy))
        .route("/revisions/{revision}/draft", get(drafts::get).put(drafts::save).delete(drafts::discard))
        .route("/revisions/{revision}/reliabilityTimeseries", get(reliability::timeseries))
        .route("/revisions/{revision}/systemBlocks", get(system_blocks::of_revision))
        .route("/revisions/{revision}/draft:previewSystemBlocks", post(system_blocks::of_draft))
        .route("/drafts", get(drafts::list))
        .route("/toolUsage", get(tools::usage))
        .route("/reviewSettings", get(reviewer::settings))
        .route("/recommendations", get(reviewer::cards))
        .route("/recommendations/{card}", get(reviewer::card))
        .route("/conversationReview", get(reviewer::of_conversation))
        .route("/conversationTimeseries", get(hand_offs::timeseries))
        .route("/budget/all", get(upkeep::budgets))
        .route("/llmConfigHealth", get(upkeep::model_health))
        .route("/credentialHealth", get(upkeep::credential_health))
        .route("/executionRecords", get(runs::list))
        .route("/executionRecords/{run}", get(runs::get))
        .route("/executionRecords/{run}/trace", get(trace::get))
        .route("/topics", get(topics::list))
        .route("/topics:search", get(topics::search))
        .route("/topics/{topic}", get(topics::get))
        .route("/topics/{topic}/messages", get(topics::messages))
        .route("/topics/{topic}/sessions", get(topics::episodes))
        .route("/pendingApprovals/{approval}", get(approvals::get).post(approvals::respond));
    let sandbox = Router::new()
        .route("/sessions:forkConversation", post(fork::fork_conversation))
        .route("/sessions/{session}", post(sessions::close))
        .route("/sessions/{session}/stream", get(sessions::stream))
        .route("/sessions/{session}/turns", post(turns::send))
        .route("/sessions/{session}/draft", get(sessions::draft))
        .route("/sessions/{session}/messages", get(sessions::messages))
        .route("/sessions/{session}/consults/{consult}", post(sessions::resolve_consult));
    let workspace = Router::new()
        .route("/auth/health", get(auth::health))
        .route("/agents", get(agents::list))
        .route("/consoleHandoffs", get(hand_offs::list))
        .route("/evaluationMetrics", get(judge::metrics))
        .route("/integrations/{integration}/tools", get(tools::list))
        .route("/participants", get(participants::list))
        .route("/participants/{participant}", get(participants::get))
        .route("/pendingApprovals", get(approvals::list))
        .nest("/agents/{agent}", agent)
        .nest("/fruxon", sandbox);
    Router::new()
        .nest("/tenants/demo", workspace)
        .fallback(async || Problem::not_found("The endpoint"))
        .layer(from_fn(auth::authorize))
        .layer(from_fn_with_state(demo.clone(), auth::authenticate))
}

/// The router cannot match on the verb that ends a segment, as in `agents/order-support:review`.
async fn act_on_agent(State(demo): State<Demo>, request: Request) -> Response {
    match request.extensions().get::<OriginalUri>().is_some_and(|uri| uri.path().ends_with(":review")) {
        true => reviewer::review.call(request, demo).await,
        false => judge::judge.call(request, demo).await,
    }
}
