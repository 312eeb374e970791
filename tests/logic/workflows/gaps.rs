//! Dropped streams, lost answers and reloads, from the transport to what a turn then says.

use api::error::ApiError;
use model::{
    calendar::HOUR,
    fork::{Answer, Caveat, Click, GateState, Setback},
};

use super::{
    browser::{Browser, Page},
    fruxon::Fault,
};
use crate::fork::server::{Act, Act::*};

/// The turn has been accepted, and its agent takes a step only when the test says so.
fn accepted(script: &[Act]) -> (Browser, Page) {
    let browser = Browser::new(script);
    browser.api.is_frozen.set(true);
    let page = browser.sent(1);
    (browser, page)
}

/// The agent goes as far as it can while no stream opens.
fn play_in_a_gap(browser: &Browser) {
    browser.api.break_all("/stream", Fault::Late(600_000));
    browser.api.drop_streams();
    browser.api.is_frozen.set(false);
    browser.wait(12);
}

fn caveats(page: &Page) -> String {
    page.turn().caveats().iter().map(Caveat::to_string).collect()
}

#[test]
fn a_dropped_stream_reconnects_and_the_reply_shows_once() {
    let (browser, page) = accepted(&[Reply("Done")]);
    browser.api.drop_streams();
    browser.wait(1);
    assert_eq!(browser.received("/stream").len(), 2);
    browser.api.is_frozen.set(false);
    browser.wait(2);
    assert_eq!((page.states(), page.turn().reply().as_deref()), (vec!["Replied"], Some("Done")));
    assert!(
        caveats(&page).starts_with("The live connection dropped.")
            && caveats(&page).ends_with("Tool steps may be missing.")
    );
    assert_eq!(browser.received("/turns").len(), 1);
}

#[test]
fn a_write_held_in_the_gap_shows_once_and_can_be_approved() {
    let (browser, page) = accepted(&[Write(1), Reply("Done")]);
    play_in_a_gap(&browser);
    browser.api.mend();
    browser.wait(30);
    page.answer(Answer::Approve);
    browser.wait(3);
    assert_eq!((page.cards(), page.states(), browser.writes()), (vec!["Approved"], vec!["Replied"], 1));
}

#[test]
fn silence_in_the_gap_is_an_ended_turn_once_the_runs_record_says_so() {
    let (browser, page) = accepted(&[Status]);
    play_in_a_gap(&browser);
    assert_eq!(page.states(), ["No reply"]);
}

#[test]
fn with_its_runs_hidden_a_turn_that_ended_in_the_gap_may_still_be_running_and_the_operator_can_go_on() {
    let (browser, page) = accepted(&[Blocked("Mail"), Reply("Done")]);
    browser.api.server.borrow_mut().hides_runs = true;
    play_in_a_gap(&browser);
    browser.api.mend();
    browser.wait(30);
    assert_eq!((page.states(), browser.api.open_streams()), (vec!["May still be running"], 1));
    assert!(page.turn().reply().unwrap().contains("Mail") && caveats(&page).contains("It may be a blocked send"));
    page.on_fork(Click::Send);
    browser.wait(3);
    assert_eq!(page.states()[1], "Replied");
}

#[test]
fn a_consult_that_was_asked_in_the_gap_is_said_to_be_beyond_recovery() {
    let (browser, page) = accepted(&[SlowTool, Consult]);
    play_in_a_gap(&browser);
    assert!(page.turn().explanation().unwrap().contains("may be waiting for an answer that cannot be recovered"));
}

#[test]
fn a_first_reply_and_a_reload_end_nothing_and_the_later_gates_both_show() {
    for hides_runs in [false, true] {
        let (browser, page) = accepted(&[Reply("One moment"), SlowTool, Consult, SlowTool, Write(1), Reply("Done")]);
        browser.api.server.borrow_mut().hides_runs = hides_runs;
        let step = || {
            browser.api.step();
            browser.wait(1);
        };
        (0..2).for_each(|_| step());
        let page = browser.reload(page);
        browser.wait(1);
        assert_eq!((page.states(), browser.received("/stream").len()), (vec!["Running"], 2));
        step();
        page.answer(Answer::Reject);
        browser.wait(1);
        step();
        browser.wait(15);
        assert_eq!(page.states(), ["Running"]);

        browser.api.is_frozen.set(false);
        browser.wait(1);
        page.answer(Answer::Approve);
        browser.wait(2);
        assert_eq!((page.states(), page.turn().reply().unwrap()), (vec!["Replied"], "One moment\n\nDone".into()));
    }
}

