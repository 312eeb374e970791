//! Stretches of buckets in which far more runs failed than in the rest.

use std::ops::Range;

use super::{exact::chance_beside, statistics::Failures};

/// The worst of thousands of stretches is bad by chance, so an incident has to be this unlikely.
const MOST_LIKELY_BY_CHANCE: f64 = 1e-6;
const MOST_INCIDENTS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Incident {
    pub buckets: Range<usize>,
    pub inside: Failures,
    pub outside: Failures,
}

impl Incident {
    pub fn worst(buckets: &[Failures]) -> Option<Self> {
        let total: Failures = buckets.iter().copied().sum();
        let stretch = worst_stretch(buckets, total.rate()?);
        let inside: Failures = buckets.get(stretch.clone())?.iter().copied().sum();
        let outside = total.minus(inside);
        (chance_beside(inside, outside) < MOST_LIKELY_BY_CHANCE).then_some(Self { buckets: stretch, inside, outside })
    }
}

/// The incidents, worst first, and the buckets with those emptied. What is left shows the usual rate.
pub fn set_apart(buckets: &[Failures]) -> (Vec<Incident>, Vec<Failures>) {
    let mut calm = buckets.to_vec();
    let mut incidents = Vec::new();
    while let Some(incident) = Incident::worst(&calm).filter(|_| incidents.len() < MOST_INCIDENTS) {
        calm.get_mut(incident.buckets.clone()).unwrap_or_default().fill(Failures::default());
        incidents.push(incident);
    }
    (incidents, calm)
}

/// The neighbouring buckets with the most errors beyond what `rate` predicts, by Kadane's algorithm.
fn worst_stretch(buckets: &[Failures], rate: f64) -> Range<usize> {
    let mut worst = 0..0;
    let mut worst_excess = 0.0;
    let mut start = 0;
    let mut excess = 0.0;
    for (index, bucket) in buckets.iter().enumerate() {
        if excess <= 0.0 {
            start = index;
            excess = 0.0;
        }
        excess += bucket.errors as f64 - rate * bucket.runs as f64;
        if excess > worst_excess {
            worst = start..index + 1;
            worst_excess = excess;
        }
    }
    worst
}
