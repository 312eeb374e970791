//! A seeded, random order for the runs of a window, which needs no list of all of them.
//!
//! The API cannot jump into a list. So the window is cut into slices of time, and the slices are read in a shuffled
//! order. Each reading keeps one share of its runs, and a later round keeps the next. Every run has the same chance to
//! come early, whatever the slices are. They are cut to hold equally many runs only to save requests.

use api::{digest::Digest, ids::Id, order::InOrder, reliability::Window, wire::Millis};
use serde_json::json;

use crate::reliability::series::Series;

/// A list up to this long is read whole.
const MOST_RUNS_UNSLICED: u64 = 300;
/// Well under a page, so that a slice seldom takes two requests.
const RUNS_PER_SLICE: u64 = 60;
const MOST_SLICES: u64 = 20_000;
/// So few that a small sample still spreads over the window.
const KEPT_PER_READING: u64 = 5;

/// A number that is the same for one seed and one name, on every target, and unrelated to any other's.
pub fn lot(seed: u64, name: &str) -> u64 {
    // FNV barely mixes its last bytes, so SplitMix64's finaliser follows it.
    let mixed = Digest::of(&json!([seed, name])).0;
    let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Slicing {
    seed: u64,
    /// In the order of reading.
    slices: Vec<Window>,
    rounds: u64,
}

impl Slicing {
    /// Whether a list of `length` runs is worth the request for its series.
    pub fn is_needed(length: u64) -> bool {
        length > MOST_RUNS_UNSLICED
    }

    pub fn whole(window: Window, seed: u64) -> Self {
        Self { seed, slices: vec![window], rounds: 1 }
    }

    /// `series` tells when the window's runs came. The list that is sampled has `length` of them, and about `wanted`
    /// of those are of the kind that is drawn.
    pub fn of(window: Window, length: u64, wanted: u64, series: &Series, seed: u64) -> Self {
        let mut cuts = cuts(window, series, length.div_ceil(RUNS_PER_SLICE).clamp(1, MOST_SLICES));
        cuts.dedup();
        let slices = cuts.iter().zip(cuts.iter().skip(1)).map(|(from, to)| Window { from: *from, to: *to });
        let rounds = (RUNS_PER_SLICE * wanted.min(length) / length.max(1) / KEPT_PER_READING).max(1);
        let shuffled = slices.enumerate().in_order_of(|(number, _)| lot(seed, &number.to_string()));
        Self { seed, slices: shuffled.into_iter().map(|(_, slice)| slice).collect(), rounds }
    }

    /// What the reading with this number lists. `None` once every run has been drawn.
    pub fn slice(&self, reading: usize) -> Option<Window> {
        let slice = self.slices.get(reading.checked_rem(self.slices.len())?)?;
        (self.round_of(reading) < self.rounds).then_some(*slice)
    }

    pub fn keeps(&self, reading: usize, run: &Id) -> bool {
        self.rank(run) % self.rounds == self.round_of(reading)
    }

    /// The order of the runs that are drawn together.
    pub fn rank(&self, run: &Id) -> u64 {
        lot(self.seed, run.as_str())
    }

    fn round_of(&self, reading: usize) -> u64 {
        (reading / self.slices.len().max(1)) as u64
    }
}

/// The times that cut the window into `parts`, with both its ends. Within a bucket, runs are taken to come evenly.
fn cuts(window: Window, series: &Series, parts: u64) -> Vec<Millis> {
    let busy = series.slots.iter().filter(|slot| slot.failures.runs > 0);
    let mut stretches: Vec<(Window, f64)> =
        busy.map(|slot| (series.clipped(slot), slot.failures.runs as f64)).collect();
    if stretches.is_empty() {
        stretches.push((window, 1.0));
    }
    let per_part = stretches.iter().map(|(_, runs)| runs).sum::<f64>() / parts as f64;
    let mut cuts = vec![window.from];
    let mut runs_before = 0.0;
    for (span, runs) in stretches {
        while (cuts.len() as u64) < parts && cuts.len() as f64 * per_part <= runs_before + runs {
            let share = (cuts.len() as f64 * per_part - runs_before) / runs;
            cuts.push((span.from + (share * span.length() as f64) as Millis).max(window.from).min(window.to));
        }
        runs_before += runs;
    }
    cuts.push(window.to);
    cuts
}
