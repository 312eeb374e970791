//! The machine, the server and the network between them, where a test decides what arrives and when.

use std::collections::VecDeque;

use api::{
    error::ApiError,
    frames::Frame,
    ids::{Id, MessageId},
    wire::Millis,
};
use model::{
    calendar::SECOND,
    fork::{
        Anchor, Answer, Attempt, AttemptId, Click, Command, Event, Fork, Hold, MOST_STREAMS, Machine, Record, Response,
        Turn,
    },
    stored,
    transcript::exchange::Exchange,
};

use super::{
    ledger::{Ledger, queued},
    server::{Act, Server},
};

pub const FIRST: AttemptId = AttemptId(1);
pub const ANCHOR: i64 = 9_007_199_254_740_993;

#[derive(Clone, Debug)]
pub enum Fate {
    Served,
    /// The request has no effect.
    Fails(ApiError),
    /// The request takes effect, and the client hears this.
    ServedBut(ApiError),
}

pub struct Stream {
    attempt: AttemptId,
    session: Id,
    /// The server sends frames to it.
    attached: bool,
    /// The machine has heard that it is open.
    announced: bool,
    frames: VecDeque<Frame>,
}

pub struct World {
    pub machine: Machine,
    pub server: Server,
    pub now: Millis,
    pub log: Vec<Command>,
    pub requests: Vec<Command>,
    pub responses: Vec<(AttemptId, Response)>,
    pub streams: Vec<Stream>,
    /// Every sandbox that the machine was told of.
    pub sandboxes: Vec<(AttemptId, Id)>,
    ledger: Ledger,
}

pub fn fork_at(message: i64) -> Click {
    let anchor = Anchor { agent: "support".into(), topic: "t1".into(), message: MessageId(message), linked_run: None };
    Click::Fork(anchor, Exchange { reply: Some("The old reply".into()), ..Exchange::default() })
}

/// Counts the commands of one kind in a world's log.
macro_rules! sent {
    ($world:expr, $($pattern:tt)+) => {
        $world.log.iter().filter(|command| matches!(command, model::fork::Command::$($pattern)+)).count()
    };
}
pub(crate) use sent;

