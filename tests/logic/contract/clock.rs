//! The server's time, as its responses tell it.

use api::clock::{observe, server_time};
use model::calendar::{DAY, HOUR, SECOND};

#[test]
fn the_servers_clock_is_followed_once_it_clearly_differs_and_does_not_jitter() {
    let ahead_by_after = |told: i64| {
        observe(DAY + told, DAY);
        server_time(DAY) - DAY
    };
    let told = [-2 * SECOND, -3 * HOUR, -3 * HOUR - SECOND, HOUR, SECOND];
    assert_eq!(told.map(ahead_by_after), [0, -3 * HOUR, -3 * HOUR, HOUR, 0]);
}
