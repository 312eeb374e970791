//! How often the judgement of trouble raises a false alarm, and how soon it raises a true one, on seeded simulations.
// The simulation is a test's, in which a panic is the report.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/logic/reliability/harmless_deploys.rs"]
mod harmless_deploys;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/logic/reliability/simulation.rs"]
mod simulation;

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    const AGENTS: usize = 300;
    const FLEETS: u64 = 20;
    const TRIALS: u64 = 400;
    const BY_RUN: usize = 20;

    let flagged: Vec<usize> = (0..FLEETS).map(|seed| simulation::false_alarms(seed, AGENTS)).collect();
    println!("Flagged among {AGENTS} steady agents, for each of {FLEETS} seeds: {flagged:?}. The goal is 3 at most.");

    println!("A jump from 2% to 50%, in {TRIALS} trials each. The goal is 95% by run {BY_RUN}.");
    for runs_a_day in [10.0, 30.0, 240.0, 2_400.0] {
        let mut delays: Vec<usize> =
            (0..TRIALS).filter_map(|seed| simulation::runs_until_flagged(seed, runs_a_day, BY_RUN)).collect();
        delays.sort();
        let share = 100.0 * delays.len() as f64 / TRIALS as f64;
        let median = delays.get(TRIALS as usize / 2).map_or("later".into(), usize::to_string);
        println!("  {runs_a_day} runs a day: {share:.1}% are flagged by then. The median is run {median}.");
    }

    const DEPLOYS: usize = 2_000;
    let changed: Vec<usize> = (0..5).map(|seed| harmless_deploys::false_alarms(seed, DEPLOYS)).collect();
    println!(
        "Of {DEPLOYS} harmless deploys, those that show a changed action, for each seed: {changed:?}. The goal is 60 at most."
    );
    for runs in [300, 1_000, 3_000] {
        let found = harmless_deploys::doublings_found(0, TRIALS as usize, runs);
        println!("  An action that goes from 5% to 10%, with {runs} runs on each side: found in {found} of {TRIALS}.");
    }
}
