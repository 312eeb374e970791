//! The paced reader, against a server that takes a while to answer.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use api::{
    agents, client::Client, clock::Clock, error::ApiError, ids::Id, sandbox, transport::EVENT_STREAM, wire::Millis,
};
use engine::reader::{MOST_AT_ONCE, Reader, read_each};
use futures::{
    FutureExt,
    future::{AbortHandle, abortable, join, join_all},
    task::LocalSpawnExt,
};
use model::{
    calendar::{MINUTE, SECOND},
    fork::MOST_STREAMS,
};
use serde_json::json;

use crate::rig::{
    Rig,
    http::{Answered, ok, rate_limited, reply, status},
};

const LATENCY: Millis = 100;

/// A request as the server saw it.
#[derive(Clone, Copy)]
struct Arrival {
    item: usize,
    at: Millis,
    /// How many requests were then out, with this one.
    out: usize,
}

struct Bench {
    rig: Rig,
    unpaced: Client,
    reader: Reader,
    arrivals: Rc<RefCell<Vec<Arrival>>>,
    /// Each request that is out holds a copy.
    out: Rc<()>,
}

/// How a job ended, and how many items were read and how many failed.
type Outcome = (Result<(), Option<u16>>, usize, usize);

fn found() -> Answered {
    ok(&json!({ "id": "a" }))
}

impl Bench {
    /// `answer` is given the request's number, from 0.
    fn new(answer: impl Fn(usize) -> Answered + 'static) -> Self {
        let rig = Rig::new();
        let arrivals = Rc::new(RefCell::new(Vec::new()));
        let out = Rc::new(());
        let clock = rig.clock.clone();
        let log = arrivals.clone();
        let counter = Rc::downgrade(&out);
        let unpaced = Client::new(rig.connection(move |asked| {
            let ["agents", item] = asked.segments()[..] else {
                return async { Ok(reply(200, EVENT_STREAM, "")) }.boxed_local();
            };
            let held = counter.upgrade();
            let answered = answer(log.borrow().len());
            let out = counter.strong_count() - 1;
            log.borrow_mut().push(Arrival { item: item.parse().unwrap(), at: clock.monotonic(), out });
            let wait = clock.sleep(LATENCY as u32);
            async move {
                wait.await;
                drop(held);
                answered
            }
            .boxed_local()
        }));
        let reader = Reader::new(unpaced.clone(), rig.clock.clone());
        Self { rig, unpaced, reader, arrivals, out }
    }

    fn one(&self, item: usize) -> impl Future<Output = Result<(), ApiError>> + use<> {
        read(self.reader.client(), item)
    }

    fn job(&self, items: usize) -> impl Future<Output = Outcome> + use<> {
        let client = self.reader.client();
        async move {
            let mut results = Vec::new();
            let ending =
                read_each(0..items, |item| read(client.clone(), *item), |_, result| results.push(result)).await;
            let failed = results.iter().filter(|result| result.is_err()).count();
            (ending.map_err(|error| error.status()), results.len() - failed, failed)
        }
    }

    fn run(&self, items: usize) -> Outcome {
        self.rig.finish(self.job(items))
    }

    fn start(&self, items: usize) -> AbortHandle {
        let (job, handle) = abortable(self.job(items));
        self.rig.spawner.spawn_local(job.map(drop)).unwrap();
        handle
    }

    fn each<T>(&self, part: impl Fn(&Arrival) -> T) -> Vec<T> {
        self.arrivals.borrow().iter().map(part).collect()
    }

    fn most_out(&self) -> usize {
        self.each(|arrival| arrival.out).into_iter().max().unwrap()
    }

    fn out_now(&self) -> usize {
        Rc::strong_count(&self.out) - 1
    }
}

async fn read(client: Client, item: usize) -> Result<(), ApiError> {
    client.get(agents::get(&Id::from(item.to_string().as_str()))).await.map(drop)
}

