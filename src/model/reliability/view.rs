//! What the reliability page's URL asks for, and the URLs that zooming and stepping lead to.

use api::{
    reliability::{Interval, Origin, SeriesQuery, Window},
    wire::Millis,
};

use super::series::{Refusal, check, step_of};
use crate::{
    calendar::{CALENDAR, DAY, HOUR, WEEK, Zone, moment, period},
    format::counted,
    route::Params,
};

pub const PRESETS: [&str; 4] = ["24h", "7d", "30d", "90d"];
pub const WINDOW_KEYS: [&str; 3] = ["from", "to", "range"];
const DEFAULT_RANGE: &str = "30d";
const DEFAULT_LENGTH: Millis = 30 * DAY;

/// `24h`, `7d` or `4w`.
fn parse_range(text: &str) -> Option<Millis> {
    let text = text.to_ascii_lowercase();
    let with_unit =
        |(suffix, unit): (char, Millis)| text.strip_suffix(suffix)?.parse::<Millis>().ok()?.checked_mul(unit);
    [('h', HOUR), ('d', DAY), ('w', WEEK)]
        .into_iter()
        .find_map(with_unit)
        .filter(|ms| (1..100 * 366 * DAY).contains(ms))
}

/// A length rounded up to hours, or in days where it is several whole ones: the count, its suffix and its noun.
fn in_units(length: Millis) -> (Millis, char, &'static str) {
    let hours = (length + HOUR - 1) / HOUR;
    if hours > 24 && hours % 24 == 0 { (hours / 24, 'd', "day") } else { (hours, 'h', "hour") }
}

fn range_label(range: &str) -> Option<String> {
    let (count, _, noun) = in_units(parse_range(range)?);
    Some(format!("Last {}", counted(count as usize, noun)))
}

/// What a window is called: by its `range` if it has one, or else by its ends.
pub fn label(range: Option<&str>, ends: (Option<Millis>, Option<Millis>), zone: &dyn Zone) -> String {
    range.and_then(range_label).unwrap_or_else(|| match ends {
        (Some(from), Some(to)) => period(Window { from, to }, zone),
        (Some(from), None) => format!("Since {}", moment(from, zone)),
        (None, Some(to)) => format!("Until {}", moment(to, zone)),
        (None, None) if range.is_some() => "Pick a window".into(),
        (None, None) => "All time".into(),
    })
}

/// The `range` in force. `None` where dates set the window.
pub fn range(query: &Params) -> Option<String> {
    let dated = query.get("from").or(query.get("to")).is_some();
    (!dated).then(|| query.get("range").unwrap_or(DEFAULT_RANGE).to_ascii_lowercase())
}

pub fn ends_now(query: &Params, now: Millis) -> bool {
    query.instant("to").is_ok_and(|to| to.is_none_or(|to| to > now))
}

pub fn window(query: &Params, now: Millis) -> Result<Window, String> {
    let length = query.parsed("range", "a length such as 24h or 7d", parse_range)?.unwrap_or(DEFAULT_LENGTH);
    let to = query.instant("to")?.unwrap_or(now);
    Ok(Window { from: query.instant("from")?.unwrap_or((to - length).max(CALENDAR.from)), to })
}

/// Like [`window`], but one that ends before it starts is refused.
pub fn forward_window(query: &Params, now: Millis) -> Result<Window, String> {
    let window = window(query, now)?;
    if window.from < window.to { Ok(window) } else { Err(Refusal::Backwards.to_string()) }
}

pub fn automatic_interval(window: Window) -> Interval {
    match window.length() / DAY {
        ..=14 => Interval::Hour,
        15..=200 => Interval::Day,
        _ => Interval::Week,
    }
}

/// For counting the runs of a window. Its buckets are short, so that few runs lie in one that the window cuts.
pub fn counting_series(window: Window, revision: Option<u32>, origin: Origin) -> SeriesQuery {
    let interval = if window.length() <= 92 * DAY { Interval::Hour } else { Interval::Day };
    SeriesQuery { revision, interval, origin, window }
}

pub fn series_query(query: &Params, now: Millis) -> Result<SeriesQuery, String> {
    let window = window(query, now)?;
    let interval = query.parsed("interval", "HOUR, DAY or WEEK", Interval::parse)?;
    let interval = interval.unwrap_or(automatic_interval(window));
    check(window, interval, now).map_err(|refusal| refusal.to_string())?;
    Ok(SeriesQuery { revision: query.revision()?, interval, origin: query.origin()?, window })
}

/// The period of the same length just before. The part of a window that lies ahead has nothing to compare.
pub fn previous_period(asked: SeriesQuery, now: Millis) -> SeriesQuery {
    let length = (asked.window.to.min(now) - asked.window.from).max(1);
    SeriesQuery { window: Window { from: asked.window.from - length, to: asked.window.from }, ..asked }
}

pub fn with_window(query: Params, window: Window) -> Params {
    query.without("range").with("from", window.from).with("to", window.to)
}

/// The view with its window as dates, so that a link to it shows the same figures on another day.
pub fn pinned(query: Params, shown: Window, now: Millis) -> Params {
    let to = if shown.contains(now.saturating_sub(1)) { now } else { shown.to };
    let window = Window { to, ..shown };
    let query = with_window(query.without("refresh"), window);
    // The window may have become shorter, and Auto would then choose other buckets.
    if query.get("interval").is_none() && automatic_interval(window) != automatic_interval(shown) {
        return query.with("interval", automatic_interval(shown).wire());
    }
    query
}

/// An interval that would draw the range as a bar or two goes back to Auto.
pub fn with_range(query: Params, range: &str) -> Params {
    let step = query.get("interval").and_then(Interval::parse).map(step_of);
    let is_too_coarse = step.zip(parse_range(range)).is_some_and(|(step, length)| length <= 2 * step);
    let query = if is_too_coarse { query.without("interval") } else { query };
    query.without("from").without("to").with("range", range)
}

/// What goes along from a tab that has a default window to the others. Runs has none, and would list all time.
pub fn carried(query: &Params) -> Params {
    let shared = query.only(&Params::SHARED_KEYS);
    if shared.get("from").or(shared.get("range")).is_some() { shared } else { shared.with("range", DEFAULT_RANGE) }
}

/// A step that reaches the present gives a range, so that the window goes on following it.
pub fn with_step(query: Params, window: Window, now: Millis) -> Params {
    let (count, suffix, _) = in_units(window.length());
    let range = format!("{count}{suffix}");
    if now - window.to <= window.length() / 100 && parse_range(&range).is_some() {
        with_range(query, &range)
    } else {
        with_window(query, window)
    }
}

/// Half a window earlier (-1) or later (1), in whole buckets.
pub fn stepped(asked: SeriesQuery, direction: Millis, now: Millis) -> Window {
    not_past(asked.window.shifted(direction * half(asked)), now)
}

pub fn zoomed_out(asked: SeriesQuery, now: Millis) -> Window {
    not_past(Window { from: asked.window.from - half(asked), to: asked.window.to + half(asked) }, now)
}

fn half(asked: SeriesQuery) -> Millis {
    let step = step_of(asked.interval);
    (asked.window.length() / 2 / step).max(1) * step
}

fn not_past(window: Window, now: Millis) -> Window {
    window.shifted((now - window.to).min(0))
}
