//! What a closed tab or an ended session has left is found by the next.

use engine::forks::keep_stored_forks;
use model::{
    calendar::{HOUR, MINUTE},
    fork::{Answer, Click, Leftover, SandboxNote, Sides},
    stored::Store,
};

use super::browser::Browser;
use crate::{
    fork::server::{Act::*, WORDS},
    samples::status,
    stored::opened_whole,
};

#[test]
fn four_held_refunds_of_a_closed_tab_are_rejected_and_told_of() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    drop(browser.sent(4));
    assert_eq!(browser.api.pending(), 4);

    let page = browser.new_tab();
    browser.wait(15);
    browser.check_that_nothing_is_left();
    let news = page.forks.machine().news_of_adopted_writes("A closed tab").unwrap();
    assert!(news.ends_with("left 4 writes in the approval queue (crm.refund). They are now rejected."), "{news}");
    page.forks.click(Click::DismissAdopted);
    assert_eq!(page.forks.machine().news_of_adopted_writes("A closed tab"), None);
}

#[test]
fn writes_that_were_held_only_after_the_tab_closed_during_a_run_are_found() {
    let browser = Browser::new(&[Status, Write(1), Write(1)]);
    let page = browser.new_tab();
    page.run_two(3);
    browser.rig.pass_until(MINUTE, || browser.received("/turns").len() == 4);
    drop(page);
    browser.wait(600);
    assert_eq!(browser.api.pending(), 4);

    let page = browser.new_tab();
    browser.wait(15);
    browser.check_that_nothing_is_left();
    assert!(page.forks.machine().news_of_adopted_writes("A closed tab").unwrap().contains("8 writes"));
}

#[test]
fn a_consult_is_declined_so_that_the_write_behind_it_is_rejected_too() {
    let browser = Browser::new(&[Consult, Write(1)]);
    drop(browser.sent(1));
    let _page = browser.new_tab();
    browser.wait(15);
    browser.check_that_nothing_is_left();
}

#[test]
fn finished_and_unused_sandboxes_are_closed_with_no_news() {
    let browser = Browser::new(&[Reply("Done")]);
    drop((browser.sent(2), browser.forked()));
    let page = browser.new_tab();
    browser.wait(15);
    browser.check_that_nothing_is_left();
    assert!(page.forks.is_idle() && page.forks.machine().news_of_adopted_writes("A closed tab").is_none());
}

#[test]
fn a_write_that_was_approved_meanwhile_or_cannot_be_rejected_is_named() {
    let browser = Browser::new(&[Write(1)]);
    drop(browser.sent(2));
    browser.api.server.borrow_mut().respond(&"g1".into(), true).unwrap();
    browser.api.role_status.set(403);
    let page = browser.new_tab();
    browser.wait(15);
    let leftovers = page.leftovers();
    assert!(matches!(leftovers[..], [Leftover::Ran { .. }, Leftover::Pending { .. }]), "{leftovers:?}");

    // Nobody dismissed them, so the next tab tells of them again.
    drop(page);
    let page = browser.new_tab();
    browser.wait(15);
    assert!(page.leftovers().iter().any(|leftover| matches!(leftover, Leftover::Pending { .. })));
}

#[test]
fn the_forks_of_an_open_tab_are_left_alone_also_while_it_reloads_and_until_it_closes() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    let store = browser.unload(browser.sent(1));
    let _other = browser.new_tab();
    browser.wait(4);
    let first = browser.load(store);
    browser.wait(600);
    assert_eq!((first.cards(), browser.api.pending()), (vec!["Held"], 1));

    drop(first);
    browser.wait(20);
    browser.check_that_nothing_is_left();
}

#[test]
fn a_tab_that_waits_on_the_connect_screen_keeps_its_forks() {
    let browser = Browser::new(&[Write(1)]);
    let store = browser.unload(browser.sent(1));
    let connecting = browser.rig.open_tab(browser.rig.connection(|_| async { unreachable!() }), store);
    let engine = connecting.engine.clone();
    connecting.engine.spawn(async move { keep_stored_forks(&*engine.tab, &*engine.locks).await });
    let _other = browser.new_tab();
    browser.wait(600);
    assert_eq!(browser.api.pending(), 1);
}

#[test]
fn of_two_new_tabs_only_one_cleans_up() {
    let browser = Browser::new(&[Write(1)]);
    drop(browser.sent(3));
    let _pages = [browser.new_tab(), browser.new_tab()];
    browser.wait(30);
    assert_eq!((browser.received(":respond").len(), browser.received(":close").len()), (3, 3));
}

