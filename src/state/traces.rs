//! Reading the traces of many runs, a few at a time. It stops with the view that started it.

use std::{collections::VecDeque, sync::Arc};

use api::{error::ApiError, ids::Id};
use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use leptos::prelude::*;
use model::failures::{
    pace::{Next, Pace},
    reading::Reading,
    sample::{SAMPLE_SIZE, reading_order},
};
use platform::task::{Latest, Throttle, pause};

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
    Reading {
        is_slowed: bool,
    },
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
        let queue: VecDeque<usize> = reading_order(readings.len()).into_iter().take(most).filter(is_unread).collect();
        self.goal.set(most.min(readings.len()));
        if !queue.is_empty() {
            self.progress.set(Progress::Reading { is_slowed: false });
            self.work.run(async move { self.end(self.work_through(queue).await) });
        }
    }

    async fn work_through(self, mut queue: VecDeque<usize>) -> Progress {
        let (cache, mut pace, mut outcome) = (self.session.cache(), Pace::default(), Progress::Idle);
        let (mut in_flight, mut pause_ms) = (FuturesUnordered::new(), None);
        loop {
            while pause_ms.is_none()
                && in_flight.len() < pace.at_once()
                && let Some(place) = queue.pop_front()
                && let Some(query) = self.query(place)
            {
                in_flight.push(cache.fetch(query).map(move |answer| (place, answer)));
            }
            match in_flight.next().await {
                Some((place, Ok(reading))) => {
                    pace.answered();
                    self.keep(place, &reading);
                    self.redraw.after(REDRAW_MS, move || self.readings.notify());
                }
                // Requests that were out together met one limit, not several.
                Some((place, Err(_))) if pause_ms.is_some() => queue.push_front(place),
                Some((place, Err(error))) => match pace.failed(&error) {
                    Next::Pause { ms } => {
                        pause_ms = Some(ms);
                        queue.push_front(place);
                    }
                    Next::Skip => outcome = Progress::Failed(error),
                    Next::GiveUp => return Progress::Failed(error),
                },
                None => match pause_ms.take() {
                    Some(ms) => pause(ms).await,
                    None => return outcome,
                },
            }
            let progress = Progress::Reading { is_slowed: pace.is_slowed() };
            if *self.progress.read_untracked() != progress {
                self.progress.set(progress);
            }
        }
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
