//! The reliability time series, as sparse as the server sends it.

use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::Value;

use crate::{
    call::{Read, Target},
    ids::Id,
    lenient,
    wire::{Millis, open_enum},
};

open_enum!(Interval {
    Hour = "HOUR", "Hour";
    Day = "DAY", "Day";
    Week = "WEEK", "Week";
});

open_enum!(Origin {
    Production = "PRODUCTION", "Production";
    Test = "TEST", "Test";
});

/// From `from` up to, but not including, `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Window {
    #[serde(rename = "fromMs", default)]
    pub from: Millis,
    #[serde(rename = "toMs")]
    pub to: Millis,
}

impl Window {
    pub fn length(self) -> Millis {
        self.to.saturating_sub(self.from)
    }

    pub fn contains(self, at: Millis) -> bool {
        (self.from..self.to).contains(&at)
    }

    pub fn shifted(self, by: Millis) -> Self {
        Self { from: self.from.saturating_add(by), to: self.to.saturating_add(by) }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Timeseries {
    #[serde(default)]
    pub interval: Interval,
    pub window: Window,
    #[serde(default, deserialize_with = "or_default")]
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Point {
    pub bucket_start_ms: Millis,
    #[serde(default, deserialize_with = "or_default")]
    pub execution_count: u32,
    #[serde(default, deserialize_with = "or_default")]
    pub error_count: u32,
    #[serde(default, deserialize_with = "decimal")]
    pub avg_duration_ms: Option<f64>,
    #[serde(default, deserialize_with = "decimal")]
    pub p50_duration_ms: Option<f64>,
    #[serde(default, deserialize_with = "decimal")]
    pub p95_duration_ms: Option<f64>,
    #[serde(default, deserialize_with = "or_default")]
    pub summarized: bool,
}

/// Reads `null` as the field's default.
fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(input: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// The series is too large to be read as a tree, so each decimal goes by the API's rules on its own.
fn decimal<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    lenient::from_value(&Value::deserialize(input)?).map_err(D::Error::custom)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeriesQuery {
    /// `None` sums all revisions.
    pub revision: Option<u32>,
    pub interval: Interval,
    pub origin: Origin,
    pub window: Window,
}

pub fn timeseries(agent: &Id, query: SeriesQuery) -> Read<Timeseries> {
    let revision = query.revision.map_or("*".to_owned(), |number| number.to_string());
    Target::agent(agent)
        .then(&format!("/revisions/{revision}/reliabilityTimeseries"))
        .with("interval", query.interval.wire())
        .with("from", query.window.from)
        .with("to", query.window.to)
        .with("origin", query.origin.wire())
        .needs("executions:read")
        .read_large()
}