#[test]
fn five_hundred_items_are_read_once_each_in_order_and_four_at_a_time_with_no_idle_moment() {
    let bench = Bench::new(|_| found());
    assert_eq!(bench.run(500), (Ok(()), 500, 0));
    assert_eq!(bench.each(|arrival| arrival.item), Vec::from_iter(0..500));
    assert_eq!(bench.most_out(), 4);
    assert_eq!(bench.rig.clock.monotonic(), 125 * LATENCY);
}

#[test]
fn the_limit_holds_for_all_reads_together() {
    let bench = Bench::new(|_| found());
    let jobs = join_all([bench.job(30), bench.job(30)]);
    let single_reads = join_all((0..30).map(|item| bench.one(item)));
    let (outcomes, results) = bench.rig.finish(join(jobs, single_reads));
    assert_eq!(outcomes, [(Ok(()), 30, 0); 2]);
    assert!(results.iter().all(Result::is_ok));
    assert_eq!(bench.arrivals.borrow().len(), 90);
    assert_eq!(bench.most_out(), MOST_AT_ONCE);
}

#[test]
fn a_long_job_lets_a_later_read_in() {
    let bench = Bench::new(|_| found());
    bench.start(1_000);
    bench.rig.pass(LATENCY / 2);
    assert_eq!(bench.rig.finish(bench.one(5_000)), Ok(()));
    assert_eq!(bench.rig.clock.monotonic(), 2 * LATENCY);
}

#[test]
fn reads_and_streams_together_leave_one_of_six_connections_free() {
    for streams in 0..=MOST_STREAMS {
        let bench = Bench::new(|_| found());
        let open = |_| {
            let client = bench.unpaced.clone();
            bench.rig.finish(async move { client.stream(sandbox::stream(&"s".into())).await.unwrap() })
        };
        let held: Vec<_> = (0..streams).map(open).collect();
        assert_eq!(bench.run(20), (Ok(()), 20, 0));
        assert_eq!(bench.most_out(), MOST_AT_ONCE.min(5 - streams));
        drop(held);
        assert_eq!(bench.run(20), (Ok(()), 20, 0));
        assert_eq!(bench.most_out(), MOST_AT_ONCE);
    }
}

#[test]
fn reads_that_meet_a_rate_limit_together_share_one_pause_and_none_is_lost() {
    let bench = Bench::new(|request| if request < 4 { status(429) } else { found() });
    assert_eq!(bench.run(6), (Ok(()), 6, 0));
    assert_eq!(bench.each(|arrival| arrival.item), [0, 1, 2, 3, 0, 1, 2, 3, 4, 5]);
    assert_eq!(bench.each(|arrival| arrival.at)[3..6], [0, LATENCY + SECOND, 2 * LATENCY + SECOND]);
}

#[test]
fn nothing_leaves_before_the_longest_wait_that_the_api_asked_for() {
    let bench = Bench::new(|request| match request {
        0 => rate_limited(2),
        1 => rate_limited(7),
        _ => found(),
    });
    bench.start(2);
    bench.rig.pass(SECOND);
    assert!(bench.reader.is_slowed.get());
    assert_eq!(bench.rig.finish(bench.one(9)), Ok(()));
    assert_eq!(bench.each(|arrival| arrival.item), [0, 1, 0, 1, 9]);
    assert_eq!(bench.each(|arrival| arrival.at)[2], LATENCY + 7 * SECOND);
}

#[test]
fn after_a_rate_limit_it_reads_one_at_a_time_and_gains_one_for_each_twenty_answers() {
    let bench = Bench::new(|request| if request < 4 { rate_limited(1) } else { found() });
    assert_eq!(bench.run(200), (Ok(()), 200, 0));
    let out = bench.each(|arrival| arrival.out).split_off(4);
    let first_with = |at_once| out.iter().position(|out| *out == at_once).unwrap();
    assert_eq!(first_with(2), 21);
    assert!((40..45).contains(&first_with(3)) && (60..66).contains(&first_with(4)), "{out:?}");
    assert_eq!(bench.most_out(), MOST_AT_ONCE);
    assert!(!bench.reader.is_slowed.get());
}

