//! Reading the traces of many runs, a few at a time. It stops with the view that started it.

use std::sync::Arc;

use api::{error::ApiError, ids::Id};
use engine::reader::read_each;
use leptos::prelude::*;
use model::failures::{
    reading::Reading,
    sample::{SAMPLE_SIZE, reading_order},
};
use platform::task::{Latest, Throttle};

use crate::{
    queries::failures::{self, FailedRuns},
    query::Query,
    session::{Session, use_session},
};

/// Grouping everything again for each trace would take quadratic time, so views hear of new ones this often.
const REDRAW_MS: u32 = 150;

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Idle,
    Reading,
    /// It gave up, or went on without some traces.
    Failed(ApiError),
}

#[derive(Clone, Copy)]
pub struct TraceReader {
    session: Session,
    agent: StoredValue<Id>,
    list: StoredValue<Arc<FailedRuns>>,
    /// One for each run of the list, `None` until it is read.
    pub readings: RwSignal<Vec<Option<Reading>>>,
    pub progress: RwSignal<Progress>,
    /// How many traces it is to have read in the end.
    pub goal: RwSignal<usize>,
    work: Latest,
    redraw: Throttle,
}

impl TraceReader {
    /// Begins with what the cache has, so that Back shows its rows at once.
    pub fn new(agent: Id, list: Arc<FailedRuns>) -> Self {
        let length = list.runs.len();
        let reader = Self {
            session: use_session(),
            agent: StoredValue::new(agent),
            list: StoredValue::new(list),
            readings: RwSignal::new(vec![None; length]),
            progress: RwSignal::new(Progress::Idle),
            goal: RwSignal::new(0),
            work: Latest::default(),
            redraw: Throttle::default(),
        };
        let cache = reader.session.cache();
        for (turn, place) in reading_order(length).into_iter().enumerate() {
            match reader.query(place).and_then(|query| cache.peek(&query)) {
                Some(reading) => reader.keep(place, &reading),
                // Traces that another window left in the cache would tilt the sample towards that window.
                None if turn >= SAMPLE_SIZE => break,
                None => {}
            }
        }
        reader
    }

    pub fn read_sample(self) {
        self.read(SAMPLE_SIZE);
    }

    pub fn read_all(self) {
        self.read(usize::MAX);
    }

    pub fn try_again(self) {
        self.read(self.goal.get_untracked());
    }

    pub fn stop(self) {
        self.work.stop();
        self.end(Progress::Idle);
    }

    fn read(self, most: usize) {
        let readings = self.readings.read_untracked();
        let is_unread = |place: &usize| readings.get(*place).is_some_and(Option::is_none);
        let queue: Vec<usize> = reading_order(readings.len()).into_iter().take(most).filter(is_unread).collect();
        self.goal.set(most.min(readings.len()));
        if !queue.is_empty() {
            self.progress.set(Progress::Reading);
            self.work.run(async move { self.end(self.work_through(queue).await) });
        }
    }

    async fn work_through(self, places: Vec<usize>) -> Progress {
        let cache = self.session.cache();
        let queries = places.into_iter().filter_map(|place| Some((place, self.query(place)?)));
        let mut skipped = None;
        let take = |(place, _), result: Result<Arc<Reading>, ApiError>| match result {
            Ok(reading) => {
                self.keep(place, &reading);
                self.redraw.after(REDRAW_MS, move || self.readings.notify());
            }
            Err(error) => skipped = Some(error),
        };
        let ending = read_each(queries, |(_, query)| cache.fetch(query.clone()), take).await;
        ending.err().or(skipped).map_or(Progress::Idle, Progress::Failed)
    }

    fn query(self, place: usize) -> Option<Query<Reading>> {
        let list = self.list.read_value();
        Some(failures::reading(&self.agent.read_value(), &list.runs.get(place)?.id, list.view.kind))
    }

    fn keep(self, place: usize, reading: &Reading) {
        if let Some(slot) = self.readings.write_untracked().get_mut(place) {
            *slot = Some(reading.clone());
        }
    }

    fn end(self, outcome: Progress) {
        self.readings.notify();
        self.progress.set(outcome);
    }
}
