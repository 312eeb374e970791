//! Which requests fail, and whether their work is done first.

use std::time::Duration;

use axum::{
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use tokio::time::sleep;

use super::broken_answers as broken;
use crate::{api::extract::Body, problem::Problem, state::Demo};

const SLOW_DELAY: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    method: Option<String>,
    /// Any part of the path, without the query.
    path: String,
    fault: Fault,
    times: Option<u32>,
    #[serde(default)]
    after: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Fault {
    Unauthorized,
    Forbidden,
    ForbiddenPlain,
    RateLimited,
    RateLimitedRetryAfter,
    ServerError,
    BadGatewayHtml,
    EmptyBody,
    CutBody,
    WrongTypes,
    NoAnswer,
    ConnectionReset,
    Slow,
    Oversized,
    RepeatingPageToken,
}

pub async fn add(State(demo): State<Demo>, Body(rule): Body<Rule>) -> StatusCode {
    demo.lock().controls.fault_rules.push(rule);
    StatusCode::NO_CONTENT
}

pub async fn clear(State(demo): State<Demo>) -> StatusCode {
    demo.lock().controls.fault_rules.clear();
    StatusCode::NO_CONTENT
}

pub async fn inject_faults(State(demo): State<Demo>, request: Request, next: Next) -> Response {
    let Some((fault, after)) = take_fault(&demo, &request) else { return next.run(request).await };
    let uri = request.uri().clone();
    let is_stream = uri.path().ends_with("/stream");
    let answer = match fault {
        Fault::Slow => return slowly(next.run(request), after).await,
        Fault::RepeatingPageToken => return broken::repeat_last_page_token(next.run(request).await, &uri).await,
        Fault::NoAnswer => None,
        Fault::Unauthorized => Some(Problem::unauthorized().into_response()),
        Fault::Forbidden => Some(broken::forbidden(request.method(), uri.path())),
        Fault::ForbiddenPlain => Some(Problem::forbidden("You have no access to this agent.").into_response()),
        Fault::RateLimited => Some(broken::rate_limited(false)),
        Fault::RateLimitedRetryAfter => Some(broken::rate_limited(true)),
        Fault::ServerError => Some(broken::server_error()),
        Fault::BadGatewayHtml => Some(broken::bad_gateway_html()),
        Fault::EmptyBody => Some(StatusCode::INTERNAL_SERVER_ERROR.into_response()),
        Fault::CutBody => Some(broken::cut_body(is_stream)),
        Fault::WrongTypes => Some(broken::wrong_types(is_stream)),
        Fault::ConnectionReset => Some(broken::connection_reset()),
        Fault::Oversized => Some(broken::oversized(is_stream)),
    };
    if after {
        next.run(request).await;
    }
    match answer {
        Some(answer) => answer,
        None => std::future::pending().await,
    }
}

/// Uses up one turn of the first rule that matches.
fn take_fault(demo: &Demo, request: &Request) -> Option<(Fault, bool)> {
    let mut world = demo.lock();
    let rule = world.controls.fault_rules.iter_mut().find(|rule| {
        rule.times != Some(0)
            && request.uri().path().contains(&rule.path)
            && rule.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(request.method().as_str()))
    })?;
    rule.times = rule.times.map(|times| times - 1);
    Some((rule.fault, rule.after))
}

async fn slowly(work: impl Future<Output = Response>, work_first: bool) -> Response {
    if !work_first {
        sleep(SLOW_DELAY).await;
        return work.await;
    }
    let answer = work.await;
    sleep(SLOW_DELAY).await;
    answer
}
