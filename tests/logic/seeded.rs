//! Property tests draw the same cases on every run, and write no files.

use proptest::test_runner::{Config, RngSeed};

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(20_260_502), failure_persistence: None, ..Config::default() }
}
