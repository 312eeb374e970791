//! The driver of the fork machine: it performs the machine's commands, feeds it the answers, and tells views and
//! storage what has changed. It decides nothing, and outlives every page.

mod news;
mod ownership;
mod requests;
mod shelf;
mod views;

use std::collections::HashMap;

use api::{client::Writer, frames::FrameKind, ids::Id, sandbox};
use futures::{FutureExt, channel::oneshot};
use leptos::{prelude::*, task::spawn_local};
use model::{
    fork::{
        Anchor, AttemptId, Click, Command, Event, Machine, Problem, Response, STORAGE_KEY, Unattended, UnattendedResult,
    },
    format::counted,
    transcript::exchange::Exchange,
};
use platform::{
    clock::monotonic,
    lasting::{Lasting, LastingSignal},
    locks::unique_name,
    page::on_window,
    task::{Task, Throttle},
};

use self::{news::News, ownership::Ownership, views::Readers};
use crate::{
    session::{Service, Session, use_session},
    storage::{Area, Storage, use_storage},
};

const TICK_MS: u32 = 250;
/// Tool frames can come by the thousand, so they are drawn together.
const DRAW_DELAY_MS: u32 = 100;
/// What a reload could read again from the server is stored after this long, or when the page goes.
const SAVE_DELAY_MS: u32 = 1_000;

#[derive(Clone, Copy)]
pub struct Forks {
    pub panel_open: LastingSignal<bool>,
    pub panel_wide: LastingSignal<bool>,
    /// A fork was asked for while the most that can be open were open.
    pub was_refused: LastingSignal<bool>,
    /// This tab is a duplicate, and the forks in its storage belong to the tab that it was made from.
    pub are_in_another_tab: LastingSignal<bool>,
    machine: StoredValue<Machine>,
    readers: Readers,
    news: News,
    ownership: StoredValue<Ownership, LocalStorage>,
    writer: StoredValue<Writer, LocalStorage>,
    streams: StoredValue<HashMap<AttemptId, Task>>,
    tickets: StoredValue<Tickets>,
    /// `None` where nothing may be stored: after Disconnect, or over what a later release wrote.
    storage: StoredValue<Option<Storage>>,
    tick: Throttle,
    draw: Throttle,
    save: Throttle,
}

/// Who waits for the result of each unattended attempt.
#[derive(Default)]
struct Tickets {
    last: u64,
    waiting: HashMap<u64, oneshot::Sender<UnattendedResult>>,
}

pub fn use_forks() -> Forks {
    Forks::of(use_session())
}

pub(crate) fn are_stored() -> bool {
    Area::Tab.get(STORAGE_KEY).is_some()
}

impl Service for Forks {
    fn loss_on_disconnect(&self) -> Option<String> {
        let open = self.read(|machine| machine.forks().len()).max(self.forks_awaiting_the_lock());
        let forks = counted(open, "open fork");
        (open > 0).then(|| format!("This discards {forks}. The results go, and the held writes are rejected."))
    }

    fn recover(&self) {
        self.dispatch(Event::Click(Click::CheckAll));
    }

    fn draft_changed(&self, agent: &Id) {
        self.click(Click::DraftChanged(agent.clone()));
    }

    /// Storage is cleared at once, and the writes go on being rejected from memory.
    fn end(&self) {
        self.stop_storing();
        self.are_in_another_tab.set(false);
        self.click(Click::DiscardAll);
    }

    fn is_idle(&self) -> bool {
        self.read(Machine::is_empty) && !self.is_awaiting_the_lock()
    }
}

impl Forks {
    pub fn of(session: Session) -> Self {
        session.service(|| Self::start(session))
    }

