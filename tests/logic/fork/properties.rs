//! Any order of clicks, responses, frames, drops, failures, ticks and reloads. `World` and its ledger check each
//! command as it leaves; this file checks how things end.

use std::cell::RefCell;

use api::error::ApiError;
use model::{
    calendar::SECOND,
    fork::{Answer, AttemptId, Click, DISCARD_WATCH, Sides, Step},
};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::TestRunner};

use super::{
    server::Act,
    world::{Fate, World, fork_at, sent},
};
use crate::{samples::status, seeded};

/// A `usize` picks among whatever exists at that moment.
#[derive(Clone, Debug)]
enum Move {
    Click(Click),
    Retry(usize),
    FollowUp(usize),
    CheckAgain(usize),
    Answer(usize, Answer, bool),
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

fn clicks() -> impl Strategy<Value = Click> {
    prop_oneof![
        10 => Just(Click::Send),
        4 => Just(Click::ConfirmUnheld),
        1 => Just(Click::HoldWrites),
        2 => Just(Click::Stop),
        1 => select(vec![Click::Discard, fork_at(1), fork_at(1), fork_at(2)]),
        1 => select(vec!["Hello", "Again", " "]).prop_map(|text| Click::Edit(text.into())),
        2 => select(vec![Sides::Deployed, Sides::Draft, Sides::Both]).prop_map(Click::Choose),
        2 => (0..4_u8).prop_map(Click::SetAttempts),
    ]
}

fn moves() -> impl Strategy<Value = Move> {
    let pick = || 0..12_usize;
    let errors = || select(vec![ApiError::Timeout, status(500), status(502)]);
    let fates = prop_oneof![
        2 => Just(Fate::Served),
        1 => select(vec![status(403), status(429), ApiError::Offline]).prop_map(Fate::Fails),
        1 => errors().prop_map(Fate::Fails),
        2 => errors().prop_map(Fate::ServedBut),
    ];
    let answers = select(vec![Answer::Approve, Answer::Approve, Answer::Reject, Answer::Advise("Yes".into())]);
    prop_oneof![
        8 => clicks().prop_map(Move::Click),
        2 => pick().prop_map(Move::Retry),
        2 => pick().prop_map(Move::FollowUp),
        1 => pick().prop_map(Move::CheckAgain),
        6 => (pick(), answers, any::<bool>()).prop_map(|(card, answer, sure)| Move::Answer(card, answer, sure)),
        8 => (pick(), fates).prop_map(|(request, fate)| Move::Serve(request, fate)),
        4 => pick().prop_map(Move::Deliver),
        6 => pick().prop_map(Move::Flow),
        6 => pick().prop_map(Move::Step),
        2 => pick().prop_map(Move::Cut),
        8 => (1..6_usize).prop_map(Move::Progress),
        2 => Just(Move::Run),
        4 => select(vec![1, 5, 25, 130]).prop_map(Move::Jump),
        1 => Just(Move::Reload),
    ]
}

fn scripts() -> impl Strategy<Value = Vec<Act>> {
    use Act::{Consult, Fail, Reply, Status, Write};
    select(vec![
        vec![Write(1), Reply("Done")],
        vec![Reply("One moment"), Status, Write(1), Reply("Done")],
        vec![Status, Write(2), Write(1)],
        vec![Consult, Write(1), Fail],
        vec![Reply("Done")],
    ])
}

fn play(world: &mut World, next: Move) -> Option<&mut World> {
    let attempts: Vec<AttemptId> = world.machine.results().map(|attempt| attempt.id).collect();
    let attempt = |pick: usize| Some(attempts[pick.checked_rem(attempts.len())?]);
    Some(match next {
        Move::Click(click) => world.click(click),
        Move::Retry(pick) => world.click(Click::Retry(attempt(pick)?)),
        Move::FollowUp(pick) => {
            world.click(Click::EditFollowUp(attempt(pick)?, "And?".into())).click(Click::SendFollowUp(attempt(pick)?))
        }
        Move::CheckAgain(pick) => world.click(Click::CheckAgain(attempt(pick)?)),
        Move::Answer(pick, answer, confirmed) => {
            world.answer(pick.checked_rem(world.holds().len())?, answer, confirmed)
        }
        Move::Serve(pick, fate) => world.serve(pick.checked_rem(world.requests.len())?, fate),
        Move::Deliver(pick) => world.deliver(pick.checked_rem(world.responses.len())?),
        Move::Flow(pick) => world.flow(pick.checked_rem(world.streams.len())?).then_some(world)?,
        Move::Step(pick) => {
            let runnable = world.server.runnable();
            world.step(runnable[pick.checked_rem(runnable.len())?])
        }
        Move::Cut(pick) => world.cut(pick.checked_rem(world.streams.len())?),
        Move::Progress(count) => (0..count).all(|_| world.progress()).then_some(world)?,
        Move::Run => world.run(),
        Move::Jump(seconds) => world.jump(seconds * SECOND),
        Move::Reload => world.reload(),
    })
}

fn check_that_only_the_agent_replies(world: &World) {
    for step in world.machine.results().flat_map(|attempt| &attempt.turns).flat_map(|turn| &turn.steps) {
        if let Step::Reply { text, .. } = step {
            assert!(["One moment", "Done"].contains(&text.as_str()), "{text:?} is shown as a reply");
        }
    }
}

fn check_that_discarding_leaves_nothing(world: &mut World) {
    // A failure that is still on its way belongs to the time before the server was healthy.
    while !world.responses.is_empty() {
        world.deliver(0);
    }
    let given_up: Vec<AttemptId> = world.machine.discarded().map(|attempt| attempt.id).collect();
    let is_open = |id: AttemptId| world.machine.attempt(id).is_some() && !given_up.contains(&id);
    let open: Vec<_> =
        world.sandboxes.iter().filter(|(id, _)| is_open(*id)).map(|(_, session)| session.clone()).collect();
    world.click(Click::Discard);
    for _ in 0..=DISCARD_WATCH / (5 * SECOND) {
        world.run().jump(5 * SECOND);
    }
    world.run();
    assert!(world.server.pending().iter().all(|session| !open.contains(session)), "a write stays pending");
    assert_eq!(sent!(world, CloseSandbox { .. }), world.sandboxes.len(), "a sandbox stays open");
    assert!(world.streams.is_empty() && !world.machine.needs_ticks(world.now));
}

#[test]
fn no_order_of_events_runs_a_write_that_was_not_asked_for_or_leaves_one_pending() {
    const CASES: u32 = 400;
    let reached = RefCell::new([0; 5]);
    let outcome = TestRunner::new(seeded::cases(CASES)).run(&(scripts(), vec(moves(), 0..120)), |(script, moves)| {
        let mut world = World::forked(&script);
        for next in moves {
            play(&mut world, next);
            check_that_only_the_agent_replies(&world);
        }
        let counts = [
            sent!(world, Respond { approve: true, .. }),
            sent!(world, PostTurn { request, .. } if !request.hold_writes),
            sent!(world, PostTurn { turn: 1.., .. }),
            sent!(world, ReadRecord { .. }),
            world.server.pending().len(),
        ];
        reached.borrow_mut().iter_mut().zip(counts).for_each(|(cases, count)| *cases += u32::from(count > 0));
        check_that_discarding_leaves_nothing(&mut world);
        Ok(())
    });
    outcome.unwrap();
    // A generator that never got as far as these would prove nothing about them.
    let reached = reached.into_inner();
    assert!(reached.iter().all(|cases| *cases >= CASES / 20), "approved, unheld, continued, read, held: {reached:?}");
}
