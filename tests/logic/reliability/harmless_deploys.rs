//! Seeded deploys, as the list of runs would count them. The tests and `./x bench alarms` share them.

use fastrand::Rng;
use model::reliability::{
    behaviour::{Behaviour, BehaviourComparison, MOST_COMPARED_TOOLS},
    statistics::Failures,
};

fn side(rng: &mut Rng, runs: u64, share: f64) -> Failures {
    Failures { runs, errors: (0..runs).filter(|_| rng.f64() < share).count() as u64 }
}

/// Each has 1 to 12 actions and the tool errors, in 0.3% to 30% of its runs, and 30 to 3,000 runs on each side.
pub fn false_alarms(seed: u64, deploys: usize) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut shows_a_change = || {
        let runs = [(); 2].map(|()| (30.0 * 100_f64.powf(rng.f64())) as u64);
        let counts = (0..=rng.usize(1..=MOST_COMPARED_TOOLS)).map(|_| {
            let share = 0.003 * 100_f64.powf(rng.f64());
            (Behaviour::ToolError, runs.map(|runs| side(&mut rng, runs, share)))
        });
        BehaviourComparison::of(counts.collect(), 0).has_changed()
    };
    (0..deploys).filter(|_| shows_a_change()).count()
}

/// Of deploys that take one of six actions from 5% of runs to 10%: how many show a change.
pub fn doublings_found(seed: u64, deploys: usize, runs: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut is_found = || {
        let shares = [[0.05, 0.1]].into_iter().chain([[0.05, 0.05]; 6]);
        let counts = shares.map(|shares| (Behaviour::ToolError, shares.map(|share| side(&mut rng, runs, share))));
        BehaviourComparison::of(counts.collect(), 0).shares[0].has_changed()
    };
    (0..deploys).filter(|_| is_found()).count()
}
