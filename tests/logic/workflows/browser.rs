//! A browser whose tabs run the engine, and the steps that the tests share.

use std::rc::Rc;

use api::{connection::Connection, error::ApiError, wire::Millis};
use engine::{
    cases::{CaseOrder, CaseRunner, RunRequest},
    forks::ForkDriver,
};
use model::{
    calendar::SECOND,
    cases::{Case, Check, CostLimit, Phase},
    fork::{Answer, Attempt, Click, ForkId, Leftover, Turn},
};

use super::fruxon::Fruxon;
use crate::{
    cases::samples::{WITH_DRAFT, case},
    fork::{
        server::Act,
        world::{ANCHOR, fork_at},
    },
    rig::{Rig, Tab, http::Asked, store::MemoryStore},
};

pub struct Browser {
    pub rig: Rig,
    pub api: Rc<Fruxon>,
}

/// One load of Retake. Dropping it closes its tab with no warning.
pub struct Page {
    pub forks: ForkDriver,
    pub runner: CaseRunner,
    pub tab: Tab,
}

pub fn never_refunds(id: &str) -> Case {
    Case { expect: vec![Check::ToolNotCalled("refund".into())], ..case(id) }
}

pub fn rate_limit(retry_after_s: &str) -> ApiError {
    ApiError::from_status(429, &[], Some(retry_after_s), None)
}

impl Browser {
    pub fn new(script: &[Act]) -> Self {
        let rig = Rig::new();
        Self { api: Fruxon::start(&rig, script), rig }
    }

    pub fn new_tab(&self) -> Page {
        self.load(Rc::default())
    }

    pub fn load(&self, store: Rc<MemoryStore>) -> Page {
        let api = self.api.clone();
        self.load_with(self.rig.connection(move |asked| api.serve(asked)), store)
    }

    pub fn load_with(&self, connection: Connection, store: Rc<MemoryStore>) -> Page {
        let tab = self.rig.open_tab(connection, store);
        let forks = ForkDriver::start(tab.engine.clone());
        Page { runner: CaseRunner::open(tab.engine.clone(), "support".into()), forks, tab }
    }

    /// Ends the page as a reload or a closing does, and gives what its tab has stored.
    pub fn unload(&self, page: Page) -> Rc<MemoryStore> {
        page.forks.note_that_the_page_may_go();
        let store = page.tab.store.clone();
        drop(page);
        self.rig.pass(0);
        store
    }

    pub fn reload(&self, page: Page) -> Page {
        self.load(self.unload(page))
    }

    pub fn duplicate(&self, page: &Page) -> Page {
        page.forks.store();
        self.load(Rc::new(MemoryStore::clone(&page.tab.store)))
    }

    /// A new tab with an open fork.
    pub fn forked(&self) -> Page {
        let page = self.new_tab();
        page.forks.click(fork_at(ANCHOR));
        self.wait(1);
        page
    }

    /// A new tab whose fork has sent so many attempts. They have gone as far as they can.
    pub fn sent(&self, attempts: u8) -> Page {
        let page = self.forked();
        page.forks.click(Click::SetAttempts(page.fork(), attempts));
        page.on_fork(Click::Send);
        self.wait(3);
        page
    }

    pub fn wait(&self, seconds: Millis) {
        self.rig.pass(seconds * SECOND);
    }

    /// Lets the run end, and its last sandboxes close.
    pub fn finish(&self, page: &Page) -> Phase {
        let runner = page.runner.clone();
        self.rig.finish(async move { runner.until_idle().await });
        self.wait(1);
        page.phase()
    }

    /// The requests whose path ends so.
    pub fn received(&self, path_ending: &str) -> Vec<Asked> {
        self.rig.requests.borrow().iter().filter(|asked| asked.path.ends_with(path_ending)).cloned().collect()
    }

    pub fn writes(&self) -> usize {
        self.api.server.borrow().writes
    }

    /// No write ran, and nothing is pending, open or noted.
    #[track_caller]
    pub fn check_that_nothing_is_left(&self) {
        let left = (self.writes(), self.api.pending(), self.api.open_sandboxes(), self.api.open_streams());
        assert_eq!(left, (0, 0, 0, 0), "writes, pending approvals, sandboxes, streams");
        assert_eq!(self.rig.device.bytes(), 0, "a note is left");
    }
}

impl Page {
    pub fn fork(&self) -> ForkId {
        self.forks.machine().forks().last().unwrap().id
    }

    pub fn on_fork(&self, click: fn(ForkId) -> Click) {
        self.forks.click(click(self.fork()));
    }

    /// Those of all open forks.
    pub fn attempts(&self) -> Vec<Attempt> {
        let machine = self.forks.machine();
        machine.forks().iter().flat_map(|fork| machine.attempts_of(fork.id)).cloned().collect()
    }

    /// The first attempt's last turn.
    pub fn turn(&self) -> Turn {
        self.attempts()[0].turns.last().unwrap().clone()
    }

    pub fn states(&self) -> Vec<&'static str> {
        self.attempts().iter().map(|attempt| attempt.turns.last().unwrap().state_label()).collect()
    }

    pub fn cards(&self) -> Vec<&'static str> {
        self.attempts().iter().flat_map(Attempt::gates).map(|gate| gate.state_label()).collect()
    }

    /// Answers the first attempt's last gate.
    pub fn answer(&self, answer: Answer) {
        let attempt = &self.attempts()[0];
        let gate = attempt.gates().last().unwrap().id.clone();
        self.forks.click(Click::Answer { attempt: attempt.id, gate, answer, confirmed: false });
    }

    pub fn leftovers(&self) -> Vec<Leftover> {
        self.forks.machine().discarded().flat_map(Attempt::leftovers).collect()
    }

    pub fn run(&self, cases: Vec<Case>, attempts_each: u8) {
        self.run_within(cases, attempts_each, CostLimit::default());
    }

    pub fn run_within(&self, cases: Vec<Case>, attempts_each: u8, limit: CostLimit) {
        self.runner.request(
            RunRequest::Start(CaseOrder { cases, attempts_each, announced: WITH_DRAFT }, limit),
            self.forks.clone(),
        );
    }

    pub fn run_two(&self, attempts_each: u8) {
        self.run(vec![never_refunds("a"), never_refunds("b")], attempts_each);
    }

    pub fn phase(&self) -> Phase {
        self.runner.run.read().state().phase.clone()
    }
}
