//! Any order of clicks, responses, frames, drops, failures, ticks and reloads, with a colleague in the console and
//! sandboxes that expire. The ledger checks each command as it leaves, and `claims` what is shown after each move.

use std::cell::RefCell;

use api::error::ApiError;
use model::{
    calendar::SECOND,
    fork::{Answer, AttemptId, Click, DISCARD_WATCH, ForkId, Leftover, Sides},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::TestRunner};

use super::{
    claims::check_every_claim,
    server::Act,
    unattended,
    world::{Fate, World, fork_at, sent},
};
use crate::{samples::status, seeded};

/// A `usize` picks among whatever exists at that moment.
#[derive(Clone, Debug)]
pub enum Move {
    Click(Click),
    OnFork(usize, fn(ForkId) -> Click),
    OnAttempt(usize, fn(AttemptId) -> Click),
    FollowUp(usize),
    Answer(usize, Answer, bool),
    Play,
    Colleague(usize, bool),
    Expire(usize),
    Serve(usize, Fate),
    Deliver(usize),
    Flow(usize),
    Step(usize),
    Cut(usize),
    /// So many things under way arrive in order, which gets a case deep enough.
    Progress(usize),
    Run,
    Jump(i64),
    Reload,
}

fn pick() -> impl Strategy<Value = usize> {
    0..12_usize
}

fn on_fork(clicks: &[fn(ForkId) -> Click]) -> impl Strategy<Value = Move> + use<> {
    (pick(), select(clicks.to_vec())).prop_map(|(fork, click)| Move::OnFork(fork, click))
}

fn operator() -> impl Strategy<Value = Move> {
    let answers = select(vec![Answer::Approve, Answer::Approve, Answer::Reject, Answer::Advise("Yes".into())]);
    let on_attempt: Vec<fn(AttemptId) -> Click> =
        vec![Click::Retry, Click::Retry, Click::CheckAgain, Click::CleanUpAgain];
    prop_oneof![
        8 => on_fork(&[Click::Send]),
        3 => on_fork(&[Click::ConfirmUnheld]),
        3 => on_fork(&[Click::HoldWrites, Click::Stop, Click::Stop, Click::RejectAll, Click::Discard]),
        3 => on_fork(&[
            |fork| Click::Edit(fork, "Again".into()),
            |fork| Click::Choose(fork, Sides::Draft),
            |fork| Click::Choose(fork, Sides::Both),
            |fork| Click::SetAttempts(fork, 1),
            |fork| Click::SetAttempts(fork, 3),
        ]),
        1 => select(vec![fork_at(1), fork_at(2)]).prop_map(Move::Click),
        4 => (pick(), select(on_attempt)).prop_map(|(attempt, click)| Move::OnAttempt(attempt, click)),
        4 => pick().prop_map(Move::FollowUp),
        12 => (pick(), answers, any::<bool>()).prop_map(|(card, answer, sure)| Move::Answer(card, answer, sure)),
    ]
}

pub fn network() -> impl Strategy<Value = Move> {
    let errors = || select(vec![ApiError::Timeout, status(429), status(500), status(502)]);
    let fates = prop_oneof![
        2 => Just(Fate::Served),
        1 => select(vec![status(403), ApiError::Offline]).prop_map(Fate::Fails),
        1 => errors().prop_map(Fate::Fails),
        2 => errors().prop_map(Fate::ServedBut),
    ];
    prop_oneof![
        16 => (pick(), fates).prop_map(|(request, fate)| Move::Serve(request, fate)),
        8 => pick().prop_map(Move::Deliver),
        12 => pick().prop_map(Move::Flow),
        12 => pick().prop_map(Move::Step),
        4 => pick().prop_map(Move::Cut),
        20 => (1..8_usize).prop_map(Move::Progress),
        5 => Just(Move::Run),
        8 => select(vec![1, 5, 25, 130]).prop_map(Move::Jump),
        2 => Just(Move::Reload),
    ]
}

