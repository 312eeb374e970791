//! The machine, the server and the network between them, where a test decides what arrives and when.

use std::collections::{HashMap, HashSet, VecDeque};

use api::{
    error::ApiError,
    frames::{Frame, FrameKind},
    ids::{Id, MessageId},
    wire::Millis,
};
use model::{
    calendar::SECOND,
    fork::{
        Anchor, Answer, Attempt, AttemptId, Click, Command, Event, Fork, ForkId, Gate, History, Leftover, MOST_STREAMS,
        Machine, Record, Response, Side, Turn, UnattendedResult,
    },
    transcript::exchange::Exchange,
};

use super::{
    ledger::{Ledger, queued},
    server::{Act, Server},
};
use crate::rig::store::MemoryStore;

/// The first fork of a world, and its first attempt.
pub const FORK: ForkId = ForkId(1);
pub const FIRST: AttemptId = AttemptId(2);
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
    pub store: MemoryStore,
    /// The page's monotonic clock, which starts again with each reload.
    pub now: Millis,
    pub log: Vec<Command>,
    pub requests: Vec<Command>,
    pub responses: Vec<Event>,
    pub streams: Vec<Stream>,
    /// Every sandbox that the machine was told of.
    pub sandboxes: Vec<Id>,
    pub session_of: HashMap<AttemptId, Id>,
    pub results: Vec<(u64, UnattendedResult)>,
    /// The gates for which the server took an answer of the machine's.
    taken: HashSet<Id>,
    ledger: Ledger,
}

pub fn anchor(message: i64) -> Anchor {
    Anchor { agent: "support".into(), topic: "t1".into(), message: MessageId(message), linked_run: None }
}

