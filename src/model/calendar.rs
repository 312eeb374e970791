//! Instants as dates and times of day, in a zone that the caller supplies.

use api::{reliability::Window, wire::Millis};
use time::{OffsetDateTime, format_description::well_known::Rfc3339};

pub const SECOND: Millis = 1_000;
pub const MINUTE: Millis = 60 * SECOND;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;
pub const WEEK: Millis = 7 * DAY;

/// The years 1900 to 8999: all that has a date, with room for arithmetic.
pub const CALENDAR: Window = Window { from: -2_208_988_800_000, to: 221_845_392_000_000 };

pub trait Zone {
    fn offset(&self, at: Millis) -> Millis;
    /// Such as `EDT` or `GMT+5:30`.
    fn abbreviation(&self, at: Millis) -> String;
}

pub struct Utc;

impl Zone for Utc {
    fn offset(&self, _: Millis) -> Millis {
        0
    }

    fn abbreviation(&self, _: Millis) -> String {
        "UTC".into()
    }
}

/// What a calendar and a clock on the wall show.
#[derive(Clone, Copy)]
pub struct WallTime(OffsetDateTime);

impl WallTime {
    pub fn at(at: Millis, zone: &dyn Zone) -> Self {
        let at = at.clamp(CALENDAR.from, CALENDAR.to);
        let seconds = (at + zone.offset(at)).div_euclid(SECOND);
        Self(OffsetDateTime::from_unix_timestamp(seconds).unwrap_or(OffsetDateTime::UNIX_EPOCH))
    }

    pub fn year(self) -> i32 {
        self.0.year()
    }

    /// January is 0.
    pub fn month_index(self) -> i32 {
        i32::from(u8::from(self.0.month())) - 1
    }

    pub fn day(self) -> u8 {
        self.0.day()
    }

    pub fn weekday(self) -> String {
        self.0.weekday().to_string()
    }

    pub fn short_month(self) -> String {
        self.0.month().to_string().chars().take(3).collect()
    }

    /// `28 Jun`
    pub fn short_date(self) -> String {
        format!("{} {}", self.day(), self.short_month())
    }

    /// `28 June 2026`
    pub fn long_date(self) -> String {
        format!("{} {} {}", self.day(), self.0.month(), self.year())
    }

    /// `09:30`
    pub fn clock(self) -> String {
        format!("{:02}:{:02}", self.0.hour(), self.0.minute())
    }

    /// `2026-06-28T09:30`
    pub fn iso_minute(self) -> String {
        format!("{:04}-{:02}-{:02}T{}", self.year(), self.month_index() + 1, self.day(), self.clock())
    }
}

/// `28 Jun 2026, 09:30 UTC`
pub fn moment(at: Millis, zone: &dyn Zone) -> String {
    let wall = WallTime::at(at, zone);
    format!("{} {}, {} {}", wall.short_date(), wall.year(), wall.clock(), zone.abbreviation(at))
}

/// `28 Jun 2026, 09:30 to 10:30 UTC`. The end repeats the date, and the start the zone, only where they differ.
pub fn period(window: Window, zone: &dyn Zone) -> String {
    let from = WallTime::at(window.from, zone);
    let to = WallTime::at(window.to, zone);
    let from_zone = zone.abbreviation(window.from);
    let to_zone = zone.abbreviation(window.to);
    let from_zone = if from_zone == to_zone { String::new() } else { format!(" {from_zone}") };
    let same_day = from.long_date() == to.long_date();
    let end = if same_day { format!("{} {to_zone}", to.clock()) } else { moment(window.to, zone) };
    format!("{} {}, {}{from_zone} to {end}", from.short_date(), from.year(), from.clock())
}

/// `2026-06-28T09:30:00Z`
pub fn iso(at: Millis) -> String {
    let wall = WallTime::at(at, &Utc);
    format!("{}:{:02}Z", wall.iso_minute(), wall.0.second())
}

/// What a date and time field holds. The field stores a year that was typed as `26` as `0026`.
pub fn parse_field(value: &str, zone: &dyn Zone) -> Option<Millis> {
    match value.strip_prefix("00") {
        Some(rest) => parse_instant(&format!("20{rest}"), zone),
        None => parse_instant(value, zone),
    }
}

/// Unix milliseconds, or an ISO date or time. One without an offset is read in `zone`.
pub fn parse_instant(text: &str, zone: &dyn Zone) -> Option<Millis> {
    // In a query string, the `+` of an offset arrives as a space.
    let text = text.trim().to_ascii_uppercase();
    let text = if text.contains('T') { text.replace(' ', "+") } else { text.replacen(' ', "T", 1) };
    let exact = |text: &str| {
        let time = OffsetDateTime::parse(text, &Rfc3339).ok()?;
        Some(time.unix_timestamp() * SECOND + Millis::from(time.millisecond()))
    };
    // RFC 3339 wants a time of day, seconds and an offset, which people leave out.
    let (date, time) = text.split_once('T').unwrap_or((&text, "00:00"));
    let (clock, offset) = time.split_at_checked(time.find(['Z', '+', '-']).unwrap_or(time.len()))?;
    let wall = format!("{date}T{clock}{}", if clock.len() == "00:00".len() { ":00" } else { "" });
    let in_zone = || exact(&format!("{wall}Z")).map(|wall| wall - zone.offset(wall - zone.offset(wall)));
    (text.parse().ok())
        .or_else(|| if offset.is_empty() { in_zone() } else { exact(&format!("{wall}{offset}")) })
        .filter(|at| CALENDAR.contains(*at))
}
