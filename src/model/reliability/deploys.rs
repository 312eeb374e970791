//! Deploys as markers on a chart, and as two periods to compare.

use api::{
    agents::{Deploy, DeployStatus},
    order::InOrder,
    reliability::{SeriesQuery, Window},
    wire::Millis,
};
use itertools::Itertools;

use super::series::Series;
use crate::calendar::WEEK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DeployKind {
    Deploy,
    Rollback,
    Failed,
    /// Its status is one that this version does not know.
    Unknown,
}

pub fn kind(deploy: &Deploy) -> DeployKind {
    match deploy.status {
        DeployStatus::Failed => DeployKind::Failed,
        DeployStatus::Unknown => DeployKind::Unknown,
        DeployStatus::Success if deploy.previous_revision > Some(deploy.target_revision) => DeployKind::Rollback,
        DeployStatus::Success => DeployKind::Deploy,
    }
}

pub fn title(deploy: &Deploy) -> String {
    let revision = deploy.target_revision;
    match kind(deploy) {
        DeployKind::Deploy => format!("Deploy of revision {revision}"),
        DeployKind::Rollback => format!("Rollback to revision {revision}"),
        DeployKind::Failed => format!("Failed deploy of revision {revision}"),
        DeployKind::Unknown => format!("Deploy of revision {revision}, outcome unknown"),
    }
}

/// Newest first.
pub fn within(deploys: &[Deploy], window: Window) -> Vec<Deploy> {
    let found = deploys.iter().filter(|deploy| window.contains(deploy.created_at)).cloned();
    found.in_order_of(|deploy| std::cmp::Reverse(deploy.created_at))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    pub revision: u32,
    pub window: Window,
}

/// Before and after, each up to the neighbouring successful deploy and a week at most. `None` where nothing changed.
pub fn sides(deploy: &Deploy, all: &[Deploy], now: Millis) -> Option<[Period; 2]> {
    let previous_revision = deploy.previous_revision.filter(|revision| *revision > 0)?;
    let at = deploy.created_at;
    let successes = all.iter().filter(|other| other.status == DeployStatus::Success).map(|other| other.created_at);
    let from = successes.clone().filter(|other| *other < at).fold(at.saturating_sub(WEEK), Millis::max);
    let to = successes.filter(|other| *other > at).fold(at.saturating_add(WEEK).min(now), Millis::min);
    (deploy.status == DeployStatus::Success).then_some([
        Period { revision: previous_revision, window: Window { from, to: at } },
        Period { revision: deploy.target_revision, window: Window { from: at, to: to.max(at.saturating_add(1)) } },
    ])
}

/// The deploys that the charts of `asked` can speak of, newest first, with their sides cut to the charts' runs. Those of
/// one revision hold only one side of a deploy.
pub fn charted(all: &[Deploy], asked: SeriesQuery, now: Millis) -> Vec<(Deploy, [Period; 2])> {
    let cut = |side: Period| {
        let window = Window { from: side.window.from.max(asked.window.from), to: side.window.to.min(asked.window.to) };
        Period { window, ..side }
    };
    let with_sides = |deploy: Deploy| {
        let sides = sides(&deploy, all, now)?.map(cut);
        (asked.revision.is_none() && sides.iter().all(|side| side.window.length() > 0)).then_some((deploy, sides))
    };
    within(all, asked.window).into_iter().filter_map(with_sides).collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// From 0 at the axis's start to 1 at its end.
    pub position: f64,
    /// Oldest first.
    pub deploys: Vec<Deploy>,
}

impl Marker {
    /// The deploy at whose time it stands: the first that did not fail, or else the first.
    pub fn anchor(&self) -> Option<&Deploy> {
        self.deploys.iter().find(|deploy| kind(deploy) != DeployKind::Failed).or(self.deploys.first())
    }

    pub fn has_only_failures(&self) -> bool {
        self.deploys.iter().all(|deploy| kind(deploy) == DeployKind::Failed)
    }

    /// Of several deploys, it names the one at its line, and then the one that stayed live.
    pub fn label(&self) -> String {
        if self.deploys.len() <= 2 {
            return self.deploys.iter().map(flag).join(", ");
        }
        let stayed_live = self.deploys.iter().rfind(|deploy| deploy.status == DeployStatus::Success);
        let named = self.anchor().into_iter().chain(stayed_live).dedup().collect_vec();
        let others = self.deploys.iter().filter(|deploy| !named.contains(deploy));
        let failures = match others.clone().filter(|deploy| kind(deploy) == DeployKind::Failed).count() {
            0 => String::new(),
            failures => format!(" ({failures} failed)"),
        };
        format!("{}, {} more{failures}", named.iter().copied().map(flag).join(" … "), others.count())
    }
}

fn flag(deploy: &Deploy) -> String {
    let revision = deploy.target_revision;
    match kind(deploy) {
        DeployKind::Rollback => format!("Back to {revision}"),
        DeployKind::Failed => format!("Rev {revision} failed"),
        DeployKind::Deploy | DeployKind::Unknown => format!("Rev {revision}"),
    }
}

/// The deploys in the series' window, which are those that "What changed" lists. The axis can reach further, to the
/// ends of its buckets. Deploys that lie closer than `least_gap`, a share of the axis, are merged.
pub fn markers(deploys: &[Deploy], series: &Series, least_gap: f64) -> Vec<Marker> {
    let domain = series.domain();
    let mut markers: Vec<Marker> = Vec::new();
    for deploy in within(deploys, series.window).into_iter().rev().filter(|deploy| domain.contains(deploy.created_at)) {
        let position = (deploy.created_at - domain.from) as f64 / domain.length() as f64;
        match markers.last_mut().filter(|last| position - last.position < least_gap) {
            Some(last) => {
                if last.has_only_failures() && kind(&deploy) != DeployKind::Failed {
                    last.position = position;
                }
                last.deploys.push(deploy);
            }
            None => markers.push(Marker { position, deploys: vec![deploy] }),
        }
    }
    markers
}
