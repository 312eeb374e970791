//! A clean-up that cannot be carried out now is carried out when it can.

use api::error::ApiError;
use model::fork::{Answer, Click, Leftover};

use super::{
    browser::{Browser, rate_limit},
    fruxon::Fault,
};
use crate::{fork::server::Act::*, samples::status};

#[test]
fn a_discard_while_offline_is_named_and_carried_out_once_the_browser_is_online() {
    for script in [[Write(1), Write(1)], [Consult, Write(1)]] {
        for offline_s in [5, 600] {
            let browser = Browser::new(&script);
            let page = browser.sent(1);
            browser.api.go_down(ApiError::Offline);
            page.on_fork(Click::Discard);
            browser.wait(offline_s);
            assert!(offline_s < 120 || !page.leftovers().is_empty());
            assert_eq!(browser.received(":respond").len() + browser.received(":answer").len(), 1);

            browser.api.mend();
            page.forks.click(Click::CheckAll);
            browser.wait(5);
            browser.check_that_nothing_is_left();
            assert!(page.forks.is_idle());
        }
    }
}

#[test]
fn a_stop_while_the_network_is_down_is_carried_out_with_no_event_to_tell_that_it_is_back() {
    let browser = Browser::new(&[Consult, Write(1), Reply("Done")]);
    let page = browser.sent(1);
    browser.api.go_down(ApiError::Network);
    page.on_fork(Click::Stop);
    browser.wait(300);
    browser.api.mend();
    browser.wait(30);
    assert_eq!((page.cards(), page.states()), (vec!["Declined", "Rejected"], vec!["Replied"]));
}

#[test]
fn a_rejection_that_meets_a_rate_limit_is_sent_again_once_that_has_passed() {
    for (script, call, card) in [(Write(1), ":respond", "Rejected"), (Consult, ":answer", "Declined")] {
        let browser = Browser::new(&[script]);
        let page = browser.sent(1);
        browser.api.break_next(1, call, Fault::Fails(rate_limit("7")));
        page.answer(Answer::Reject);
        browser.wait(6);
        assert_eq!(browser.received(call).len(), 1);
        browser.wait(2);
        assert_eq!((page.cards(), browser.received(call).len()), (vec![card], 2));
    }
}

#[test]
fn a_rejection_is_sent_again_although_the_list_of_approvals_is_refused() {
    let browser = Browser::new(&[Write(1)]);
    let page = browser.sent(1);
    browser.api.break_all("/pendingApprovals", Fault::Fails(status(403)));
    browser.api.break_next(1, ":respond", Fault::Fails(rate_limit("1")));
    page.on_fork(Click::Stop);
    browser.wait(5);
    assert_eq!(page.cards(), ["Rejected"]);
}

#[test]
fn an_approval_or_an_advice_is_never_sent_again() {
    for (script, call, answer) in
        [(Write(1), ":respond", Answer::Approve), (Consult, ":answer", Answer::Advise("Yes".into()))]
    {
        let browser = Browser::new(&[script]);
        let page = browser.sent(1);
        browser.api.break_next(2, call, Fault::Fails(rate_limit("30")));
        page.answer(Answer::Reject);
        browser.wait(2);
        page.answer(answer);
        browser.wait(600);
        assert_eq!((browser.received(call).len(), browser.writes()), (2, 0));
    }
}

#[test]
fn a_rejection_that_is_refused_for_good_is_sent_once_and_one_that_keeps_failing_ever_less_often() {
    for (error, most) in [(status(403), 1), (status(503), 15)] {
        let browser = Browser::new(&[Write(1)]);
        let page = browser.sent(1);
        browser.api.break_all(":respond", Fault::Fails(error));
        page.on_fork(Click::Discard);
        browser.wait(600);
        assert!((1..=most).contains(&browser.received(":respond").len()), "{}", browser.received(":respond").len());
        assert!(matches!(page.leftovers()[..], [Leftover::Pending { .. }]));
    }
}

#[test]
fn a_write_on_a_page_that_names_itself_as_the_next_is_found_or_the_list_is_called_incomplete() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.stalls_approvals.set(true);
    browser.api.is_frozen.set(true);
    let page = browser.sent(1);
    browser.api.drop_streams();
    browser.api.step();
    browser.wait(30);
    assert!(page.cards() == ["Held"] || page.attempts()[0].catch_up_error().is_some());

    browser.api.is_frozen.set(false);
    page.on_fork(Click::Discard);
    browser.wait(180);
    assert!(browser.api.pending() == 0 || matches!(page.leftovers()[..], [Leftover::Unchecked(_)]));
}
