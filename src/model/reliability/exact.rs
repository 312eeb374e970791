//! How likely chance alone is to give so many errors. These tests are exact, so they hold for a handful of runs too.

use super::statistics::Failures;

/// Terms this much smaller than their sum change no decision.
const NEGLIGIBLE: f64 = 1e-9;

/// The chance that `inside` gets this many of the errors or more, if both sides have one rate: Fisher's exact test.
pub fn chance_beside(inside: Failures, outside: Failures) -> f64 {
    if inside.rate().zip(outside.rate()).is_none_or(|(inside, outside)| inside <= outside) {
        return 1.0;
    }
    let all = inside.plus(outside);
    let ways = |errors: u64| ln_choose(inside.runs, errors) + ln_choose(outside.runs, all.errors - errors);
    let all_ways = ln_choose(all.runs, all.errors);
    tail((inside.errors..=inside.runs.min(all.errors)).map(|errors| ways(errors) - all_ways))
}

/// The chance of this many errors or more, if each run fails with the chance `rate`: the binomial test.
pub fn chance_at(inside: Failures, rate: f64) -> f64 {
    if inside.rate().is_none_or(|own| own <= rate) {
        return 1.0;
    }
    let term = |errors: u64| ln_choose(inside.runs, errors) + ln_likelihood(Failures { errors, ..inside }, rate);
    tail((inside.errors..=inside.runs).map(term))
}

/// The logarithm of the chance of one sequence of runs with these counts. `rate` lies strictly between 0 and 1.
pub fn ln_likelihood(counts: Failures, rate: f64) -> f64 {
    counts.errors as f64 * libm::log(rate) + counts.runs.saturating_sub(counts.errors) as f64 * libm::log(1.0 - rate)
}

fn ln_choose(all: u64, chosen: u64) -> f64 {
    let ln_factorial = |number: u64| libm::lgamma(number as f64 + 1.0);
    ln_factorial(all) - ln_factorial(chosen) - ln_factorial(all - chosen)
}

/// Sums chances that are given as logarithms, largest first.
fn tail(ln_terms: impl Iterator<Item = f64>) -> f64 {
    let mut sum = 0.0;
    for term in ln_terms.map(libm::exp) {
        sum += term;
        if term <= sum * NEGLIGIBLE {
            break;
        }
    }
    sum
}
