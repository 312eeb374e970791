//! The run as the screen shows it. Painting a long table for each result would slow the run itself by a third.

use std::rc::Rc;

use leptos::prelude::*;
use model::cases::{Trial, TrialRun};
use platform::{lasting::LastingSignal, task::Throttle};
use state::followed::Followed;

const PACE_MS: u32 = 500;

pub struct PacedRun<T: 'static> {
    run: Followed<Rc<TrialRun<T>>>,
    beat: LastingSignal<()>,
}

impl<T> Clone for PacedRun<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PacedRun<T> {}

impl<T: Trial> PacedRun<T> {
    /// A start, an end and whatever happens between runs show at once.
    pub fn follow(run: Followed<Rc<TrialRun<T>>>) -> Self {
        let beat = LastingSignal::default();
        let throttle = Throttle::default();
        Effect::new(move |was_running: Option<bool>| {
            let is_running = run.get().is_running();
            if is_running && was_running == Some(true) {
                throttle.after(PACE_MS, move || beat.set(()));
            } else {
                beat.set(());
            }
            is_running
        });
        Self { run, beat }
    }

    pub fn read(self) -> Rc<TrialRun<T>> {
        self.beat.track();
        untrack(|| self.run.get())
    }
}
