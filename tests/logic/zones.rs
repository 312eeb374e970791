//! Time zones, as far as 2026 needs them.

use api::wire::Millis;
use model::calendar::{HOUR, MINUTE, Zone};

use crate::samples::window;

pub struct Fixed(Millis, &'static str);

pub const LOS_ANGELES_IN_SUMMER: Fixed = Fixed(-7 * HOUR, "PDT");
pub const KOLKATA: Fixed = Fixed(5 * HOUR + 30 * MINUTE, "GMT+5:30");

impl Zone for Fixed {
    fn offset(&self, _: Millis) -> Millis {
        self.0
    }

    fn abbreviation(&self, _: Millis) -> String {
        self.1.into()
    }
}

pub struct NewYork;

fn new_york(at: Millis) -> Fixed {
    let is_summer = window("2026-03-08T07:00", "2026-11-01T06:00").contains(at);
    if is_summer { Fixed(-4 * HOUR, "EDT") } else { Fixed(-5 * HOUR, "EST") }
}

impl Zone for NewYork {
    fn offset(&self, at: Millis) -> Millis {
        new_york(at).0
    }

    fn abbreviation(&self, at: Millis) -> String {
        new_york(at).1.into()
    }
}
