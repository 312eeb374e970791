//! The files beside the API: the built app, its configuration, the sample cases and the example host page.

use axum::{
    Json, Router,
    http::{
        HeaderValue,
        header::{CACHE_CONTROL, CONTENT_TYPE},
    },
    response::Redirect,
    routing::{MethodRouter, get},
};
use serde_json::json;
use tower_http::{services::ServeDir, set_header::SetResponseHeaderLayer};

use crate::{Options, state::Demo};

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const JAVASCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";
const SAMPLE_CASES: &str = include_str!("../data/sample-cases.json");

pub fn routes(options: &Options) -> Router<Demo> {
    let mut router = Router::new()
        .route("/host", get(Redirect::temporary("/host/")))
        .route("/host/", file(HTML, include_str!("../../embed/example/index.html")))
        .route("/host/example.css", file(CSS, include_str!("../../embed/example/example.css")))
        .route("/host/example.js", file(JAVASCRIPT, include_str!("../../embed/example/example.js")))
        .route("/sample-cases.json", file(JSON, SAMPLE_CASES))
        .route("/retake-host.js", file(JAVASCRIPT, include_str!("../../embed/retake-host.js")));
    if let Some(site) = &options.site {
        let origins = ["localhost", "127.0.0.1"].map(|host| format!("http://{host}:{}", options.port));
        let mut config = json!({ "apiBase": "/", "demo": true, "embedOrigins": origins });
        if options.team_cases {
            config["casesUrl"] = "cases/{agent}.json".into();
        }
        router = router
            .route("/config.json", get(Json(config)))
            .route("/cases/order-support.json", file(JSON, SAMPLE_CASES))
            .fallback_service(ServeDir::new(site).precompressed_br().precompressed_gzip());
    }
    // A rebuilt app shows on the next reload.
    router.layer(SetResponseHeaderLayer::overriding(CACHE_CONTROL, HeaderValue::from_static("no-cache")))
}

fn file(content_type: &'static str, text: &'static str) -> MethodRouter<Demo> {
    get(([(CONTENT_TYPE, content_type)], text))
}
