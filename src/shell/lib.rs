//! The frame around every screen: start-up, sign-in, the top bar, and which screen a route leads to.
#![cfg(target_arch = "wasm32")]

mod agent_header;
mod app;
mod connect;
mod disconnect;
mod kept_cases;
mod pages;
mod prefetch;
mod screens;
mod scrolling;
mod splash;
mod storage_notices;
mod token_form;
mod top_bar;

use leptos::prelude::*;
pub use parts::on_demand::Module;
pub use screens::Screens;
use web_sys::{CustomEvent, CustomEventInit};

pub fn start(screens: Screens) {
    // The boot script shows the message, since nothing here can run after a panic.
    std::panic::set_hook(Box::new(|panic| {
        let details = CustomEventInit::new();
        details.set_detail(&panic.to_string().into());
        if let Ok(event) = CustomEvent::new_with_event_init_dict("retake:panic", &details) {
            let _ = window().dispatch_event(&event);
        }
    }));
    mount_to_body(move || view! { <app::Root screens /> });
    if let Some(placeholder) = document().get_element_by_id("boot") {
        placeholder.remove();
    }
}
