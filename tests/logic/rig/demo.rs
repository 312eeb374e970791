//! The demo in this process, for reads.

use std::rc::Rc;

use api::{
    connection::Connection,
    error::ApiError,
    transport::{Reply, Request, Transport},
    wire::Millis,
};
use axum::{Router, body::Body};
use clap::Parser;
use futures::{FutureExt, StreamExt, future::LocalBoxFuture};
use retake_demo::{Options, router};
use tower::ServiceExt;

use super::clock::FakeClock;

/// To a demo that was started at `now` with these flags.
pub fn connection(flags: &[&str], now: Millis, token: &str) -> Connection {
    let options = Options::parse_from(["retake-demo"].iter().chain(flags));
    Connection {
        transport: Rc::new(Demo(router(&options, now))),
        clock: Rc::<FakeClock>::default(),
        api_base: "http://127.0.0.1".into(),
        workspace: "demo".into(),
        tokens: Rc::new(token.to_owned()),
    }
}

struct Demo(Router);

impl Transport for Demo {
    fn send(&self, request: Request) -> LocalBoxFuture<'static, Result<Reply, ApiError>> {
        let get = axum::http::Request::get(request.url);
        let get = request.headers.into_iter().fold(get, |get, (name, value)| get.header(name, value));
        let answer = self.0.clone().oneshot(get.body(Body::empty()).unwrap());
        async move {
            let (head, body) = answer.await.unwrap().into_parts();
            Ok(Reply {
                status: head.status.as_u16(),
                content_type: head.headers.get("content-type").map(|kind| kind.to_str().unwrap().into()),
                content_length: None,
                retry_after: None,
                date: None,
                body: body.into_data_stream().map(|bytes| Ok(bytes.unwrap().into())).boxed_local(),
            })
        }
        .boxed_local()
    }
}
