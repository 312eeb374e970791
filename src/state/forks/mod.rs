//! Performs the fork machine's commands and feeds it the answers. It decides nothing, and outlives every page.

use futures::{FutureExt, future::join};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

use crate::{
    session::{Service, Session, use_session},
    storage::{Area, Storage, use_storage},
};
use api::{approvals, client::Writer, ids::Id, sandbox};
use model::{
    fork::{AttemptId, Click, Command, Event, Machine, Record, Response},
    stored::Stored,
};
use platform::{
    clock::now,
    lasting::{Lasting, LastingSignal},
    page::on_window,
    task::{Latest, Task},
};

const TICK_MS: u32 = 250;

#[derive(Clone, Copy)]
pub struct Forks {
    /// Only [`Self::click`] and the API's answers change it.
    pub machine: LastingSignal<Machine>,
    pub panel_open: LastingSignal<bool>,
    writer: StoredValue<Writer, LocalStorage>,
    streams: StoredValue<Vec<(AttemptId, Task)>>,
    ticker: Latest,
    /// `None` after Disconnect, when nothing more is stored.
    storage: StoredValue<Option<Storage>>,
}

pub fn use_forks() -> Forks {
    let session = use_session();
    session.service(|| Forks::open(session))
}

pub(crate) fn are_stored() -> bool {
    Area::Tab.get(Machine::KEY).is_some()
}

impl Service for Forks {
    fn loss_on_disconnect(&self) -> Option<String> {
        let loss = "This discards the open fork and its results, and rejects its held writes.";
        self.machine.read().has_work().then(|| loss.into())
    }

    fn recover(&self) {
        let ids: Vec<AttemptId> = self
            .machine
            .with_untracked(|machine| machine.results().chain(machine.discarded()).map(|attempt| attempt.id).collect());
        ids.into_iter().for_each(|id| self.click(Click::CheckAgain(id)));
        self.click(Click::CheckDraft);
    }

    /// Storage is cleared at once, and the writes go on being rejected from memory.
    fn end(&self) {
        if let Some(storage) = self.storage.write_value().take() {
            storage.remove::<Machine>(Area::Tab);
        }
        self.click(Click::Discard);
    }

    fn is_idle(&self) -> bool {
        self.machine.read().is_empty()
    }
}

impl Forks {
    /// Takes up the fork that this tab had stored for the session's workspace.
    fn open(session: Session) -> Self {
        let (storage, workspace) = (use_storage(), session.workspace());
        let stored = storage.read::<Machine>(Area::Tab).filter(|machine| machine.workspace == workspace);
        let forks = Self {
            machine: Lasting::new(stored.map_or_else(|| Machine::new(workspace), |machine| machine.restored(now()))),
            panel_open: Lasting::new(true),
            writer: StoredValue::new_local(session.writer()),
            streams: StoredValue::default(),
            ticker: Latest::default(),
            storage: StoredValue::new(Some(storage)),
        };
        if !session.has_forks.get_untracked() {
            session.has_forks.set(true);
        }
        on_window("beforeunload", move |event| {
            if forks.machine.read_untracked().needs_the_tab(now()) {
                event.prevent_default();
            }
        });
        forks.dispatch(Event::Tick);
        forks
    }

    pub fn click(self, click: Click) {
        self.dispatch(Event::Click(click));
    }

    fn dispatch(self, event: Event) {
        let Some(mut machine) = self.machine.try_get_untracked() else { return };
        let commands = machine.update(event, now());
        if machine.needs_ticks(now()) {
            self.ticker.run(TimeoutFuture::new(TICK_MS).map(move |()| self.dispatch(Event::Tick)));
        }
        if machine != *self.machine.read_untracked() {
            // Stored before any request leaves, so that a reload knows what may have been sent.
            self.store(&machine);
            self.machine.set(machine);
        }
        commands.into_iter().for_each(|command| self.perform(command));
    }

    fn store(self, machine: &Machine) {
        match self.storage.get_value() {
            Some(storage) if machine.is_worth_storing() => storage.write(Area::Tab, machine),
            Some(storage) => storage.remove::<Machine>(Area::Tab),
            None => {}
        }
    }

    fn perform(self, command: Command) {
        let writer = self.writer.get_value();
        match command {
            Command::OpenStream { attempt, session } => {
                self.close_stream(attempt);
                let task = Task::spawn(self.listen(writer, attempt, session).boxed_local());
                self.streams.write_value().push((attempt, task));
            }
            Command::CloseStream { attempt } => self.close_stream(attempt),
            request => spawn_local(async move {
                if let Some((attempt, response)) = ask(&writer, request).await {
                    self.dispatch(Event::Response(attempt, response));
                }
            }),
        }
    }

    fn close_stream(self, attempt: AttemptId) {
        self.streams.write_value().retain(|(owner, _)| *owner != attempt);
    }

    async fn listen(self, Writer(client): Writer, attempt: AttemptId, session: Id) {
        let tell = |response: Response| self.dispatch(Event::Response(attempt, response));
        let error = match client.stream(sandbox::stream(&session)).await {
            Ok(mut stream) => {
                tell(Response::StreamOpened);
                loop {
                    match stream.next().await {
                        Ok(frame) => tell(Response::Frame(frame)),
                        Err(error) => break error,
                    }
                }
            }
            Err(error) => error,
        };
        tell(Response::StreamLost(error));
    }
}

async fn ask(writer: &Writer, command: Command) -> Option<(AttemptId, Response)> {
    let Writer(client) = writer;
    Some(match command {
        Command::Fork { attempt, agent, anchor } => {
            (attempt, Response::Forked(writer.send(sandbox::fork(&agent, anchor)).await))
        }
        Command::ReadDraft { attempt, session } => {
            (attempt, Response::Draft(client.get(sandbox::draft(&session)).await))
        }
        Command::PostTurn { attempt, session, turn, request } => {
            (attempt, Response::Posted { turn, result: writer.send_only(sandbox::send_turn(&session, &request)).await })
        }
        Command::ReadApproval { attempt, agent, request } => {
            let approval = client.get(approvals::get(&agent, &request)).await;
            (attempt, Response::Approval(request, approval))
        }
        Command::Respond { attempt, agent, request, approve } => {
            let result = writer.send_only(approvals::respond(&agent, &request, approve)).await;
            (attempt, Response::Answered(request, result))
        }
        Command::AnswerConsult { attempt, session, operation, answer } => {
            let result = writer.send_only(sandbox::answer_consult(&session, &operation, answer.as_deref())).await;
            (attempt, Response::Answered(operation, result))
        }
        Command::ReadRecord { attempt, agent, session } => {
            let (messages, pending) =
                join(client.all(sandbox::recorded(&session)), client.all(approvals::pending(&agent))).await;
            (attempt, Response::Record(Record { messages, pending }))
        }
        Command::CloseSandbox { session } => {
            // Nothing runs in it any more, so one that stays open does no harm.
            let _ = writer.send_only(sandbox::close(&session)).await;
            return None;
        }
        Command::OpenStream { .. } | Command::CloseStream { .. } => return None,
    })
}