#[test]
fn without_locks_another_tabs_sandboxes_are_taken_over_only_after_a_day() {
    let browser = Browser::new(&[Write(1)]);
    browser.rig.locks.are_missing.set(true);
    browser.api.is_frozen.set(true);
    drop(browser.forked());
    let page = browser.new_tab();
    browser.rig.pass(HOUR);
    assert_eq!(browser.api.open_sandboxes(), 1);
    drop(page);

    browser.rig.clock.move_the_date(24 * HOUR);
    let _page = browser.new_tab();
    browser.wait(15);
    browser.check_that_nothing_is_left();
}

#[test]
fn the_token_after_an_expired_one_rejects_what_disconnect_could_not() {
    for locks_are_missing in [false, true] {
        let browser = Browser::new(&[Write(1)]);
        browser.rig.locks.are_missing.set(locks_are_missing);
        let page = browser.sent(1);
        browser.api.go_down(status(401));
        page.forks.end();
        browser.wait(10);
        assert!(matches!(page.leftovers()[..], [Leftover::Pending { .. }]) && page.tab.store.bytes() == 0);

        page.forks.leave();
        browser.api.mend();
        let _next = browser.load(page.tab.store.clone());
        browser.wait(20);
        browser.check_that_nothing_is_left();
    }
}

#[test]
fn a_page_that_unloads_makes_no_fork_and_every_sandbox_is_closed_in_the_end() {
    let browser = Browser::new(&[Status, Reply("Done")]);
    browser.api.is_frozen.set(true);
    let page = browser.forked();
    page.on_fork(|fork| Click::Choose(fork, Sides::Both));
    page.on_fork(|fork| Click::SetAttempts(fork, 5));
    page.on_fork(Click::Send);
    browser.wait(1);
    page.forks.note_that_the_page_may_go();
    browser.api.drop_streams();
    browser.api.is_frozen.set(false);
    browser.wait(5);
    assert_eq!(browser.received(":forkConversation").len(), 4);

    let page = browser.reload(page);
    browser.wait(5);
    page.on_fork(Click::Discard);
    browser.wait(5);
    browser.check_that_nothing_is_left();
}

#[test]
fn a_page_that_stays_after_all_goes_on_by_itself() {
    let browser = Browser::new(&[Reply("Done")]);
    let page = browser.new_tab();
    page.run_two(3);
    page.forks.note_that_the_page_may_go();
    browser.finish(&page);
    assert_eq!(browser.received("/turns").len(), 12);
}

#[test]
fn a_sandbox_that_the_tabs_own_storage_lost_is_cleaned_up_after_a_reload() {
    let browser = Browser::new(&[Write(1)]);
    let store = browser.unload(browser.sent(1));
    store.delete_all("retake.fork.attempt.");
    let _page = browser.load(store);
    browser.wait(15);
    browser.check_that_nothing_is_left();
}

#[test]
fn a_turn_that_ran_with_holding_off_is_known_for_that_in_the_next_tab() {
    let browser = Browser::new(&[Write(1)]);
    browser.api.is_frozen.set(true);
    let page = browser.forked();
    page.on_fork(Click::ConfirmUnheld);
    page.on_fork(Click::Send);
    browser.wait(1);
    drop(page);
    let page = browser.new_tab();
    browser.wait(15);
    let machine = page.forks.machine();
    assert!(machine.discarded().any(|attempt| attempt.is_winding_down() && attempt.turns[0].ran_unheld));
}

#[test]
fn a_write_is_found_although_a_full_storage_kept_only_the_note_from_before_its_turn() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    let page = browser.forked();
    browser.rig.device.quota.set(Some(browser.rig.device.bytes()));
    page.on_fork(Click::Send);
    browser.wait(3);
    assert!(page.tab.engine.device.trouble.read().has_failed && browser.api.pending() == 1);
    drop(page);
    let _page = browser.new_tab();
    browser.wait(30);
    browser.check_that_nothing_is_left();
}

#[test]
fn a_note_holds_no_text_and_its_stored_form_opens_whole() {
    let browser = Browser::new(&[Reply("Dear Ida"), Consult, Write(1)]);
    let page = browser.sent(1);
    page.answer(Answer::Advise("Go ahead".into()));
    browser.wait(3);
    let notes = format!("{:?}", browser.rig.device.texts.borrow());
    assert!(notes.contains("crm.refund"));
    for text in [&WORDS[..3], "Ida", "May I", "Go ahead", "order"] {
        assert!(!notes.contains(text), "{text} is in {notes}");
    }

    let note: SandboxNote = opened_whole(include_str!("../../fixtures/sandbox-v1.json"));
    assert_eq!(note.anchor.message.0, 9_007_199_254_740_995);
}
