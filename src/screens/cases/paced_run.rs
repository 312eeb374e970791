//! The run as the screen shows it. Painting a long table for each result would slow the run itself by a third.

use std::ops::Deref;

use leptos::prelude::*;
use model::cases::{Phase, Run};
use platform::{lasting::LastingSignal, task::Throttle};

const PACE_MS: u32 = 500;

#[derive(Clone, Copy)]
pub struct PacedRun {
    run: LastingSignal<Run>,
    beat: LastingSignal<()>,
}

impl PacedRun {
    /// A start, an end and whatever happens between runs show at once.
    pub fn follow(run: LastingSignal<Run>) -> Self {
        let (beat, throttle) = (LastingSignal::default(), Throttle::default());
        Effect::new(move |was_running: Option<bool>| {
            let is_running = run.read().state().phase == Phase::Running;
            if is_running && was_running == Some(true) {
                throttle.after(PACE_MS, move || beat.set(()));
            } else {
                beat.set(());
            }
            is_running
        });
        Self { run, beat }
    }

    pub fn read(self) -> impl Deref<Target = Run> {
        self.beat.track();
        self.run.read_untracked()
    }
}
