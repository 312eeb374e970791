//! An instant, in the reader's chosen time zone.

use api::wire::Millis;
use leptos::prelude::*;
use model::format::NO_VALUE;
use state::settings::use_settings;

#[component]
pub fn Moment(at: Option<Millis>) -> impl IntoView {
    let settings = use_settings();
    move || at.map_or(NO_VALUE.into(), |at| settings.moment(at))
}
