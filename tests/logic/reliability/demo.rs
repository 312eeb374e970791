//! The journeys count the demo's agents that need attention, and run at any time of day.

use std::rc::Rc;

use api::{
    client::Client,
    connection::Connection,
    error::ApiError,
    transport::{Reply, Request, Transport},
};
use axum::{Router, body::Body};
use clap::Parser;
use engine::health::judge;
use futures::{FutureExt, StreamExt, executor::block_on, future::LocalBoxFuture};
use model::{
    calendar::{DAY, HOUR},
    reliability::trouble::Scope,
};
use retake_demo::{Options, router};
use tower::ServiceExt;

use crate::rig::clock::FakeClock;

/// The demo, in this process.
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
                content_type: Some(head.headers["content-type"].to_str().unwrap().into()),
                content_length: None,
                retry_after: None,
                date: None,
                body: body.into_data_stream().map(|bytes| Ok(bytes.unwrap().into())).boxed_local(),
            })
        }
        .boxed_local()
    }
}

#[test]
fn no_agent_of_the_demo_is_in_trouble_at_any_hour() {
    let options = Options::parse_from(["retake-demo", "--extra-agents", "26"]);
    let written = ["order-support", "gear-advisor", "billing-help", "wholesale-desk"].map(String::from);
    let agents: Vec<String> = written.into_iter().chain((1..=26).map(|number| format!("store-{number:03}"))).collect();
    for hour in 0..24 {
        let now = 20_000 * DAY + hour * HOUR + HOUR / 2;
        let client = Client::new(Connection {
            transport: Rc::new(Demo(router(&options, now))),
            clock: Rc::<FakeClock>::default(),
            api_base: "http://127.0.0.1".into(),
            workspace: "demo".into(),
            tokens: Rc::new("demo".to_owned()),
        });
        for agent in &agents {
            let (_, diagnosis) = block_on(judge(&client, &agent.as_str().into(), Scope::production(now))).unwrap();
            assert_eq!(diagnosis, Default::default(), "{agent} at {hour}:30");
        }
    }
}