pub fn fork_at(message: i64) -> Click {
    let original = Exchange { reply: Some("The old reply".into()), ..Exchange::default() };
    Click::Open { anchor: anchor(message), original, text: None }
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
        let mut server = Server::new(script);
        server.now = 1_780_000_000_000;
        Self {
            machine: Machine::new("acme".into(), "this tab".into()),
            server,
            store: MemoryStore::default(),
            now: 500,
            log: Vec::new(),
            requests: Vec::new(),
            responses: Vec::new(),
            streams: Vec::new(),
            sandboxes: Vec::new(),
            session_of: HashMap::new(),
            results: Vec::new(),
            taken: HashSet::new(),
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
        world.send().settle();
        world
    }

    /// The turn has gone as far as it can without the operator.
    pub fn ran(script: &[Act]) -> Self {
        let mut world = Self::posted(script);
        world.run();
        world
    }

    pub fn without_run_records(mut self) -> Self {
        self.server.hides_runs = true;
        self
    }

    /// The fork that was opened last.
    pub fn fork(&self) -> &Fork {
        self.machine.forks().last().unwrap()
    }

    /// The attempts of all open forks.
    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.machine.forks().iter().flat_map(|fork| self.machine.attempts_of(fork.id))
    }

    pub fn attempt(&self, index: usize) -> &Attempt {
        self.attempts().nth(index).unwrap()
    }

    /// The first attempt's last turn.
    pub fn turn(&self) -> &Turn {
        self.attempt(0).turns.last().unwrap()
    }

    pub fn states(&self) -> Vec<&'static str> {
        self.attempts().map(|attempt| attempt.turns.last().unwrap().state_label()).collect()
    }

    /// Every gate, with those of attempts that are in no open fork last.
    pub fn gates(&self) -> Vec<(AttemptId, &Gate)> {
        let others = self.machine.attempts().filter(|attempt| self.attempts().all(|open| open.id != attempt.id));
        self.attempts().chain(others).flat_map(|attempt| attempt.gates().map(|gate| (attempt.id, gate))).collect()
    }

    pub fn cards(&self) -> Vec<&str> {
        self.gates().into_iter().map(|(_, gate)| gate.state_label()).collect()
    }

    pub fn was_answer_taken(&self, gate: &Id) -> bool {
        self.taken.contains(gate)
    }

    pub fn leftovers(&self) -> Vec<Leftover> {
        self.machine.discarded().flat_map(Attempt::leftovers).collect()
    }

    pub fn click(&mut self, click: Click) -> &mut Self {
        let before = queued(&self.machine);
        let commands = self.machine.update(Event::Click(click.clone()), self.now);
        let mut newly_queued: Vec<_> = queued(&self.machine).into_iter().filter(|id| !before.contains(id)).collect();
        // A turn whose stream is open already can leave within the click.
        newly_queued.extend(commands.iter().filter_map(|command| match command {
            Command::PostTurn { attempt, .. } if !before.contains(attempt) => Some(*attempt),
            _ => None,
        }));
        self.ledger.click(&click, &newly_queued, &self.machine);
        self.perform(commands)
    }

    pub fn send(&mut self) -> &mut Self {
        self.click(Click::Send(self.fork().id))
    }

    pub fn follow_up(&mut self, attempt: AttemptId, text: &str) -> &mut Self {
        self.click(Click::EditFollowUp(attempt, text.into())).click(Click::SendFollowUp(attempt))
    }

    pub fn answer(&mut self, card: usize, answer: Answer, confirmed: bool) -> &mut Self {
        let (attempt, gate) = self.gates()[card];
        self.click(Click::Answer { attempt, gate: gate.id.clone(), answer, confirmed })
    }

    pub fn hear(&mut self, event: Event) -> &mut Self {
        if let Event::Response(attempt, response) = &event {
            self.ledger.response(*attempt, response);
            if let Response::Forked(Ok(sandbox)) = response {
                self.sandboxes.push(sandbox.session_id.clone());
                self.session_of.insert(*attempt, sandbox.session_id.clone());
            }
        }
        let commands = self.machine.update(event, self.now);
        self.perform(commands)
    }

    /// A frame that the server's script lacks reaches the first attempt.
    pub fn hear_frame(&mut self, frame: FrameKind) -> &mut Self {
        self.hear(Event::Response(FIRST, Response::Frame(Frame { kind: frame, at: Some(self.server.now) })))
    }

    fn perform(&mut self, commands: Vec<Command>) -> &mut Self {
        if commands.iter().any(Command::is_write) {
            self.machine.save(&self.store);
        }
        for command in commands {
            self.ledger.command(&command);
            self.log.push(command.clone());
            match command {
                Command::OpenStream { attempt, session } => {
                    assert!(self.streams.iter().all(|stream| stream.attempt != attempt), "two streams for one attempt");
                    let frames = VecDeque::new();
                    self.streams.push(Stream { attempt, session, attached: false, announced: false, frames });
                    assert!(self.streams.len() <= MOST_STREAMS, "too many streams");
                }
                Command::CloseStream { attempt } => self.streams.retain(|stream| stream.attempt != attempt),
                Command::Deliver { ticket, result } => self.results.push((ticket, *result)),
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
        let served = (!matches!(fate, Fate::Fails(_))).then(|| self.server.handle(&command));
        if let Some(Event::Response(_, Response::Answered(gate, Ok(())))) = &served {
            self.taken.insert(gate.clone());
        }
        self.responses.push(match fate {
            Fate::Served => served.unwrap(),
            Fate::Fails(error) | Fate::ServedBut(error) => failure(command, error),
        });
        self.broadcast()
    }

    /// Lets everything else arrive until a write is under way, and decides that one.
    pub fn serve_next_write(&mut self, fate: Fate) -> &mut Self {
        loop {
            if let Some(index) = self.requests.iter().position(Command::is_write) {
                return self.serve(index, fate);
            }
            assert!(self.progress(), "no write left");
        }
    }

    pub fn deliver(&mut self, index: usize) -> &mut Self {
        let event = self.responses.remove(index);
        self.hear(event)
    }

    /// Lets the agent of one session take a step.
    pub fn step(&mut self, session: usize) -> &mut Self {
        self.server.step(session);
        self.broadcast()
    }

    pub fn answer_in_console(&mut self, request: &str, approve: bool) -> &mut Self {
        self.server.respond(&request.into(), approve).unwrap();
        self.broadcast()
    }

    pub fn expire(&mut self, session: usize) -> &mut Self {
        self.server.sessions[session].expired = true;
        match self.streams.iter().position(|stream| stream.session == self.server.sessions[session].id) {
            Some(stream) => self.cut(stream),
            None => self,
        }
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
        if let Err(error) = self.server.session(&self.streams[index].session) {
            self.lose_stream(index, error);
            return true;
        }
        let stream = &mut self.streams[index];
        let attempt = stream.attempt;
        if !std::mem::replace(&mut stream.attached, true) {
            return true;
        }
        let was_announced = std::mem::replace(&mut stream.announced, true);
        let event =
            if was_announced { stream.frames.pop_front().map(Response::Frame) } else { Some(Response::StreamOpened) };
        event.map(|event| self.hear(Event::Response(attempt, event))).is_some()
    }

    /// The streams open, and the reads that come just before a turn or an approval arrive.
    pub fn open_streams(&mut self) -> &mut Self {
        while let Some(index) = self.streams.iter().position(|stream| !stream.announced) {
            self.flow(index);
        }
        let comes_first =
            |command: &Command| matches!(command, Command::ReadVersion { .. } | Command::CheckOtherWrites { .. });
        while let Some(index) = self.requests.iter().position(comes_first) {
            let event = self.server.handle(&self.requests.remove(index));
            self.hear(event);
        }
        self
    }

    pub fn cut(&mut self, index: usize) -> &mut Self {
        self.lose_stream(index, ApiError::CutShort)
    }

    fn lose_stream(&mut self, index: usize, error: ApiError) -> &mut Self {
        let stream = self.streams.remove(index);
        self.hear(Event::Response(stream.attempt, Response::StreamLost(error)))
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
        self.now += by;
        self.server.now += by;
        if self.machine.needs_ticks() { self.hear(Event::Tick) } else { self }
    }

    /// Time passes on a healthy network, while the agents stand still.
    pub fn wait(&mut self, length: Millis) -> &mut Self {
        for _ in 0..length / SECOND {
            self.settle().jump(SECOND);
        }
        self.settle()
    }

    /// The page stores its state as it goes, and whatever is under way is lost.
    pub fn reload(&mut self) -> &mut Self {
        self.machine.save(&self.store);
        (self.requests, self.responses, self.streams, self.now) = (vec![], vec![], vec![], 500);
        self.ledger.reload();
        let loaded = Machine::load(&self.store, &"acme".into(), self.now).unwrap();
        self.machine = loaded.unwrap_or_else(|| Machine::new("acme".into(), "this tab".into()));
        // The number of an attempt that is gone can be used again after a reload.
        self.session_of.retain(|attempt, _| self.machine.attempt(*attempt).is_some());
        let commands = self.machine.update(Event::Tick, self.now);
        assert!(!commands.iter().any(|command| matches!(command, Command::Fork { .. })), "a reload made a fork");
        self.perform(commands)
    }
}

fn failure(command: Command, error: ApiError) -> Event {
    let (attempt, response) = match command {
        Command::ReadDraft { fork, .. } => return Event::Draft(fork, Err(error)),
        Command::Fork { attempt, .. } => (attempt, Response::Forked(Err(error))),
        Command::ReadVersion { attempt, side: Side::Draft, .. } => (attempt, Response::DraftUnread(error)),
        Command::ReadVersion { attempt, .. } => (attempt, Response::Version(None)),
        Command::PostTurn { attempt, turn, .. } => (attempt, Response::Posted { turn, result: Err(error) }),
        Command::ReadApproval { attempt, request, .. } => (attempt, Response::Approval(request, Err(error))),
        Command::CheckOtherWrites { attempt, gate, others, .. } => {
            let others = others.into_iter().map(|(other, _)| (other, Err(error.clone()))).collect();
            (attempt, Response::OtherWrites { gate, others })
        }
        Command::Respond { attempt, request, .. } | Command::AnswerConsult { attempt, operation: request, .. } => {
            (attempt, Response::Answered(request, Err(error)))
        }
        Command::ReadRecord { attempt, with_history, .. } => {
            let history = with_history.then(|| History { runs: Err(error.clone()), messages: Err(error.clone()) });
            (attempt, Response::Record(Record { pending: Err(error), history }))
        }
        Command::CloseSandbox { attempt, .. } => (attempt, Response::Closed(Err(error))),
        Command::OpenStream { .. } | Command::CloseStream { .. } | Command::Deliver { .. } => unreachable!(),
    };
    Event::Response(attempt, response)
}