#[test]
fn an_old_rate_limit_does_not_slow_later_work() {
    let bench = Bench::new(|request| if request == 0 { rate_limited(1) } else { found() });
    assert_eq!(bench.run(1), (Ok(()), 1, 0));
    bench.rig.pass(MINUTE);
    bench.start(10);
    bench.rig.pass(0);
    assert_eq!(bench.out_now(), MOST_AT_ONCE);
    assert!(!bench.reader.is_slowed.get());
}

#[test]
fn pauses_double_and_the_eighth_rate_limit_in_a_row_ends_the_reading() {
    let bench = Bench::new(|_| status(429));
    assert_eq!(bench.run(1), (Err(Some(429)), 0, 1));
    let times = bench.each(|arrival| arrival.at);
    let pauses: Vec<_> = times.windows(2).map(|pair| (pair[1] - pair[0] - LATENCY) / SECOND).collect();
    assert_eq!(pauses, [1, 2, 4, 8, 16, 32, 60]);
}

#[test]
fn a_wait_of_over_a_minute_fails_all_that_wait_and_trying_again_works() {
    let is_limited = Rc::new(Cell::new(true));
    let limit = is_limited.clone();
    let bench = Bench::new(move |_| if limit.get() { rate_limited(3_600) } else { found() });
    let results = bench.rig.finish(join_all((0..50).map(|item| bench.one(item))));
    assert!(results.iter().all(|result| result.as_ref().unwrap_err().to_string().contains("Wait 3600 s")));
    assert_eq!(bench.arrivals.borrow().len(), MOST_AT_ONCE);
    is_limited.set(false);
    assert_eq!(bench.run(50), (Ok(()), 50, 0));
}

#[test]
fn a_broken_item_is_skipped_and_a_broken_api_ends_the_job() {
    let failing = |requests: usize| Bench::new(move |request| if request < requests { status(400) } else { found() });
    assert_eq!(failing(7).run(100), (Ok(()), 93, 7));
    assert_eq!(failing(8).run(100), (Err(Some(400)), 0, 8));
    assert_eq!(Bench::new(|_| status(500)).run(100), (Err(Some(500)), 0, 8));
    assert_eq!(Bench::new(|_| status(401)).run(100), (Err(Some(401)), 0, 1));
    assert_eq!(Bench::new(|_| Err(ApiError::Offline)).run(100), (Err(None), 0, 1));
}

#[test]
fn items_that_are_gone_or_forbidden_do_not_end_the_job() {
    for code in [403, 404] {
        let bench = Bench::new(move |request| if request < 50 { status(code) } else { found() });
        assert_eq!(bench.run(100), (Ok(()), 50, 50));
    }
}

#[test]
fn stopping_aborts_what_is_out_and_frees_its_places() {
    let bench = Bench::new(|_| found());
    let job = bench.start(100);
    bench.rig.pass(LATENCY / 2);
    assert_eq!(bench.out_now(), MOST_AT_ONCE);
    job.abort();
    bench.rig.pass(0);
    assert_eq!(bench.out_now(), 0);
    bench.rig.pass(MINUTE);
    assert_eq!(bench.arrivals.borrow().len(), MOST_AT_ONCE);
    bench.start(100);
    bench.rig.pass(0);
    assert_eq!(bench.out_now(), MOST_AT_ONCE);
}

#[test]
fn a_job_that_is_stopped_in_a_pause_sends_no_more_and_the_pause_still_holds_for_the_next() {
    let bench = Bench::new(|request| if request < 4 { rate_limited(10) } else { found() });
    let job = bench.start(100);
    bench.rig.pass(SECOND);
    job.abort();
    assert_eq!(bench.rig.finish(bench.one(500)), Ok(()));
    assert_eq!(bench.each(|arrival| (arrival.item, arrival.at))[4..], [(500, LATENCY + 10 * SECOND)]);
}
