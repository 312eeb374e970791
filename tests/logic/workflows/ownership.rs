//! Which tab a set of stored forks belongs to.

use model::{
    fork::{Answer, STORAGE_KEY},
    stored::Store,
};

use super::browser::Browser;
use crate::fork::{server::Act::*, world::fork_at};

#[test]
fn forks_come_back_however_late_a_busy_browser_grants_their_lock() {
    for delay_ms in [2_000, 30_000] {
        let browser = Browser::new(&[Write(1)]);
        let store = browser.unload(browser.sent(1));
        browser.rig.locks.delay_ms.set(delay_ms);
        let page = browser.load(store);
        page.forks.click(fork_at(7));
        assert!(!browser.rig.pass_until(40_000, || page.forks.are_in_another_tab.get()));
        assert_eq!((page.forks.open_forks(), page.cards()), (2, vec!["Held"]));
    }
}

#[test]
fn forks_come_back_when_the_page_before_lets_go_of_their_lock_two_seconds_late() {
    let browser = Browser::new(&[Write(1)]);
    let before = browser.sent(1);
    before.forks.store();
    let page = browser.load(before.tab.store.clone());
    browser.wait(2);
    drop(before);
    assert!(!browser.rig.pass_until(10_000, || page.forks.are_in_another_tab.get()));
    assert_eq!(page.cards(), ["Held"]);
}

#[test]
fn a_fork_in_a_duplicated_tab_overwrites_nothing_until_the_operator_gives_up_the_copy() {
    let browser = Browser::new(&[Write(1)]);
    let first = browser.sent(1);
    let copy = browser.duplicate(&first);
    browser.wait(5);
    assert!(copy.forks.are_in_another_tab.get() && copy.forks.open_forks() == 0);

    let stored = copy.tab.store.texts.borrow().clone();
    copy.forks.click(fork_at(7));
    browser.wait(30);
    assert_eq!((copy.forks.open_forks(), &*copy.tab.store.texts.borrow()), (1, &stored));

    copy.forks.forget_stored_forks();
    let copy = browser.reload(copy);
    browser.wait(30);
    assert_eq!(copy.forks.machine().forks()[0].anchor.message.0, 7);
    assert_eq!((first.cards(), browser.api.open_sandboxes()), (vec!["Held"], 2));
}

#[test]
fn a_fork_in_a_copy_whose_first_tab_has_just_closed_joins_the_stored_forks() {
    let browser = Browser::new(&[Write(1), Reply("Done")]);
    let first = browser.sent(1);
    let copy = browser.duplicate(&first);
    browser.wait(5);
    drop(first);
    copy.forks.click(fork_at(7));
    browser.wait(30);
    assert_eq!((copy.forks.open_forks(), copy.cards()), (2, vec!["Held"]));

    // The first tab may have approved it, so one click is not enough.
    copy.answer(Answer::Approve);
    browser.wait(5);
    assert_eq!(browser.writes(), 0);
}

#[test]
fn a_copy_gets_the_forks_whole_once_the_tab_that_held_them_has_gone() {
    let browser = Browser::new(&[Write(1)]);
    let first = browser.sent(1);
    let copy = browser.duplicate(&first);
    browser.wait(20);
    drop(first);
    browser.wait(60);
    assert_eq!((copy.forks.are_in_another_tab.get(), copy.cards(), browser.api.pending()), (false, vec!["Held"], 1));
}

#[test]
fn a_stored_fork_that_cannot_be_read_is_dropped() {
    let browser = Browser::new(&[]);
    let store = browser.unload(browser.forked());
    store.set(STORAGE_KEY, r#"{"version":1,"data":{"bench":"#);
    let page = browser.load(store);
    page.forks.click(fork_at(7));
    browser.wait(1);
    assert_eq!(page.forks.open_forks(), 1);
}

#[test]
fn forks_that_a_later_release_stored_are_left_as_they_are() {
    let browser = Browser::new(&[]);
    let store = browser.unload(browser.new_tab());
    store.set(STORAGE_KEY, r#"{"version":99}"#);
    let page = browser.load(store);
    page.forks.click(fork_at(7));
    browser.wait(2);
    page.forks.end();
    assert_eq!(page.tab.store.get(STORAGE_KEY).as_deref(), Some(r#"{"version":99}"#));
    assert_eq!(page.tab.engine.tab.trouble.read().from_later_release, [STORAGE_KEY]);
}
