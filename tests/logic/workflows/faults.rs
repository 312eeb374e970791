//! Each HTTP fault, in a read, the fork call, the stream and the turn, ends in its cause and a way on that works.

use std::{cell::Cell, future::pending, iter, rc::Rc};

use api::{
    client::Client,
    clock::Clock,
    error::ApiError,
    reliability::timeseries,
    sandbox,
    transport::{EVENT_STREAM, JSON, Reply},
};
use futures::{FutureExt, StreamExt, future::LocalBoxFuture, stream};
use model::{
    calendar::DAY,
    fork::{Click, Opening},
    reliability::view::series_query,
};
use serde_json::json;

use self::HttpFault::*;
use super::browser::{Browser, Page};
use crate::{
    fork::{
        server::Act,
        world::{ANCHOR, fork_at},
    },
    rig::{
        Rig,
        http::{Answered, Asked, ok, rate_limited, reply, status},
    },
    samples::query,
};

const READ: &str = "/messages";
const FORK: &str = ":forkConversation";
const STREAM: &str = "/stream";
const TURN: &str = "/turns";
const BODY_DELAY_MS: u32 = 50;
const TYPED: &str = "Typed with  care";

#[derive(Clone, Copy, Debug, PartialEq)]
enum HttpFault {
    Unauthorized,
    Forbidden,
    RateLimited,
    RateLimitedWithRetryAfter,
    ServerError,
    BadGatewayHtml,
    ConnectionReset,
    NoAnswer,
    CutBody,
    WrongTypes,
    Oversized,
}

/// Each fault, the words that name it, and how often a read or a stream is asked for.
const FAULTS: [(HttpFault, &[&str], usize); 11] = [
    (Unauthorized, &["token was not accepted", "401"], 1),
    (Forbidden, &["needs the agents:", "scope", "403"], 1),
    (RateLimited, &["rate limit", "429", "Wait a moment"], 3),
    (RateLimitedWithRetryAfter, &["rate limit", "429", "Wait 1 s"], 3),
    (ServerError, &["server error", "500"], 3),
    (BadGatewayHtml, &["gateway", "502"], 3),
    (ConnectionReset, &["could not be reached"], 3),
    (NoAnswer, &["timed out", "20 seconds"], 1),
    (CutBody, &["cut short"], 3),
    (WrongTypes, &["unexpected format"], 1),
    (Oversized, &["larger than the limit of 32 MB"], 1),
];

impl HttpFault {
    /// It comes after a 200, which is all that a turn or a stream needs to begin.
    fn is_in_body(self) -> bool {
        matches!(self, CutBody | WrongTypes | Oversized)
    }

    /// The API itself says nothing, so a turn's fate stays open.
    fn is_unanswered(self) -> bool {
        matches!(self, BadGatewayHtml | ConnectionReset | NoAnswer)
    }

