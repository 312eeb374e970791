//! Times are Unix milliseconds, as on the wire.

use time::OffsetDateTime;

pub const SECOND: i64 = 1_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
pub const WEEK: i64 = 7 * DAY;

pub fn now_ms() -> i64 {
    (OffsetDateTime::now_utc().unix_timestamp_nanos() / 1_000_000) as i64
}

/// The start of the step that holds `time`, counted from the epoch. Weeks therefore start on Thursday.
pub fn floor_to(time: i64, step: i64) -> i64 {
    time - time.rem_euclid(step)
}

/// `YYYY-MM-DD HH:MM` in UTC.
pub fn format_minute(time: i64) -> String {
    let time = OffsetDateTime::UNIX_EPOCH + time::Duration::milliseconds(time);
    format!("{} {:02}:{:02}", time.date(), time.hour(), time.minute())
}
