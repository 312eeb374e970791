//! The sentence above the charts. It says what came after what, and never what caused it.

use api::{agents::Deploy, reliability::Window, wire::Millis};
use itertools::Itertools;

use super::{
    deploys::{self, DeployKind, Period},
    incidents::Incident,
    series::Series,
    statistics::{FEWEST_RUNS_FOR_A_VERDICT, Failures, RateChange, Trend},
    trouble::Trouble,
};
use crate::{
    calendar::{WEEK, WallTime, Zone, period},
    format::counted,
};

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

    /// Whether errors rose after this deploy, to about the rate of the trouble.
    fn explains(&self, trouble: Trouble) -> bool {
        let (start, failures) = match trouble {
            Trouble::Failing { since, latest, .. } => (since, latest),
            Trouble::Recovered { window, inside, .. } => (window.from, inside),
            Trouble::Stopped { .. } | Trouble::Slow { .. } => return false,
        };
        let [_, after] = self.sides;
        let is_about_as_high = self.after.rate() >= failures.rate().map(|rate| rate / 2.0);
        self.change().verdict == Trend::Higher && start < after.window.to && is_about_as_high
    }

    fn rates(&self) -> String {
        format!("from {} to {}", self.before.share(), self.after.share())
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

/// `troubles` are those at the window's end, and come first. `comparisons` are of its deploys, newest first.
pub fn finding(series: &Series, troubles: &[Trouble], comparisons: &[Comparison], zone: &dyn Zone) -> Finding {
    let past = course(series, comparisons, zone);
    let Some(worst) = troubles.first() else { return past };
    let sentence = troubles.iter().map(|trouble| trouble.sentence(zone)).join(" ");
    let failures = match *worst {
        Trouble::Failing { since, .. } => Some((Window { from: since, to: series.window.to }, None)),
        Trouble::Recovered { window, .. } => Some((window, None)),
        Trouble::Stopped { .. } | Trouble::Slow { .. } => None,
    };
    if comparisons.iter().take(2).any(|deploy| deploy.explains(*worst)) && past.verdict == Trend::Higher {
        return Finding { sentence: format!("{} {sentence}", past.sentence), ..past };
    }
    Finding { sentence, verdict: Trend::Higher, failures }
}

/// How the errors went over the whole window.
fn course(series: &Series, comparisons: &[Comparison], zone: &dyn Zone) -> Finding {
    let counts = series.counts();
    let total: Failures = counts.iter().copied().sum();
    let spike = Incident::worst(&counts).and_then(|spike| Some((series.span_of(spike.buckets.clone())?, spike)));
    // A spike that lies outside a deploy's bad side is the larger news.
    let covers_spike = |side: Period| spike.as_ref().is_none_or(|(window, _)| overlap(side.window, *window));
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
    if let Some((window, spike)) = spike {
        let inside = spike.inside.share();
        let outside = spike.outside.share();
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
        Failures { errors: 0, .. } => (format!("None of the {runs} in this window failed."), Trend::NoClearChange),
        _ => (
            format!("Errors did not clearly change within this window: {} of {runs} failed.", total.share()),
            Trend::NoClearChange,
        ),
    };
    let sentence = sentence + &long_silence(series, zone).unwrap_or_default();
    Finding { sentence, verdict, failures: (total.errors > 0).then_some((series.window, None)) }
}

/// For an agent that stopped so long ago that its silence has become usual.
fn long_silence(series: &Series, zone: &dyn Zone) -> Option<String> {
    let last = series.slots.iter().rfind(|slot| slot.failures.runs > 0)?.span;
    (series.domain().to - last.to >= 2 * WEEK).then(|| format!(" Nothing ran after {}.", day(last.to - 1, zone)))
}

fn overlap(first: Window, second: Window) -> bool {
    first.from < second.to && second.from < first.to
}

fn day(at: Millis, zone: &dyn Zone) -> String {
    WallTime::at(at, zone).short_date()
}
