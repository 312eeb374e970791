//! Two tabs with forks and runs of cases, under any order of lost, late and refused answers, reloads, closed tabs and a
//! colleague's answers and edits.

use std::{cell::Cell, collections::HashSet};

use api::{error::ApiError, ids::Id};
use engine::cases::RunRequest;
use model::{
    cases::{Phase, Verdict},
    fork::{Answer, Click, ForkId, GateState, Leftover},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::TestRunner};

use super::{
    browser::{Browser, Page, never_refunds, rate_limit},
    fruxon::Fault,
};
use crate::{
    fork::{
        properties::scripts,
        server::{Act, Server},
        world::fork_at,
    },
    samples::status,
    seeded,
};

#[derive(Clone, Debug)]
enum InATab {
    Fork,
    OnFork(fn(ForkId) -> Click),
    Answer(usize, Answer),
    Run,
    Stop,
    GoOn,
    Reload,
    /// Another tab takes its place.
    Close,
}

#[derive(Clone, Debug)]
enum Move {
    In(usize, InATab),
    Break(&'static str, Fault),
    DropStreams,
    ColleagueAnswers(bool),
    ColleagueSavesTheDraft,
    Wait(i64),
}

fn moves() -> impl Strategy<Value = Move> {
    let clicks: Vec<fn(ForkId) -> Click> =
        vec![Click::Send, Click::Send, Click::Send, |fork| Click::SetAttempts(fork, 3), Click::Stop, Click::Discard];
    let answers = select(vec![Answer::Approve, Answer::Approve, Answer::Reject]);
    let in_a_tab = prop_oneof![
        4 => Just(InATab::Fork),
        10 => select(clicks).prop_map(InATab::OnFork),
        10 => (0..4_usize, answers).prop_map(|(card, answer)| InATab::Answer(card, answer)),
        2 => Just(InATab::Run),
        1 => Just(InATab::Stop),
        2 => Just(InATab::GoOn),
        2 => Just(InATab::Reload),
        1 => Just(InATab::Close),
    ];
    let errors = || select(vec![ApiError::Network, status(408), rate_limit("1"), status(500), status(504)]);
    let faults = prop_oneof![
        errors().prop_map(Fault::Fails),
        errors().prop_map(Fault::ServedBut),
        select(vec![status(403), ApiError::Offline]).prop_map(Fault::Fails),
        select(vec![3_000, 25_000]).prop_map(Fault::Late),
    ];
    let calls =
        select(vec![":forkConversation", "/stream", "/turns", ":respond", ":answer", ":close", "Approvals", ""]);
    prop_oneof![
        16 => (0..2_usize, in_a_tab).prop_map(|(tab, action)| Move::In(tab, action)),
        5 => (calls, faults).prop_map(|(call, fault)| Move::Break(call, fault)),
        1 => Just(Move::DropStreams),
        1 => any::<bool>().prop_map(Move::ColleagueAnswers),
        1 => Just(Move::ColleagueSavesTheDraft),
        16 => select(vec![15, 250, 1_000, 2_000, 12_000]).prop_map(Move::Wait),
    ]
}

struct Play {
    browser: Browser,
    pages: Vec<Page>,
    /// The writes that the operator or the colleague approved.
    approved: HashSet<Id>,
    /// A check that no refund is asked for cannot have this verdict.
    impossible: Verdict,
}

impl Play {
    fn new(script: &[Act], hides_runs: bool) -> Self {
        let browser = Browser::new(script);
        browser.api.server.borrow_mut().hides_runs = hides_runs;
        let asks_for_a_refund = script.iter().any(|act| matches!(act, Act::Write(_)));
        let impossible = if asks_for_a_refund { Verdict::Pass } else { Verdict::Fail };
        Self { pages: vec![browser.forked(), browser.forked()], browser, approved: HashSet::new(), impossible }
    }

    fn make(&mut self, next: Move) {
        let api = self.browser.api.clone();
        match next {
            Move::In(tab, action) => self.act(tab, action),
            Move::Break(call, fault) => api.break_next(2, call, fault),
            Move::DropStreams => api.drop_streams(),
            Move::ColleagueAnswers(approves) => {
                let request = api.server.borrow().pending().first().map(|approval| approval.id.clone());
                if let Some(request) = request {
                    api.server.borrow_mut().respond(&request, approves).unwrap();
                    self.approved.extend(approves.then_some(request));
                }
            }
            Move::ColleagueSavesTheDraft => *api.server.borrow_mut().draft_version.as_mut().unwrap() += 1,
            Move::Wait(ms) => self.wait(ms),
        }
    }

    fn wait(&self, ms: i64) {
        let is_at_rest = |page: &Page| {
            !page.runner.is_busy()
                && page.attempts().iter().all(|attempt| !attempt.is_busy())
                && page.phase() != Phase::Running
        };
        self.browser.rig.pass(0);
        let was_at_rest = self.pages.iter().all(is_at_rest);
        let starts = || self.browser.received("/turns").len() + self.browser.received(":forkConversation").len();
        let before = starts();
        self.browser.rig.pass(ms);
        assert!(!was_at_rest || starts() == before, "something started with no click");
    }