#[test]
fn a_reload_while_the_turn_is_on_its_way_sends_nothing_again_and_finds_the_write() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.break_next(1, "/turns", Fault::Late(5_000));
    let page = browser.reload(browser.sent(1));
    browser.wait(10);
    assert!(page.turn().gates[0].accepts(&Answer::Approve));
    assert_eq!((browser.writes(), browser.api.pending(), browser.received("/turns").len()), (0, 1, 1));
}

#[test]
fn a_reload_does_not_start_attempts_that_were_queued() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.break_next(2, "/stream", Fault::Late(600_000));
    let page = browser.reload(browser.sent(2));
    browser.wait(60);
    assert_eq!(page.states(), ["Not sent"; 2]);
    page.forks.click(Click::Retry(page.attempts()[0].id));
    browser.wait(2);
    assert_eq!((page.states(), browser.received("/turns").len()), (vec!["Replied", "Not sent"], 1));
}

#[test]
fn a_turn_whose_answer_is_lost_is_not_repeated_and_its_reply_still_shows() {
    let browser = Browser::new(&[Reply("Done")]);
    browser.api.break_all("/turns", Fault::ServedBut(ApiError::Network));
    let page = browser.sent(1);
    assert_eq!((page.states(), page.turn().explanation()), (vec!["Replied"], None));
    assert_eq!(browser.received("/turns").len(), 1);
}

#[test]
fn an_approval_whose_answer_is_lost_is_not_repeated_and_its_state_is_read() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    let page = browser.sent(1);
    browser.api.break_next(1, ":respond", Fault::Fails(ApiError::Network));
    browser.api.break_all(":respond", Fault::ServedBut(ApiError::Network));
    page.answer(Answer::Approve);
    browser.wait(60);
    assert_eq!(page.turn().gates[0].state(), &GateState::Open(Some(Setback::StillHeld(Some(ApiError::Network)))));
    assert_eq!(browser.writes(), 0);

    page.answer(Answer::Approve);
    browser.wait(3);
    assert_eq!((page.cards(), page.states(), browser.writes()), (vec!["Approved"], vec!["Replied"], 1));
    assert_eq!(browser.received(":respond").len(), 2);
}

#[test]
fn an_answer_to_a_consult_whose_response_is_lost_is_unknown_until_the_run_moves_on() {
    let browser = Browser::new(&[Consult, Reply("Done")]);
    let page = browser.sent(1);
    browser.api.break_all(":answer", Fault::ServedBut(ApiError::Network));
    browser.api.is_frozen.set(true);
    page.answer(Answer::Reject);
    browser.wait(1);
    assert_eq!(page.cards(), ["Outcome unknown"]);
    browser.api.is_frozen.set(false);
    browser.wait(2);
    assert_eq!((page.cards(), page.states(), page.turn().gates[0].error()), (vec!["Declined"], vec!["Replied"], None));
}

#[test]
fn an_expired_sandbox_says_so_and_send_makes_a_fresh_fork_with_the_same_text() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.forked();
    browser.api.server.borrow_mut().sessions[0].expired = true;
    page.on_fork(|fork| Click::Edit(fork, "My own words".into()));
    page.on_fork(Click::Send);
    browser.wait(1);
    assert!(page.turn().explanation().unwrap().contains("expired"));

    page.on_fork(Click::Send);
    browser.wait(2);
    assert_eq!((page.states(), page.forks.machine().forks()[0].text.as_str()), (vec!["Replied"], "My own words"));
    let texts: Vec<_> = browser.received("/turns").iter().map(|turn| turn.json()["text"].clone()).collect();
    assert_eq!(texts, ["My own words"]);
}

#[test]
fn a_date_that_jumps_forward_does_not_close_a_discarded_forks_sandbox_early() {
    let (browser, page) = accepted(&[SlowTool, Consult, Write(1)]);
    page.on_fork(Click::Discard);
    browser.rig.clock.move_the_date(3 * HOUR);
    browser.wait(30);
    assert_eq!(browser.api.open_sandboxes(), 1);
    browser.api.is_frozen.set(false);
    browser.wait(3);
    assert_eq!(browser.received(":answer").len(), 1);
    browser.check_that_nothing_is_left();
}