pub fn scripts() -> impl Strategy<Value = Vec<Act>> {
    use Act::{Blocked, Consult, Fail, Reply, SlowTool, Status, Write};
    select(vec![
        vec![Write(1), Reply("Done")],
        vec![Reply("One moment"), SlowTool, Write(1), Reply("Done")],
        vec![Status, Reply("One moment"), SlowTool, Consult, Blocked("Mail"), Write(1), Reply("Done")],
        vec![Status, Write(2), Write(1)],
        vec![Consult, Write(1), Fail],
        vec![Blocked("Mail")],
        vec![Reply("Done")],
    ])
}

fn one_of<T: Clone>(items: &[T], pick: usize) -> Option<T> {
    Some(items[pick.checked_rem(items.len())?].clone())
}

pub fn play(world: &mut World, next: Move) -> Option<&mut World> {
    let forks: Vec<ForkId> = world.machine.forks().iter().map(|fork| fork.id).collect();
    let attempts: Vec<AttemptId> = world.machine.attempts().map(|attempt| attempt.id).collect();
    Some(match next {
        Move::Click(click) => world.click(click),
        Move::OnFork(pick, click) => world.click(click(one_of(&forks, pick)?)),
        Move::OnAttempt(pick, click) => world.click(click(one_of(&attempts, pick)?)),
        Move::FollowUp(pick) => world.follow_up(one_of(&attempts, pick)?, "And?"),
        Move::Answer(pick, answer, sure) => world.answer(pick.checked_rem(world.gates().len())?, answer, sure),
        Move::Play => world.click(unattended::play_on(
            world.log.len() as u64 * 100 + attempts.len() as u64,
            None,
            &["Yes"][..world.log.len() % 2],
        )),
        Move::Colleague(pick, approves) => {
            let request = one_of(&world.server.pending(), pick)?.id.clone();
            world.answer_in_console(request.as_str(), approves)
        }
        Move::Expire(pick) => world.expire(pick.checked_rem(world.server.sessions.len())?),
        Move::Serve(pick, fate) => world.serve(pick.checked_rem(world.requests.len())?, fate),
        Move::Deliver(pick) => world.deliver(pick.checked_rem(world.responses.len())?),
        Move::Flow(pick) => world.flow(pick.checked_rem(world.streams.len())?).then_some(world)?,
        Move::Step(pick) => world.step(one_of(&world.server.runnable(), pick)?),
        Move::Cut(pick) => world.cut(pick.checked_rem(world.streams.len())?),
        Move::Progress(count) => (0..count).all(|_| world.progress()).then_some(world)?,
        Move::Run => world.run(),
        Move::Jump(seconds) => world.jump(seconds * SECOND),
        Move::Reload => world.reload(),
    })
}

/// Once the network is healthy, each write is rejected or named, and each sandbox is closed or named.
pub fn check_that_discarding_leaves_nothing_unnamed(world: &mut World) {
    // A failure that is still on its way belongs to the time before the server was healthy.
    while !world.responses.is_empty() {
        world.deliver(0);
    }
    let is_watched = |world: &World, session| {
        world.machine.attempts().any(|attempt| world.session_of.get(&attempt.id) == Some(session))
    };
    let watched: Vec<_> = world.sandboxes.iter().filter(|session| is_watched(world, session)).cloned().collect();
    world.click(Click::DiscardAll);
    for _ in 0..=2 * DISCARD_WATCH / (10 * SECOND) {
        check_every_claim(world.run().jump(10 * SECOND));
    }
    let leftovers = world.run().leftovers();
    for approval in world.server.pending() {
        let is_named =
            |leftover: &Leftover| matches!(leftover, Leftover::Pending { request, .. } if *request == approval.id);
        let was_watched = watched.contains(approval.session_id.as_ref().unwrap());
        assert!(!was_watched || leftovers.iter().any(is_named), "{} stays pending unnamed", approval.id);
    }
    let sessions = world.server.sessions.iter().filter(|session| world.sandboxes.contains(&session.id));
    let still_open = sessions.filter(|session| !session.closed && !session.expired).count();
    assert!(still_open <= leftovers.iter().filter(|leftover| matches!(leftover, Leftover::NotClosed(_))).count());
    assert!(world.streams.is_empty() && !world.machine.needs_the_tab());
}