    fn answer(self, asked: &Asked) -> LocalBoxFuture<'static, Answered> {
        let is_stream = asked.path.ends_with(STREAM);
        let content_type = if is_stream { EVENT_STREAM } else { JSON };
        let start = if is_stream { r#"data: {"kind":"REPLY","text":""# } else { r#"{"items":[],"note":""# };
        let continued = |rest: Vec<Result<Vec<u8>, ApiError>>| {
            let body = stream::iter(iter::once(Ok(start.into())).chain(rest)).boxed_local();
            Ok(Reply { body, ..reply(200, content_type, "") })
        };
        let answered = match self {
            Unauthorized => status(401),
            Forbidden => Ok(reply(403, JSON, r#"{"error":"insufficient_scope"}"#)),
            RateLimited => status(429),
            RateLimitedWithRetryAfter => rate_limited(1),
            ServerError => status(500),
            BadGatewayHtml => Ok(reply(502, "text/html", "<html><body>502 Bad Gateway</body></html>")),
            ConnectionReset => Err(ApiError::Network),
            NoAnswer => return pending().boxed_local(),
            CutBody => continued(vec![Err(ApiError::CutShort)]),
            WrongTypes if is_stream => Ok(reply(200, EVENT_STREAM, "data: {\"kind\":7,\"text\":{}}\n\n")),
            WrongTypes => ok(&json!({ "items": "none", "sessionId": {}, "participantId": [] })),
            // It has no length, so the client has to count as it reads.
            Oversized => continued(vec![Ok(vec![b'x'; 1 << 20]); if is_stream { 9 } else { 33 }]),
        };
        async { answered }.boxed_local()
    }
}

/// A page whose requests to one path meet a fault, until that is mended.
struct Faulty {
    fault: HttpFault,
    browser: Browser,
    page: Page,
    times_left: Rc<Cell<usize>>,
}

impl Faulty {
    fn new(fault: HttpFault, path_ending: &'static str) -> Self {
        let browser = Browser::new(&[Act::Reply("Hi")]);
        let times_left = Rc::new(Cell::new(usize::MAX));
        let left = times_left.clone();
        let api = browser.api.clone();
        let clock = browser.rig.clock.clone();
        let connection = browser.rig.connection(move |asked| {
            if !asked.path.ends_with(path_ending) || left.get() == 0 {
                return api.serve(asked).boxed_local();
            }
            left.update(|times| times - 1);
            let broken = fault.answer(&asked);
            if !fault.is_in_body() {
                return broken;
            }
            // The server has taken the request, and its body follows the headers after a while.
            let delay = clock.sleep(BODY_DELAY_MS);
            let with_late_body = |reply: Reply| {
                let body = reply.body;
                Reply { body: delay.map(|()| body).flatten_stream().boxed_local(), ..reply }
            };
            api.serve(asked).then(|_| broken).map(|answered| answered.map(with_late_body)).boxed_local()
        });
        let page = browser.load_with(connection, Rc::default());
        Self { fault, browser, page, times_left }
    }

    fn mend(&self) {
        self.times_left.set(0);
    }

    /// It then waits past every retry and time limit.
    fn click(&self, click: Click) {
        self.page.forks.click(click);
        self.browser.wait(60);
    }

    fn send_typed(&self) {
        self.click(Click::Edit(self.page.fork(), TYPED.into()));
        self.click(Click::Send(self.page.fork()));
    }

    fn fork_and_send(&self) {
        self.click(fork_at(ANCHOR));
        self.send_typed();
    }

    fn read(&self) -> Result<(), ApiError> {
        let session = self.browser.api.server.borrow_mut().fork().session_id;
        let client = self.page.tab.engine.client().clone();
        let result = self.browser.rig.finish(async move { client.all(sandbox::recorded(&session)).await });
        self.browser.wait(60);
        result.map(drop)
    }

    #[track_caller]
    fn assert_requests(&self, path_ending: &str, count: usize) {
        assert_eq!(self.browser.received(path_ending).len(), count, "{path_ending} with {:?}", self.fault);
    }

    /// The typed text is still in its box and got its reply, after so many turns and forks in all.
    #[track_caller]
    fn assert_answered(&self, turns: usize, forks: usize) {
        let states = self.page.states();
        assert_eq!(states.iter().filter(|state| **state == "Replied").count(), 1, "{states:?} with {:?}", self.fault);
        assert_eq!(self.page.forks.machine().forks().last().unwrap().text, TYPED);
        self.assert_requests(TURN, turns);
        self.assert_requests(FORK, forks);
        for turn in self.browser.received(TURN).iter().map(Asked::json) {
            assert!(turn["text"] == TYPED && turn["confirmToolCalls"] == true, "{turn}");
        }
    }
}

#[track_caller]
fn assert_names(sentence: &str, cause: &[&str]) {
    assert!(cause.iter().all(|part| sentence.contains(part)) && !sentence.contains("<html>"), "{sentence}");
}

#[test]
fn in_a_read() {
    for (fault, cause, tries) in FAULTS {
        let faulty = Faulty::new(fault, READ);
        assert_names(&faulty.read().unwrap_err().to_string(), cause);
        faulty.assert_requests(READ, tries);

        faulty.mend();
        assert_eq!(faulty.read(), Ok(()));
    }
}

#[test]
fn a_read_that_fails_twice_succeeds_on_its_third_try() {
    for (fault, ..) in FAULTS.into_iter().filter(|(.., tries)| *tries == 3) {
        let faulty = Faulty::new(fault, READ);
        faulty.times_left.set(2);
        assert_eq!(faulty.read(), Ok(()), "{fault:?}");
        faulty.assert_requests(READ, 3);
    }
}

#[test]
fn in_the_fork_call() {
    for (fault, cause, _) in FAULTS {
        let faulty = Faulty::new(fault, FORK);
        faulty.click(fork_at(ANCHOR));
        let opening = faulty.page.forks.machine().forks()[0].opening.clone();
        let Opening::Failed(error) = opening else { panic!("{fault:?} is not shown") };
        assert_names(&error.to_string(), cause);
        faulty.mend();
        faulty.browser.wait(60);
        faulty.assert_requests(FORK, 1);

        faulty.fork_and_send();
        faulty.assert_answered(1, 2);
    }
}

#[test]
fn as_the_stream_opens() {
    for (fault, cause, tries) in FAULTS.into_iter().filter(|(fault, ..)| !fault.is_in_body()) {
        let faulty = Faulty::new(fault, STREAM);
        faulty.fork_and_send();
        assert_names(&faulty.page.turn().explanation().unwrap(), cause);
        faulty.assert_requests(STREAM, tries);
        faulty.assert_requests(TURN, 0);

        faulty.mend();
        faulty.click(Click::Retry(faulty.page.attempts()[0].id));
        faulty.assert_answered(1, 1);
    }
}

#[test]
fn in_the_open_stream() {
    for (fault, cause, _) in FAULTS.into_iter().filter(|(fault, ..)| fault.is_in_body()) {
        let faulty = Faulty::new(fault, STREAM);
        faulty.fork_and_send();
        // The turn has left by then, so its reply is read from the record.
        let cause = if fault == Oversized { &["limit of 8 MB"] } else { cause };
        assert_names(&faulty.page.turn().caveats()[0].to_string(), cause);
        assert!(faulty.page.turn().has_recovered_reply());
        faulty.assert_answered(1, 1);
    }
}

#[test]
fn in_the_turn() {
    for (fault, cause, _) in FAULTS {
        let faulty = Faulty::new(fault, TURN);
        faulty.fork_and_send();
        // A turn that was accepted runs, whatever the body of that answer.
        if fault.is_in_body() {
            faulty.assert_answered(1, 1);
            continue;
        }
        assert_names(&faulty.page.turn().explanation().unwrap(), cause);
        faulty.assert_requests(TURN, 1);

        faulty.mend();
        let attempt = faulty.page.attempts()[0].id;
        if fault.is_unanswered() {
            assert_eq!(faulty.page.states(), ["Outcome unknown"]);
            faulty.click(Click::CheckAgain(attempt));
            faulty.click(Click::Send(faulty.page.fork()));
            faulty.assert_answered(2, 2);
        } else {
            faulty.click(Click::Retry(attempt));
            faulty.assert_answered(2, 1);
        }
    }
}

#[test]
fn a_403_names_a_scope_only_where_the_server_says_that_one_is_lacking() {
    let refusal = |body: &'static str| {
        let rig = Rig::new();
        let client = Client::new(rig.connection(move |_| async move { Ok(reply(403, JSON, body)) }));
        let read = timeseries(&"a".into(), series_query(&query(""), 100 * DAY).unwrap());
        rig.finish(async move { client.get(read).await }).unwrap_err().to_string()
    };
    let plain = refusal(r#"{"detail":"Not a member"}"#);
    assert!(plain.contains("Not a member") && !plain.contains("scope"), "{plain}");
    assert_names(&refusal(r#"{"error":"insufficient_scope"}"#), &["needs the executions:read scope"]);
}
