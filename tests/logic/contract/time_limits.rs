//! How long each kind of call waits for its answer.

use api::{
    agents,
    clock::Clock,
    error::ApiError,
    ids::MessageId,
    judge, revisions, runs, sandbox,
    transport::{JSON, Reply},
    wire::Millis,
    writer::Writer,
};
use futures::{StreamExt, stream};
use model::{
    calendar::{DAY, SECOND},
    runs::list::RunsView,
};
use serde_json::json;

use crate::{
    rig::{
        Rig,
        http::{ok, reply},
    },
    samples::query,
};

#[derive(Clone, Copy, Debug)]
enum Call {
    Read,
    ListOfRuns,
    Fork,
    SearchOfRuns,
    Judge,
    Deploy,
}

const USUAL: [Call; 3] = [Call::Read, Call::ListOfRuns, Call::Fork];
const SLOW: [Call; 3] = [Call::SearchOfRuns, Call::Judge, Call::Deploy];

async fn make(call: Call, writer: Writer) -> Result<(), ApiError> {
    let agent = &"a".into();
    let client = writer.client();
    let filter = RunsView::parse(&query("range=7d"), 100 * DAY).unwrap().filter;
    match call {
        Call::Read => client.get(agents::get(agent)).await.map(drop),
        Call::ListOfRuns => client.next_page(&mut runs::list(agent, filter)).await.map(drop),
        Call::Fork => writer.send(sandbox::fork(agent, MessageId(1))).await.map(drop),
        Call::SearchOfRuns => client.next_page(&mut runs::search(agent, filter, "refund")).await.map(drop),
        Call::Judge => writer.send(judge::score(agent, &"m".into(), "Hi", "Hello")).await.map(drop),
        Call::Deploy => writer.send(revisions::deploy(agent, 2)).await.map(drop),
    }
}

/// The result of a call whose answer takes so long, and the second at which it ended.
fn answered_after(call: Call, seconds: u32) -> (Result<(), String>, Millis) {
    let rig = Rig::new();
    let clock = rig.clock.clone();
    let writer = Writer::new(rig.connection(move |_| {
        let wait = clock.sleep(seconds * 1_000);
        async move {
            wait.await;
            ok(&json!({ "id": "a", "aggregate": 1, "sessionId": "s", "participantId": "p" }))
        }
    }));
    let result = rig.finish(make(call, writer));
    assert_eq!(rig.requests.borrow().len(), 1, "{call:?} was repeated");
    (result.map_err(|error| error.cause()), rig.clock.monotonic() / SECOND)
}

fn timed_out(seconds: Millis) -> (Result<(), String>, Millis) {
    (Err(format!("The request timed out: no answer came in {seconds} seconds.")), seconds)
}

#[test]
fn a_usual_call_waits_twenty_seconds() {
    for call in USUAL {
        assert_eq!(answered_after(call, 19), (Ok(()), 19), "{call:?}");
        assert_eq!(answered_after(call, 30), timed_out(20), "{call:?}");
    }
}

#[test]
fn the_judge_a_search_of_runs_and_a_deploy_wait_two_minutes() {
    for call in SLOW {
        assert_eq!(answered_after(call, 30), (Ok(()), 30), "{call:?}");
        assert_eq!(answered_after(call, 119), (Ok(()), 119), "{call:?}");
        assert_eq!(answered_after(call, 121), timed_out(120), "{call:?}");
    }
}

#[test]
fn a_body_may_take_longer_than_the_limit_but_may_not_fall_silent_for_it() {
    let with_pauses_of = |seconds: u32| {
        let rig = Rig::new();
        let clock = rig.clock.clone();
        let writer = Writer::new(rig.connection(move |_| {
            let clock = clock.clone();
            let chunks = stream::iter(["{", r#""id":"a""#, "}"]).then(move |chunk| {
                let wait = clock.sleep(seconds * 1_000);
                async move {
                    wait.await;
                    Ok(chunk.into())
                }
            });
            async move { Ok(Reply { body: chunks.boxed_local(), ..reply(200, JSON, "") }) }
        }));
        rig.finish(make(Call::Read, writer))
    };
    assert_eq!([15, 25].map(with_pauses_of), [Ok(()), Err(ApiError::Timeout)]);
}