/// Plays the cases, and says in what share of them each count of `reached` was above zero.
fn explore<const N: usize>(
    cases: u32,
    start: fn(&[Act]) -> World,
    moves: impl Strategy<Value = Move>,
    reached: impl Fn(&World) -> [usize; N],
    at_the_end: fn(&World),
) -> [f64; N] {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    let shares = RefCell::new([0.0; N]);
    let worlds = (scripts(), any::<[bool; 2]>(), vec(moves, 0..140));
    let outcome = TestRunner::new(seeded::cases(cases)).run(&worlds, |(script, hidden, moves)| {
        let mut world = start(&script);
        [world.server.hides_runs, world.server.hides_turns] = hidden;
        for next in moves {
            play(&mut world, next);
            check_every_claim(&world);
        }
        for (share, count) in shares.borrow_mut().iter_mut().zip(reached(&world)) {
            *share += f64::from(count > 0) / f64::from(cases);
        }
        check_that_discarding_leaves_nothing_unnamed(&mut world);
        at_the_end(&world);
        Ok(())
    });
    outcome.unwrap();
    shares.into_inner()
}

#[test]
fn no_order_of_events_runs_a_write_unasked_leaves_one_pending_or_makes_a_false_claim() {
    let moves = prop_oneof![
        20 => operator(),
        40 => network(),
        1 => (pick(), any::<bool>()).prop_map(|(write, approves)| Move::Colleague(write, approves)),
        1 => prop_oneof![1 => pick().prop_map(Move::Expire), 2 => Just(Move::Play)],
    ];
    let reached = |world: &World| {
        [
            sent!(world, Respond { approve: true, .. }),
            sent!(world, PostTurn { request, .. } if !request.hold_writes),
            sent!(world, PostTurn { turn: 1.., .. }),
            world
                .attempts()
                .filter(|attempt| attempt.observed().may_lack_steps && attempt.observed().outcome.is_some())
                .count(),
            world.server.pending().len(),
        ]
    };
    // A generator that never got as far as these would prove nothing about them.
    let shares = explore(400, World::forked, moves, reached, |_| {});
    assert!(shares.iter().all(|share| *share >= 0.05), "approved, unheld, continued, gap, held: {shares:?}");
}

#[test]
fn no_write_of_an_unattended_attempt_ever_runs() {
    let on_attempt: Vec<fn(AttemptId) -> Click> = vec![Click::Retry, Click::CheckAgain, Click::CleanUpAgain];
    let moves = prop_oneof![
        4 => Just(Move::Play),
        1 => Just(Move::Click(Click::StopUnattended)),
        40 => network(),
        3 => pick().prop_map(|card| Move::Answer(card, Answer::Approve, true)),
        1 => pick().prop_map(Move::FollowUp),
        1 => (pick(), select(on_attempt)).prop_map(|(attempt, click)| Move::OnAttempt(attempt, click)),
    ];
    let reached = |world: &World| {
        let with_problem = world.results.iter().filter(|(_, result)| result.problem.is_some()).count();
        [sent!(world, Respond { .. }), with_problem, world.results.len() - with_problem]
    };
    let shares = explore(200, World::new, moves, reached, |world| {
        assert_eq!(world.server.writes, 0);
        assert!(world.server.advice.iter().all(|(_, text)| text.is_none()));
    });
    assert!(shares.iter().all(|share| *share >= 0.2), "rejected, cut short, whole: {shares:?}");
}
