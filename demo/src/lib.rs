//! A scripted stand-in for the Fruxon API.
//!
//! `script` reads the files in `data/`, `workspace` turns them into runs and conversations, `sandbox` replays them in
//! forks, and `api` puts all of that on the wire. `controls` lets tests watch and break it.

mod api;
mod clock;
mod controls;
mod options;
mod problem;
mod sandbox;
mod script;
mod site;
mod state;
mod workspace;

use axum::{Router, middleware::from_fn_with_state};

pub use clock::now_ms;
pub use options::Options;

/// The whole server, with a workspace whose traffic ends at `now`.
pub fn router(options: &Options, now: i64) -> Router {
    let demo = state::Demo::new(options, now);
    Router::new()
        .nest("/v1", api::routes(&demo))
        .merge(site::routes(options))
        .layer(from_fn_with_state(demo.clone(), controls::inject_faults))
        .layer(from_fn_with_state(demo.clone(), controls::record_request))
        .nest("/_demo", controls::routes())
        .with_state(demo)
}
