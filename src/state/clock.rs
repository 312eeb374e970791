//! The present, for every window that ends now. Waits and timers go by the browser's own clock.

use api::{clock::server_time, wire::Millis};

/// The server's time, where a response has told it, and else the browser's.
pub fn server_now() -> Millis {
    server_time(platform::clock::now())
}
