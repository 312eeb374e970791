//! How well a backtest tells a change from noise, and how many runs it takes, on seeded simulations.
// The simulation is a test's, in which a panic is the report.
#![allow(clippy::unwrap_used)]

#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/logic/backtest/simulation.rs"]
mod simulation;
#[cfg(not(target_arch = "wasm32"))]
#[path = "../tests/logic/backtest/turns.rs"]
mod turns;

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    use simulation::{PLAIN, Setting};

    const TURNS: usize = 21_000;
    println!("{TURNS} planted changes and as many unchanged turns. The goals, for the first row: 85%, 1% and 2 runs.");
    for (name, setting) in [
        ("15% of attempts stray", PLAIN),
        ("15% of originals stray too", Setting { originals_stray: true, ..PLAIN }),
        ("A turn's strays all agree", Setting { strays_agree: true, ..PLAIN }),
        ("A stray may be the other side's usual act", Setting { strays_may_cross: true, ..PLAIN }),
        ("All three of those", Setting { originals_stray: true, strays_agree: true, strays_may_cross: true, ..PLAIN }),
        ("Originals are by another revision", Setting { is_by_deployed: false, ..PLAIN }),
    ] {
        let figures = simulation::measure(setting, 1, TURNS);
        println!(
            "  {name}: {:.1}% of changes reported, {:.2}% of unchanged turns reported, {:.2} runs a turn.",
            100.0 * figures.planted_found,
            100.0 * figures.falsely_changed,
            figures.runs_a_turn
        );
    }
}
