//! The time, and the reader's time zone as the browser knows it.

use api::{clock::Clock, wire::Millis};
use futures::{FutureExt, future::LocalBoxFuture};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Date, Intl::DateTimeFormat, Object, Reflect};
use model::calendar::{MINUTE, Zone};

pub fn now() -> Millis {
    Date::now() as Millis
}

/// The time since the page was loaded. Unlike [`now`], it never jumps when the date is set, so deadlines use it.
pub fn monotonic() -> Millis {
    leptos::prelude::window().performance().map_or_else(Date::now, |performance| performance.now()) as Millis
}

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now(&self) -> Millis {
        now()
    }

    fn monotonic(&self) -> Millis {
        monotonic()
    }

    fn sleep(&self, ms: u32) -> LocalBoxFuture<'static, ()> {
        TimeoutFuture::new(ms).boxed_local()
    }
}

pub struct LocalZone;

thread_local! {
    static ZONE_NAMES: DateTimeFormat = {
        let options = Object::new();
        let _ = Reflect::set(&options, &"timeZoneName".into(), &"short".into());
        DateTimeFormat::new(&Array::of1(&"en-US".into()), &options)
    };
}

fn date(at: Millis) -> Date {
    // `Intl` throws outside the range of dates.
    Date::new(&(at as f64).clamp(-8e15, 8e15).into())
}

impl Zone for LocalZone {
    fn offset(&self, at: Millis) -> Millis {
        (-date(at).get_timezone_offset() * MINUTE as f64) as Millis
    }

    fn abbreviation(&self, at: Millis) -> String {
        let last_part = ZONE_NAMES.with(|names| names.format_to_parts(&date(at))).pop();
        Reflect::get(&last_part, &"value".into()).ok().and_then(|name| name.as_string()).unwrap_or_default()
    }
}