    fn start(session: Session) -> Self {
        let forks = Self {
            panel_open: Lasting::new(true),
            panel_wide: Lasting::default(),
            was_refused: Lasting::default(),
            are_in_another_tab: Lasting::default(),
            machine: StoredValue::new(Machine::new(session.workspace(), unique_name())),
            readers: Readers::default(),
            news: News::new(),
            ownership: StoredValue::new_local(Ownership::default()),
            writer: StoredValue::new_local(session.writer()),
            streams: StoredValue::default(),
            tickets: StoredValue::default(),
            storage: StoredValue::new(Some(use_storage())),
            tick: Throttle::default(),
            draw: Throttle::default(),
            save: Throttle::default(),
        };
        if !session.has_forks.get_untracked() {
            session.has_forks.set(true);
        }
        on_window("pagehide", move |_| forks.store());
        on_window("beforeunload", move |event| {
            if forks.machine.read_value().needs_the_tab() {
                event.prevent_default();
            }
        });
        forks.take_up_stored_forks();
        forks
    }

    pub fn click(self, click: Click) {
        if let Some(click) = self.once_ownership_is_known(click) {
            self.dispatch(Event::Click(click));
        }
    }

    /// Opens a fork at a row, or selects the one that is open there. Where there is no room, a notice says so.
    pub fn open(self, anchor: Anchor, original: Exchange, text: Option<String>) -> bool {
        let has_room = self.machine.read_value().has_room_for(&anchor);
        self.was_refused.set(!has_room);
        if has_room {
            self.click(Click::Open { anchor, original, text });
            self.panel_open.set(true);
        }
        has_room
    }

    /// Plays one attempt that belongs to no fork. To drop the future does not stop it: [`Self::stop_unattended`] does.
    pub async fn play(self, attempt: Unattended) -> UnattendedResult {
        let (sender, result) = oneshot::channel();
        let ticket = self.tickets.try_update_value(|tickets| {
            tickets.last += 1;
            tickets.waiting.insert(tickets.last, sender);
            tickets.last
        });
        if let Some(ticket) = ticket {
            self.click(Click::Play { ticket, attempt });
        }
        result.await.unwrap_or_else(|_| UnattendedResult { problem: Some(Problem::Stopped), ..Default::default() })
    }

    pub fn stop_unattended(self) {
        self.click(Click::StopUnattended);
    }

    fn dispatch(self, event: Event) {
        let is_tool_frame = matches!(
            &event,
            Event::Response(_, Response::Frame(stamped))
                if matches!(stamped.kind, FrameKind::ToolCall { .. } | FrameKind::ToolResult { .. })
        );
        let is_a_decision = matches!(
            &event,
            Event::Click(click) if !matches!(click, Click::Edit(..) | Click::EditFollowUp(..) | Click::EditAdvice(..))
        );
        let Some(commands) = self.machine.try_update_value(|machine| machine.update(event, monotonic())) else {
            return;
        };
        if is_a_decision || commands.iter().any(Command::is_write) {
            self.store();
        } else if self.machine.read_value().has_unsaved_changes() {
            self.save.after(SAVE_DELAY_MS, move || self.store());
        }
        if is_tool_frame {
            self.draw.after(DRAW_DELAY_MS, move || self.tell_readers());
        } else {
            self.tell_readers();
        }
        if self.machine.read_value().needs_ticks() {
            self.tick.after(TICK_MS, move || self.dispatch(Event::Tick));
        }
        commands.into_iter().for_each(|command| self.perform(command));
    }

    fn perform(self, command: Command) {
        let writer = self.writer.get_value();
        match command {
            Command::OpenStream { attempt, session } => {
                let listening = Task::spawn(self.listen(writer, attempt, session).boxed_local());
                self.streams.write_value().insert(attempt, listening);
            }
            Command::CloseStream { attempt } => drop(self.streams.write_value().remove(&attempt)),
            Command::Deliver { ticket, result } => {
                if let Some(sender) = self.tickets.write_value().waiting.remove(&ticket) {
                    // Whoever asked for it may no longer care.
                    let _ = sender.send(*result);
                }
            }
            request => spawn_local(async move {
                if let Some(event) = requests::perform(&writer, request).await {
                    self.dispatch(event);
                }
            }),
        }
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
        self.streams.try_update_value(|streams| streams.remove(&attempt));
        tell(Response::StreamLost(error));
    }
}
