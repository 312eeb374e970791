//! The doctor's only writes: one fork, one turn with its writes held, a rejection for each of them, and a close.

use api::{
    approvals::{self, Approval},
    clock::within,
    error::ApiError,
    ids::{Id, MessageId},
    runs::Run,
    sandbox::{self, Recorded, Sandbox, SandboxDraft},
};
use engine::{Engine, forks::ForkDriver};
use futures::future::{join4, try_join_all};
use model::{
    fork::{Anchor, Attempt, Click, Gate, Machine, Opening, Turn, TurnState},
    transcript::exchange::Exchange,
};

use crate::{exit::CannotStart, job::drain, output::Output, signals::StopSignal};

const LONGEST_TURN_MS: u32 = 5 * 60_000;

pub struct ReplayedTurn {
    /// `None` if no turn was sent, or a signal came first.
    pub seen: Option<SeenTurn>,
    /// What the reader has to look into, such as a write that is still pending.
    pub problems: Vec<String>,
}

/// The turn as the fork machine saw it, and what the server told of it before its sandbox was closed.
pub struct SeenTurn {
    pub sandbox: Sandbox,
    pub turn: Turn,
    /// Each held write, as it reads after its rejection.
    pub approvals: Result<Vec<Approval>, ApiError>,
    pub messages: Result<Vec<Recorded>, ApiError>,
    pub runs: Result<Vec<Run>, ApiError>,
    pub draft: Result<SandboxDraft, ApiError>,
}

pub async fn play(
    engine: &Engine,
    agent: &Id,
    message: MessageId,
    output: &Output,
) -> Result<ReplayedTurn, CannotStart> {
    // Without this list, a write that the stream misses could not be found.
    let listed = engine.client().next_page(&mut approvals::pending(agent)).await;
    listed.map_err(|error| CannotStart::after("Could not read the pending approvals, which a fork needs", &error))?;
    output.line("");
    output.line(&format!("Forking at message {message}. This is one real run; its writes are held and rejected."));

    let signal = StopSignal::listen()?;
    let forks = ForkDriver::start(engine.clone());
    let anchor = Anchor { agent: agent.clone(), topic: Id::default(), message, linked_run: None };
    let played = signal.unless(send_and_watch(engine, &forks, anchor)).await;
    let ending = drain(&forks, engine, &signal, output).await;

    let mut problems = [ending.warnings, ending.left_behind].concat();
    problems.extend(signal.has_come().then(|| "A signal stopped the fork.".to_owned()));
    let seen = played.transpose()?.flatten();
    match seen.as_ref().map(|seen| seen.turn.state()) {
        Some(TurnState::NotSent(Some(error)) | TurnState::SendFailed(error)) => {
            problems.push(format!("The turn could not be sent. {}", error.cause()));
        }
        None if problems.is_empty() => problems.push("The turn could not be sent.".into()),
        _ => {}
    }
    Ok(ReplayedTurn { seen, problems })
}

async fn send_and_watch(engine: &Engine, forks: &ForkDriver, anchor: Anchor) -> Result<Option<SeenTurn>, CannotStart> {
    forks.click(Click::Open { anchor: anchor.clone(), original: Exchange::default(), text: None });
    until(forks, |machine| machine.fork_at(&anchor).is_none_or(|fork| fork.opening != Opening::Forking)).await;
    let Some(fork) = forks.machine().fork_at(&anchor).cloned() else { return Ok(None) };
    if let Opening::Failed(error) = &fork.opening {
        return Err(CannotStart::after(&format!("Could not fork at message {}", anchor.message), error));
    }
    let holds = |test: fn(&Attempt) -> bool| move |machine: &Machine| machine.attempts_of(fork.id).all(test);
    forks.click(Click::Send(fork.id));
    until(forks, holds(|attempt| !matches!(attempt.turn_state(), Some(TurnState::Queued { .. })))).await;
    // A stopped turn runs on, and each of its writes is rejected as it comes.
    forks.click(Click::Stop(fork.id));
    let is_over = holds(|attempt| !attempt.is_unfinished() || attempt.gates().any(is_stuck));
    within(&*engine.clock, LONGEST_TURN_MS, until(forks, is_over)).await;

    let attempt = forks.machine().attempts_of(fork.id).next().cloned();
    let parts = attempt.and_then(|mut attempt| Some((attempt.sandbox()?.clone(), attempt.turns.pop()?)));
    let Some((sandbox, turn)) = parts else { return Ok(None) };
    let client = engine.client();
    let writes = turn.gates.iter().filter(|gate| gate.is_write());
    let (approvals, messages, runs, draft) = join4(
        try_join_all(writes.map(|gate| client.get(approvals::get(&anchor.agent, &gate.id)))),
        client.all(sandbox::recorded(&sandbox.session_id)),
        client.get(sandbox::runs(&anchor.agent, &sandbox)),
        client.get(sandbox::draft(&sandbox.session_id)),
    )
    .await;
    Ok(Some(SeenTurn { runs: runs.map(|page| page.items), sandbox, turn, approvals, messages, draft }))
}

/// Its answer failed for good, so the turn will not go on.
fn is_stuck(gate: &Gate) -> bool {
    gate.is_open() && gate.error().is_some() && !gate.will_be_rejected_again()
}

async fn until(forks: &ForkDriver, holds: impl Fn(&Machine) -> bool) {
    forks.changed.until(|()| holds(&forks.machine())).await;
}