impl World {
    pub fn new(script: &[Act]) -> Self {
        Self {
            machine: Machine::new("acme".into()),
            server: Server::new(script),
            now: 1_780_000_000_000,
            log: Vec::new(),
            requests: Vec::new(),
            responses: Vec::new(),
            streams: Vec::new(),
            sandboxes: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    /// The panel is open.
    pub fn forked(script: &[Act]) -> Self {
        let mut world = Self::new(script);
        world.click(fork_at(ANCHOR)).settle();
        world
    }

    /// The server has accepted a turn, and the agent has not begun.
    pub fn posted(script: &[Act]) -> Self {
        let mut world = Self::forked(script);
        world.click(Click::Send).settle();
        world
    }

    /// The turn has gone as far as it can without the operator.
    pub fn ran(script: &[Act]) -> Self {
        let mut world = Self::posted(script);
        world.run();
        world
    }

    pub fn fork(&self) -> &Fork {
        self.machine.fork.as_ref().unwrap()
    }

    pub fn attempt(&self, index: usize) -> &Attempt {
        self.machine.results().nth(index).unwrap()
    }

    /// The first attempt's last turn.
    pub fn turn(&self) -> &Turn {
        self.attempt(0).turns.last().unwrap()
    }

    pub fn states(&self) -> Vec<&'static str> {
        self.machine.results().map(|attempt| attempt.turns.last().unwrap().state_label()).collect()
    }

    /// Every card, the discarded forks' last.
    pub fn holds(&self) -> Vec<(AttemptId, &Hold)> {
        let attempts = self.machine.results().chain(self.machine.discarded());
        attempts.flat_map(|attempt| attempt.holds().map(|hold| (attempt.id, hold))).collect()
    }

    pub fn cards(&self) -> Vec<&str> {
        self.holds().into_iter().map(|(_, hold)| hold.state_label()).collect()
    }

    pub fn click(&mut self, click: Click) -> &mut Self {
        let (before, runs) = (queued(&self.machine), self.machine.fork.as_ref().map_or(0, Fork::runs));
        let commands = self.machine.update(Event::Click(click.clone()), self.now);
        let newly_queued: Vec<_> = queued(&self.machine).into_iter().filter(|id| !before.contains(id)).collect();
        self.ledger.click(&click, &newly_queued, runs);
        self.perform(commands)
    }

    pub fn answer(&mut self, card: usize, answer: Answer, confirmed: bool) -> &mut Self {
        let (attempt, hold) = self.holds()[card];
        self.click(Click::Answer { attempt, hold: hold.id.clone(), answer, confirmed })
    }

    pub fn hear(&mut self, attempt: AttemptId, response: Response) -> &mut Self {
        self.ledger.response(attempt, &response);
        if let Response::Forked(Ok(sandbox)) = &response {
            self.sandboxes.push((attempt, sandbox.session_id.clone()));
        }
        let commands = self.machine.update(Event::Response(attempt, response), self.now);
        self.perform(commands)
    }

    fn perform(&mut self, commands: Vec<Command>) -> &mut Self {
        for command in commands {
            self.ledger.command(&command);
            self.log.push(command.clone());
            match command {
                Command::OpenStream { attempt, session } => {
                    assert!(self.streams.iter().all(|stream| stream.attempt != attempt), "two streams for one attempt");
                    self.streams.push(Stream {
                        attempt,
                        session,
                        attached: false,
                        announced: false,
                        frames: [].into(),
                    });
                    assert!(self.streams.len() <= MOST_STREAMS, "too many streams");
                }
                Command::CloseStream { attempt } => self.streams.retain(|stream| stream.attempt != attempt),
                Command::PostTurn { ref session, .. } => {
                    let is_open = |stream: &Stream| stream.session == *session && stream.announced;
                    assert!(self.streams.iter().any(is_open), "a turn left with no open stream");
                    self.requests.push(command);
                }
                _ => self.requests.push(command),
            }
        }
        self
    }

    /// Decides a request. Its response is then on its way.
    pub fn serve(&mut self, index: usize, fate: Fate) -> &mut Self {
        let command = self.requests.remove(index);
        let served = if matches!(fate, Fate::Fails(_)) { None } else { self.server.handle(&command) };
        self.responses.extend(match fate {
            Fate::Served => served,
            Fate::Fails(error) | Fate::ServedBut(error) => failure(command, error),
        });
        self.broadcast()
    }

    pub fn deliver(&mut self, index: usize) -> &mut Self {
        let (attempt, response) = self.responses.remove(index);
        self.hear(attempt, response)
    }

    /// Lets the agent of one session take a step.
    pub fn step(&mut self, session: usize) -> &mut Self {
        self.server.step(session);
        self.broadcast()
    }

    fn broadcast(&mut self) -> &mut Self {
        for (session, frame) in self.server.outbox.drain(..) {
            let listeners = self.streams.iter_mut().filter(|stream| stream.attached && stream.session == session);
            listeners.for_each(|stream| stream.frames.push_back(frame.clone()));
        }
        self
    }

    /// Moves a stream on by one event, and says whether there was one.
    pub fn flow(&mut self, index: usize) -> bool {
        let stream = &mut self.streams[index];
        let attempt = stream.attempt;
        if !std::mem::replace(&mut stream.attached, true) {
            return true;
        }
        let was_announced = std::mem::replace(&mut stream.announced, true);
        let event =
            if was_announced { stream.frames.pop_front().map(Response::Frame) } else { Some(Response::StreamOpened) };
        event.map(|event| self.hear(attempt, event)).is_some()
    }

    pub fn open_streams(&mut self) -> &mut Self {
        while let Some(index) = self.streams.iter().position(|stream| !stream.announced) {
            self.flow(index);
        }
        self
    }

    pub fn cut(&mut self, index: usize) -> &mut Self {
        let stream = self.streams.remove(index);
        self.hear(stream.attempt, Response::StreamLost(ApiError::CutShort))
    }

    /// Every request and stream under way fails, as they do offline.
    pub fn lose_everything(&mut self) -> &mut Self {
        while !self.requests.is_empty() || !self.responses.is_empty() || !self.streams.is_empty() {
            match (self.responses.is_empty(), self.requests.is_empty()) {
                (false, _) => self.deliver(0),
                (_, false) => self.serve(0, Fate::Fails(ApiError::Network)),
                _ => self.cut(0),
            };
        }
        self
    }

    /// Moves one thing that is under way, and says whether there was one.
    pub fn progress(&mut self) -> bool {
        if !self.responses.is_empty() {
            self.deliver(0);
        } else if !self.requests.is_empty() {
            self.serve(0, Fate::Served);
        } else {
            return (0..self.streams.len()).any(|index| self.flow(index));
        }
        true
    }

    /// Everything under way arrives, while the agents stand still.
    pub fn settle(&mut self) -> &mut Self {
        assert!((0..10_000).any(|_| !self.progress()), "the machine never comes to rest");
        self
    }

    /// The agents go as far as they can, on a healthy network.
    pub fn run(&mut self) -> &mut Self {
        while let Some(session) = self.settle().server.runnable().first().copied() {
            self.step(session);
        }
        self
    }

    /// The agent of the first session goes as far as it can, while nothing reaches the machine.
    pub fn run_unseen(&mut self) -> &mut Self {
        self.run_only(0)
    }

    pub fn run_only(&mut self, session: usize) -> &mut Self {
        while self.server.runnable().contains(&session) {
            self.step(session);
        }
        self
    }

    /// Like the driver, it ticks only when the machine asks for it.
    pub fn jump(&mut self, by: Millis) -> &mut Self {
        let wanted = self.machine.needs_ticks(self.now);
        self.now += by;
        let commands = if wanted { self.machine.update(Event::Tick, self.now) } else { Vec::new() };
        self.perform(commands)
    }

    /// Time passes on a healthy network, while the agents stand still.
    pub fn wait(&mut self, length: Millis) -> &mut Self {
        for _ in 0..length / SECOND {
            self.settle().jump(SECOND);
        }
        self.settle()
    }

    /// Whatever is under way is lost.
    pub fn reload(&mut self) -> &mut Self {
        (self.requests, self.responses, self.streams) = Default::default();
        self.ledger.reload();
        let text = stored::encode(&self.machine).unwrap();
        self.machine = stored::decode::<Machine>(&text).unwrap().restored(self.now);
        let commands = self.machine.update(Event::Tick, self.now);
        assert!(!commands.iter().any(|command| matches!(command, Command::Fork { .. })), "a reload made a fork");
        self.perform(commands)
    }
}

fn failure(command: Command, error: ApiError) -> Option<(AttemptId, Response)> {
    Some(match command {
        Command::Fork { attempt, .. } => (attempt, Response::Forked(Err(error))),
        Command::ReadDraft { attempt, .. } => (attempt, Response::Draft(Err(error))),
        Command::PostTurn { attempt, turn, .. } => (attempt, Response::Posted { turn, result: Err(error) }),
        Command::ReadApproval { attempt, request, .. } => (attempt, Response::Approval(request, Err(error))),
        Command::Respond { attempt, request, .. } | Command::AnswerConsult { attempt, operation: request, .. } => {
            (attempt, Response::Answered(request, Err(error)))
        }
        Command::ReadRecord { attempt, .. } => {
            (attempt, Response::Record(Record { messages: Err(error.clone()), pending: Err(error) }))
        }
        Command::OpenStream { .. } | Command::CloseStream { .. } | Command::CloseSandbox { .. } => return None,
    })
}
