//! Paced reading, for reads that come in numbers. They wait in one line, and a rate limit pauses all of them.
//!
//! Dropping a future from here stops it: its requests are aborted, and its places in the line are given up.

mod each;
pub(crate) mod pace;

use std::rc::Rc;

use api::{
    client::{BodyResult, Client, Pacer, SendRead},
    clock::Clock,
    error::ApiError,
};
pub use each::read_each;
use futures::{FutureExt, future::LocalBoxFuture};

use self::pace::Pace;
use crate::watched::Watched;

pub const MOST_AT_ONCE: usize = 4;
/// A browser has six connections to a host. One is left for Approve, and for what the page itself reads.
const CONNECTIONS_TO_SHARE: usize = 5;

/// The API's rate limit is the caller's, so one reader serves a whole session. Its clones are the same reader.
#[derive(Clone)]
pub struct Reader {
    unpaced: Client,
    clock: Rc<dyn Clock>,
    line: Watched<Line>,
    /// Whether a rate limit has paused or slowed the reads.
    pub is_slowed: Watched<bool>,
}

#[derive(Default)]
struct Line {
    /// Oldest first. A read that met a rate limit keeps its place.
    places: Vec<QueuedRead>,
    last_number: u64,
    pace: Pace,
}

struct QueuedRead {
    number: u64,
    is_out: bool,
    /// The rate limit that the reader would not wait out.
    given_up: Option<ApiError>,
}

/// Holds a place in the line until it is dropped.
struct HeldPlace<'a> {
    line: &'a Watched<Line>,
    number: u64,
}

impl Drop for HeldPlace<'_> {
    fn drop(&mut self) {
        self.line.update(|line| line.places.retain(|place| place.number != self.number));
    }
}

impl Line {
    fn join(&mut self) -> u64 {
        self.last_number += 1;
        self.places.push(QueuedRead { number: self.last_number, is_out: false, given_up: None });
        self.last_number
    }

    fn is_next(&self, number: u64, free_connections: usize) -> bool {
        let is_first = self.places.iter().find(|place| !place.is_out).is_some_and(|place| place.number == number);
        is_first && self.places.iter().filter(|place| place.is_out).count() < self.pace.at_once().min(free_connections)
    }

    fn given_up(&self, number: u64) -> Option<&ApiError> {
        self.places.iter().find(|place| place.number == number)?.given_up.as_ref()
    }

    fn set_out(&mut self, number: u64, is_out: bool) {
        if let Some(place) = self.places.iter_mut().find(|place| place.number == number) {
            place.is_out = is_out;
        }
    }

    /// The reads that wait would only meet the same limit, one after the other.
    fn give_up(&mut self, error: &ApiError) {
        for place in &mut self.places {
            place.given_up = Some(error.clone());
        }
    }
}

impl Reader {
    pub fn new(client: Client, clock: Rc<dyn Clock>) -> Self {
        Self { unpaced: client, clock, line: Watched::default(), is_slowed: Watched::default() }
    }

    /// A client whose reads wait their turn here. One fails with a 429 only once the reader has given up.
    pub fn client(&self) -> Client {
        self.unpaced.paced_by(Rc::new(self.clone()))
    }

    async fn read(&self, send: SendRead<'_>) -> BodyResult {
        let number = self.change(|line| {
            line.pace.forget_old_limit(self.clock.monotonic());
            line.join()
        });
        let _held = HeldPlace { line: &self.line, number };
        loop {
            self.wait_for_turn(number).await?;
            let pauses_before = self.line.read().pace.pauses;
            let answer = send().await;
            let Err(error @ ApiError::Status { status: 429, retry_after_s, .. }) = &answer else {
                self.change(|line| line.pace.answered());
                return answer;
            };
            self.change(|line| {
                line.set_out(number, false);
                let is_given_up = line.given_up(number).is_some();
                if !is_given_up && !line.pace.pause(*retry_after_s, pauses_before, self.clock.monotonic()) {
                    line.give_up(error);
                }
            });
        }
    }

    async fn wait_for_turn(&self, number: u64) -> Result<(), ApiError> {
        loop {
            self.line
                .until(|line| line.is_next(number, self.free_connections()) || line.given_up(number).is_some())
                .await;
            if let Some(error) = self.line.read().given_up(number) {
                return Err(error.clone());
            }
            let pause_left = self.line.read().pace.resume_at - self.clock.monotonic();
            if pause_left <= 0 {
                self.change(|line| line.set_out(number, true));
                return Ok(());
            }
            self.clock.sleep(pause_left as u32).await;
        }
    }

    /// It is never zero, so the reads go on however many streams are open.
    fn free_connections(&self) -> usize {
        CONNECTIONS_TO_SHARE.saturating_sub(self.unpaced.open_streams()).max(1)
    }

    fn change<R>(&self, change: impl FnOnce(&mut Line) -> R) -> R {
        let result = self.line.update(change);
        let is_slowed = self.line.read().pace.is_slowed();
        self.is_slowed.set(is_slowed);
        result
    }
}

impl Pacer for Reader {
    fn pace<'a>(&'a self, send: SendRead<'a>) -> LocalBoxFuture<'a, BodyResult> {
        self.read(send).boxed_local()
    }
}
