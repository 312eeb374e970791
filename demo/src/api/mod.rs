//! The HTTP surface, one file per resource.

mod agents;
mod approvals;
mod auth;
pub mod extract;
mod fork;
pub mod paging;
mod reliability;
mod runs;
mod sessions;
mod system_blocks;
mod topics;
mod trace;

use axum::{
    Router,
    middleware::{from_fn, from_fn_with_state},
    routing::{get, post},
};

pub use auth::{SCOPES, required_scope};

use crate::{problem::Problem, state::Demo};

pub fn routes(demo: &Demo) -> Router<Demo> {
    let agent = Router::new()
        .route("/", get(agents::get))
        .route("/history", get(agents::history))
        .route("/revisions", get(agents::revisions))
        .route("/revisions/deploys", get(agents::deploys))
        .route("/revisions/{revision}/reliabilityTimeseries", get(reliability::timeseries))
        .route("/revisions/{revision}/systemBlocks", get(system_blocks::of_revision))
        .route("/revisions/{revision}/draft:previewSystemBlocks", post(system_blocks::of_draft))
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
        .route("/sessions/{session}/turns", post(sessions::send_turn))
        .route("/sessions/{session}/draft", get(sessions::draft))
        .route("/sessions/{session}/messages", get(sessions::messages))
        .route("/sessions/{session}/consults/{consult}", post(sessions::resolve_consult));
    let workspace = Router::new()
        .route("/auth/health", get(auth::health))
        .route("/agents", get(agents::list))
        .route("/participants/{participant}", get(topics::participant))
        .route("/pendingApprovals", get(approvals::list))
        .nest("/agents/{agent}", agent)
        .nest("/fruxon", sandbox);
    Router::new()
        .nest("/tenants/demo", workspace)
        .fallback(async || Problem::not_found("The endpoint"))
        .layer(from_fn(auth::authorize))
        .layer(from_fn_with_state(demo.clone(), auth::authenticate))
}