    fn act(&mut self, tab: usize, action: InATab) {
        let page = &self.pages[tab];
        match action {
            InATab::Fork => page.forks.click(fork_at(1)),
            InATab::OnFork(click) if !page.forks.machine().forks().is_empty() => page.on_fork(click),
            InATab::OnFork(_) => {}
            InATab::Answer(card, answer) => {
                let attempts = page.attempts();
                let gates = attempts.iter().flat_map(|attempt| attempt.gates().map(move |gate| (attempt.id, gate)));
                let open: Vec<_> = gates.filter(|(_, gate)| gate.is_open()).collect();
                let Some((attempt, gate)) = card.checked_rem(open.len()).map(|card| open[card]) else { return };
                self.approved.extend((answer == Answer::Approve).then(|| gate.id.clone()));
                page.forks.click(Click::Answer { attempt, gate: gate.id.clone(), answer, confirmed: true });
            }
            InATab::Run => page.run(vec![never_refunds("a")], 2),
            InATab::Stop => page.runner.stop(),
            InATab::GoOn => page.runner.request(RunRequest::GoOn(Default::default()), page.forks.clone()),
            InATab::Reload => {
                let page = self.browser.reload(self.pages.remove(tab));
                self.pages.insert(tab, page);
            }
            InATab::Close => self.pages[tab] = self.browser.new_tab(),
        }
    }

    fn check_every_claim(&self) {
        let server = self.browser.api.server.borrow();
        for approval in &server.approvals {
            let has_run = decision(&server, &approval.id) == Some(true);
            assert!(!has_run || self.approved.contains(&approval.id), "{} ran without its click", approval.id);
        }
        assert_eq!(decision(&server, &"live".into()), None, "production's write was answered");
        assert!(server.sessions.iter().flat_map(|session| session.turns()).all(|turn| turn.hold_writes));
        assert!(server.advice.iter().all(|(_, text)| text.is_none()), "a consult was advised");
        for page in &self.pages {
            for gate in page.forks.machine().attempts().flat_map(|attempt| attempt.gates()) {
                if let (GateState::Answered(answer), true) = (gate.state(), gate.is_write()) {
                    assert_eq!(decision(&server, &gate.id), Some(*answer == Answer::Approve), "{gate:?}");
                }
            }
            let run = page.runner.run.read();
            let mut samples = run.results().values().flat_map(|result| &result.samples);
            assert!(samples.all(|sample| sample.verdict() != self.impossible), "a verdict is false");
        }
    }

    /// Every tab is closed, and Retake is opened once more on a healthy network.
    fn check_that_the_next_visit_leaves_nothing_unnamed(&mut self) {
        self.pages.clear();
        self.browser.api.mend();
        self.browser.wait(30);
        let noted = self.browser.rig.device.texts.borrow().keys().cloned().collect::<String>();
        let page = self.browser.new_tab();
        self.browser.wait(150);
        let leftovers = page.leftovers();
        let server = self.browser.api.server.borrow();
        for approval in server.pending() {
            let is_named =
                |leftover: &Leftover| matches!(leftover, Leftover::Pending { request, .. } if *request == approval.id);
            assert!(leftovers.iter().any(is_named), "{} stays pending unnamed", approval.id);
        }
        // A sandbox whose id never arrived cannot be closed, and was sent no turn.
        for session in server.sessions.iter().filter(|session| !session.closed) {
            assert!(session.runs.is_empty() && !noted.contains(&format!("/{}/", session.id)), "{} is open", session.id);
        }
        assert!(self.browser.api.most_streams.get() <= 4);
    }
}

fn decision(server: &Server, request: &Id) -> Option<bool> {
    server.approval(request).unwrap().decision.map(|decision| decision == "APPROVED")
}

#[test]
fn no_write_runs_without_its_click_none_stays_pending_unnamed_and_no_claim_is_false() {
    let cases = std::env::var("PROPTEST_CASES").map_or(120, |cases| cases.parse().unwrap());
    let reached: [Cell<u32>; 4] = Default::default();
    let plays = (scripts(), any::<bool>(), vec(moves(), 20..90));
    let outcome = TestRunner::new(seeded::cases(cases)).run(&plays, |(script, hides_runs, moves)| {
        let mut play = Play::new(&script, hides_runs);
        for next in moves {
            play.make(next);
            play.check_every_claim();
        }
        let answers = play.browser.received(":respond");
        let has_sent = |word: &str| answers.iter().any(|answer| answer.json()["text"] == word);
        let has_verdicts = play.pages.iter().any(|page| page.runner.run.read().attempts_done() > 0);
        let marks = [has_sent("approve"), has_sent("reject"), has_verdicts, play.browser.api.pending() > 0];
        reached.iter().zip(marks).for_each(|(count, mark)| count.update(|count| count + u32::from(mark)));
        play.check_that_the_next_visit_leaves_nothing_unnamed();
        Ok(())
    });
    outcome.unwrap();
    // A generator that never got as far as these would prove nothing about them.
    assert!(reached.iter().all(|count| count.get() >= cases / 10), "approved, rejected, verdicts, held: {reached:?}");
}
