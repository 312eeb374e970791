//! The sentence above the charts. It says what came after what, and never what caused it.

use api::{agents::Deploy, reliability::Window, wire::Millis};

use super::{
    deploys::{self, DeployKind, Period},
    series::{Series, Slot},
    statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures, RateChange, Totals, Trend},
};
use crate::{
    calendar::{WallTime, Zone, period},
    format::{counted, percent},
};

/// The worst of many stretches is bad by chance, so it has to stand out by this many standard errors.
const CLEAR_SPIKE: f64 = 4.5;
const FEWEST_ERRORS_IN_A_SPIKE: u64 = 8;

/// A deploy with the runs on each side of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub deploy: Deploy,
    pub sides: [Period; 2],
    pub before: Failures,
    pub after: Failures,
}

impl Comparison {
    pub fn change(&self) -> RateChange {
        RateChange::between(self.before, self.after)
    }

    fn rates(&self) -> String {
        format!("from {} to {}", rate(self.before), rate(self.after))
    }

    fn event(&self, zone: &dyn Zone) -> String {
        let revision = self.deploy.target_revision;
        let day = day(self.deploy.created_at, zone);
        match deploys::kind(&self.deploy) {
            DeployKind::Rollback => format!("the rollback to revision {revision} on {day}"),
            _ => format!("revision {revision} was deployed on {day}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub sentence: String,
    pub verdict: Trend,
    /// Where the failed runs that it speaks of lie, and their revision if they have one. `None` if no run failed.
    pub failures: Option<(Window, Option<u32>)>,
}

/// `comparisons` are of the deploys in the window, newest first.
pub fn finding(series: &Series, comparisons: &[Comparison], zone: &dyn Zone) -> Finding {
    let total = Totals::of(&series.slots).failures;
    let spike = Spike::find(series, total);
    // A spike that lies outside a deploy's bad side is the larger news.
    let covers_spike = |side: Period| spike.is_none_or(|spike| overlap(side.window, spike.window));
    let with_verdict = |verdict: Trend| comparisons.iter().filter(move |one| one.change().verdict == verdict);
    let found = |sentence: String, verdict: Trend, window: Window, revision: Option<u32>| Finding {
        sentence,
        verdict,
        failures: Some((window, revision)),
    };

    // A rise that is still going on comes before any that is over.
    let is_latest = |one: &Comparison| comparisons.first() == Some(one);
    if let Some(rise) = with_verdict(Trend::Higher).find(|one| is_latest(one) || covers_spike(one.sides[1])) {
        let [_, after] = rise.sides;
        let next = comparisons.iter().rev().find(|next| next.deploy.created_at > rise.deploy.created_at);
        let ending = match next.filter(|next| next.change().verdict == Trend::Lower) {
            Some(fall) if deploys::kind(&fall.deploy) == DeployKind::Rollback => ", and fell after its rollback".into(),
            Some(fall) => format!(", and fell after {}", fall.event(zone)),
            None => String::new(),
        };
        let sentence = format!("Errors rose {} after {}{ending}.", rise.rates(), rise.event(zone));
        return found(sentence, Trend::Higher, after.window, Some(after.revision));
    }
    if let Some(fall) = with_verdict(Trend::Lower).find(|one| covers_spike(one.sides[0])) {
        let [before, _] = fall.sides;
        let sentence = format!("Errors fell {} after {}.", fall.rates(), fall.event(zone));
        return found(sentence, Trend::Lower, before.window, Some(before.revision));
    }
    if let Some(Spike { window, inside, outside }) = spike {
        let inside = rate(inside);
        let outside = rate(outside);
        let when = period(window, zone);
        let sentence = format!("Errors were at {inside} from {when}, against {outside} in the rest of this window.");
        return found(sentence, Trend::Higher, window, None);
    }

    let runs = counted(total.runs as usize, "run");
    let (sentence, verdict) = match total {
        Failures { runs: 0, .. } => ("Nothing ran in this window.".into(), Trend::TooFewRuns),
        _ if total.runs < 2 * FEWEST_RUNS_FOR_A_VERDICT => {
            (format!("There are too few runs to tell a change: {} of {runs} failed.", total.errors), Trend::TooFewRuns)
        }
        Failures { errors: 0, .. } => (format!("Nothing changed: none of {runs} failed."), Trend::NoClearChange),
        _ => (
            format!("Errors did not clearly change within this window: {} of {runs} failed.", rate(total)),
            Trend::NoClearChange,
        ),
    };
    Finding { sentence, verdict, failures: (total.errors > 0).then_some((series.window, None)) }
}

/// A stretch of buckets with clearly more errors than the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spike {
    pub window: Window,
    pub inside: Failures,
    pub outside: Failures,
}

impl Spike {
    pub fn find(series: &Series, total: Failures) -> Option<Self> {
        let overall = total.rate()?;
        let stretch = worst_stretch(&series.slots, overall);
        let inside = Totals::of(stretch).failures;
        let outside = Failures { runs: total.runs - inside.runs, errors: total.errors - inside.errors };
        let difference = RateChange::between(outside, inside).difference?.value;
        let variance = overall * (1.0 - overall) * (1.0 / inside.runs as f64 + 1.0 / outside.runs as f64);
        let window = Window { from: series.clipped(stretch.first()?).from, to: series.clipped(stretch.last()?).to };
        let is_clear = inside.errors >= FEWEST_ERRORS_IN_A_SPIKE && difference > CLEAR_SPIKE * variance.sqrt();
        is_clear.then_some(Self { window, inside, outside })
    }
}

/// The neighbouring slots with the most errors beyond what `rate` predicts, by Kadane's algorithm.
fn worst_stretch(slots: &[Slot], rate: f64) -> &[Slot] {
    let mut worst = 0..0;
    let mut worst_excess = 0.0;
    let mut start = 0;
    let mut excess = 0.0;
    for (index, slot) in slots.iter().enumerate() {
        if excess <= 0.0 {
            start = index;
            excess = 0.0;
        }
        excess += slot.failures.errors as f64 - rate * slot.failures.runs as f64;
        if excess > worst_excess {
            worst = start..index + 1;
            worst_excess = excess;
        }
    }
    slots.get(worst).unwrap_or_default()
}

fn overlap(first: Window, second: Window) -> bool {
    first.from < second.to && second.from < first.to
}

fn day(at: Millis, zone: &dyn Zone) -> String {
    WallTime::at(at, zone).short_date()
}

/// In a sentence, one decimal is enough.
pub fn rate(failures: Failures) -> String {
    match failures.rate() {
        Some(share @ 0.01..0.1) => format!("{:.1}%", share * 100.0),
        share => crate::format::or_none(share, percent),
    }
}
