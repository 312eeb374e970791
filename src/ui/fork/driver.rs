//! Performs the fork machine's commands and feeds it the answers. It decides nothing, and outlives every page.

use futures::{FutureExt, future::join};
use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};

use crate::{
    api::{approvals, client::Client, ids::Id, sandbox},
    model::fork::{AttemptId, Click, Command, Event, Machine, Record, Response},
    ui::{
        browser::{
            clock::now,
            page::{after_render, focus, on_window},
            storage::Store,
        },
        lasting::{Lasting, LastingSignal},
        reactive::{Latest, Task},
    },
};

const TICK_MS: u32 = 250;

#[derive(Clone, Copy)]
pub struct Forks {
    /// Only [`Self::click`] and the API's answers change it.
    pub machine: LastingSignal<Machine>,
    pub panel_open: LastingSignal<bool>,
    client: StoredValue<Client, LocalStorage>,
    streams: StoredValue<Vec<(AttemptId, Task)>>,
    ticker: Latest,
    /// `None` after Disconnect, when nothing more is stored.
    storage_failed: StoredValue<Option<RwSignal<bool>>>,
}

impl Forks {
    /// Takes up the fork that this tab had stored for the client's workspace.
    pub fn open(client: Client, storage_failed: RwSignal<bool>) -> Self {
        let stored = Store::Tab.read::<Machine>().filter(|machine| machine.workspace == client.workspace);
        let forks = Self {
            machine: Lasting::new(
                stored.map_or_else(|| Machine::new(client.workspace.clone()), |machine| machine.restored(now())),
            ),
            panel_open: Lasting::new(true),
            client: StoredValue::new_local(client),
            streams: StoredValue::default(),
            ticker: Latest::default(),
            storage_failed: StoredValue::new(Some(storage_failed)),
        };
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

    pub fn show_panel(self) {
        self.panel_open.set(true);
        after_render(|| focus(".fork-panel"));
    }

    /// Reads the state of every attempt again, as after a time offline.
    pub fn check_all(self) {
        let ids: Vec<AttemptId> = self
            .machine
            .with_untracked(|machine| machine.results().chain(machine.discarded()).map(|attempt| attempt.id).collect());
        ids.into_iter().for_each(|id| self.click(Click::CheckAgain(id)));
        self.click(Click::CheckDraft);
    }

    /// For Disconnect: storage is cleared at once, and the writes go on being rejected from memory.
    pub fn retire(self) {
        self.storage_failed.set_value(None);
        Store::Tab.remove::<Machine>();
        self.click(Click::Discard);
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
        match self.storage_failed.get_value() {
            Some(_) if !machine.is_worth_storing() => Store::Tab.remove::<Machine>(),
            Some(failed) => failed.set(!Store::Tab.write(machine)),
            None => {}
        }
    }

    fn perform(self, command: Command) {
        let client = self.client.get_value();
        match command {
            Command::OpenStream { attempt, session } => {
                self.close_stream(attempt);
                let task = Task::spawn(self.listen(client, attempt, session).boxed_local());
                self.streams.write_value().push((attempt, task));
            }
            Command::CloseStream { attempt } => self.close_stream(attempt),
            request => spawn_local(async move {
                if let Some((attempt, response)) = ask(&client, request).await {
                    self.dispatch(Event::Response(attempt, response));
                }
            }),
        }
    }

    fn close_stream(self, attempt: AttemptId) {
        self.streams.write_value().retain(|(owner, _)| *owner != attempt);
    }

    async fn listen(self, client: Client, attempt: AttemptId, session: Id) {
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

async fn ask(client: &Client, command: Command) -> Option<(AttemptId, Response)> {
    Some(match command {
        Command::Fork { attempt, agent, anchor } => {
            (attempt, Response::Forked(client.post(sandbox::fork(&agent, anchor)).await))
        }
        Command::ReadDraft { attempt, session } => {
            (attempt, Response::Draft(client.get(sandbox::draft(&session)).await))
        }
        Command::PostTurn { attempt, session, turn, request } => {
            (attempt, Response::Posted { turn, result: client.post_only(sandbox::send_turn(&session, &request)).await })
        }
        Command::ReadApproval { attempt, agent, request } => {
            let approval = client.get(approvals::get(&agent, &request)).await;
            (attempt, Response::Approval(request, approval))
        }
        Command::Respond { attempt, agent, request, approve } => {
            let result = client.post_only(approvals::respond(&agent, &request, approve)).await;
            (attempt, Response::Answered(request, result))
        }
        Command::AnswerConsult { attempt, session, operation, answer } => {
            let result = client.post_only(sandbox::answer_consult(&session, &operation, answer.as_deref())).await;
            (attempt, Response::Answered(operation, result))
        }
        Command::ReadRecord { attempt, agent, session } => {
            let (messages, pending) =
                join(client.all(sandbox::recorded(&session)), client.all(approvals::pending(&agent))).await;
            (attempt, Response::Record(Record { messages, pending }))
        }
        Command::CloseSandbox { session } => {
            // Nothing runs in it any more, so one that stays open does no harm.
            let _ = client.post_only(sandbox::close(&session)).await;
            return None;
        }
        Command::OpenStream { .. } | Command::CloseStream { .. } => return None,
    })
}
