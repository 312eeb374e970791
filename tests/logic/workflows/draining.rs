//! A drain ends within its bound, and names what it leaves.

use api::{clock::Clock, error::ApiError, wire::Millis};
use model::{
    calendar::MINUTE,
    cases::{Halt, Phase},
    fork::Leftover,
};

use super::{
    browser::{Browser, Page},
    fruxon::Fault,
};
use crate::{fork::server::Act::*, samples::status};

const BOUND_MS: u32 = 8_000;

fn drain(browser: &Browser, page: &Page) -> (Vec<Leftover>, Millis) {
    let forks = page.forks.clone();
    let start = browser.rig.clock.monotonic();
    let left = browser.rig.finish(async move { forks.drain(BOUND_MS).await });
    (left.into_iter().map(|left| left.leftover).collect(), browser.rig.clock.monotonic() - start)
}

#[test]
fn it_stops_a_run_rejects_what_comes_and_returns_as_soon_as_nothing_is_left() {
    let browser = Browser::new(&[Status, Write(1), Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(10);
    browser.rig.pass_until(MINUTE, || browser.received("/turns").len() == 4);
    let (left, took) = drain(&browser, &page);
    assert!(left.is_empty() && took < 2_000, "{left:?} after {took} ms");
    assert_eq!((browser.finish(&page), browser.received("/turns").len()), (Phase::Halted(Halt::Stop), 4));
    browser.check_that_nothing_is_left();
}

#[test]
fn a_turn_that_outlasts_it_is_closed_and_named_and_the_next_start_rejects_its_write() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.is_frozen.set(true);
    let page = browser.sent(1);
    let (left, took) = drain(&browser, &page);
    assert_eq!((left, browser.api.open_sandboxes()), (vec![Leftover::StillRunning], 0));
    assert!(took <= Millis::from(BOUND_MS));

    browser.api.is_frozen.set(false);
    let _next = browser.new_tab();
    browser.wait(20);
    browser.check_that_nothing_is_left();
}

#[test]
fn a_server_that_does_not_answer_costs_the_bound_and_no_more() {
    let browser = Browser::new(&[Write(1)]);
    let page = browser.sent(1);
    browser.api.break_all("", Fault::Late(600_000));
    let (left, took) = drain(&browser, &page);
    assert_eq!(took, Millis::from(BOUND_MS));
    assert!(matches!(&left[0], Leftover::Pending { request, .. } if request.as_str() == "g1"), "{left:?}");
    assert!(matches!(left.last(), Some(Leftover::NotClosed(_))));
}

#[test]
fn a_rejection_does_not_wait_for_a_stream_that_will_not_open() {
    let browser = Browser::new(&[Write(1)]);
    let page = browser.sent(1);
    browser.api.break_all("/stream", Fault::Late(600_000));
    drain(&browser, &page);
    assert_eq!((browser.api.pending(), browser.api.open_sandboxes()), (0, 0));
}

#[test]
fn an_earlier_programs_sandbox_of_which_nothing_is_left_holds_up_no_later_one() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.is_frozen.set(true);
    drop(browser.sent(1));
    browser.api.is_frozen.set(false);
    browser.wait(1);
    browser.api.server.borrow_mut().sessions[0].expired = true;
    browser.api.server.borrow_mut().hides_runs = true;
    browser.api.break_all("/executionRecords", Fault::Fails(ApiError::Timeout));
    let next = browser.new_tab();
    let forks = next.forks.clone();
    browser.rig.finish(async move { forks.adopt_abandoned_sandboxes().await });
    assert_eq!(drain(&browser, &next).0, [Leftover::StillRunning], "its runs could not be read");

    browser.api.mend();
    let last = browser.new_tab();
    let forks = last.forks.clone();
    browser.rig.finish(async move { forks.adopt_abandoned_sandboxes().await });
    let (left, took) = drain(&browser, &last);
    assert!(left.is_empty() && took < 2_000, "{left:?} after {took} ms");
    assert_eq!(browser.rig.device.bytes(), 0);
}

#[test]
fn a_write_that_cannot_be_rejected_is_named_at_once() {
    let browser = Browser::new(&[Write(1)]);
    let page = browser.sent(1);
    browser.api.role_status.set(403);
    let (left, took) = drain(&browser, &page);
    assert!(matches!(left[..], [Leftover::Pending { .. }]) && took < 2_000, "{left:?} after {took} ms");
}

#[test]
fn a_token_that_has_expired_is_not_waited_for() {
    let browser = Browser::new(&[Write(1)]);
    let page = browser.sent(1);
    browser.api.go_down(status(401));
    let forks = page.forks.clone();
    let start = browser.rig.clock.monotonic();
    let left = browser.rig.finish(async move { forks.drain(120_000).await });
    assert!(browser.rig.clock.monotonic() - start < 10_000);
    assert!(matches!(left[0].leftover, Leftover::Pending { .. }) && left[0].sandbox.as_str() == "s0", "{left:?}");
}
