//! The screens. A view is a plain function that takes the handles it needs.

mod agents;
pub mod app;
pub mod browser;
mod embedding;
pub mod fork;
pub mod lasting;
mod listing;
pub mod load;
pub mod reactive;
pub mod reliability;
mod runs;
pub mod session;
mod shell;
mod topics;
pub mod widgets;

use leptos::prelude::*;
use web_sys::{CustomEvent, CustomEventInit};

pub fn start() {
    // The boot script shows the message, since nothing here can run after a panic.
    std::panic::set_hook(Box::new(|panic| {
        let details = CustomEventInit::new();
        details.set_detail(&panic.to_string().into());
        if let Ok(event) = CustomEvent::new_with_event_init_dict("retake:panic", &details) {
            let _ = window().dispatch_event(&event);
        }
    }));
    leptos::mount::mount_to_body(shell::root);
    if let Some(placeholder) = document().get_element_by_id("boot") {
        placeholder.remove();
    }
}
