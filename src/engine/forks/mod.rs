//! The driver of the fork machine. It performs the machine's commands, feeds it the answers, and stores what has
//! changed. It decides nothing about an attempt.

mod abandoned;
mod delay;
mod ending;
mod notes;
mod ownership;
mod requests;
mod streams;

use std::{
    cell::{Cell, Ref, RefCell},
    collections::HashMap,
    ops::Deref,
    rc::Rc,
};

use api::frames::FrameKind;
use futures::{channel::oneshot, future::RemoteHandle};
use model::fork::{AttemptId, Changes, Click, Command, Event, Machine, Response, Unattended, UnattendedResult};

pub use self::{abandoned::keep_stored_forks, ending::LeftBehind, notes::has_open_sandboxes};
use self::{delay::Delay, notes::Notes, ownership::Ownership};
use crate::{Engine, watched::Watched};

const TICK_MS: u32 = 250;
/// Tool frames can come by the thousand, so readers hear of them together.
const TELL_DELAY_MS: u32 = 100;
/// What a reload could read again from the server is stored after this long, or when the page goes.
const SAVE_DELAY_MS: u32 = 1_000;
/// How often a tab that has streams looks whether another is waiting for one.
const SHARE_PERIOD_MS: u32 = 5_000;

/// One tab's forks, and the attempts of its runs of cases. Its clones are the same forks.
#[derive(Clone)]
pub struct ForkDriver(Rc<SharedForks>);

pub struct SharedForks {
    /// It changes whenever [`ForkDriver::take_changes`] has something new.
    pub changed: Watched<()>,
    /// The forks in this tab's storage belong to the tab that it was duplicated from.
    pub are_in_another_tab: Watched<bool>,
    engine: Engine,
    machine: RefCell<Machine>,
    untold: RefCell<Changes>,
    ownership: RefCell<Ownership>,
    /// False after Disconnect, and over what a later release wrote.
    may_store: Cell<bool>,
    has_ended: Cell<bool>,
    notes: Notes,
    /// Whether the search for the sandboxes of closed tabs is going.
    is_looking: Cell<bool>,
    streams: RefCell<HashMap<AttemptId, RemoteHandle<()>>>,
    last_ticket: Cell<u64>,
    /// Who waits for the result of each unattended attempt.
    tickets: RefCell<HashMap<u64, oneshot::Sender<UnattendedResult>>>,
    /// The wait after which a page that was about to go is taken to have stayed.
    leaving: RefCell<Option<RemoteHandle<()>>>,
    tick: Delay,
    tell: Delay,
    save: Delay,
    look_for_waiting_tabs: Delay,
}

impl Deref for ForkDriver {
    type Target = SharedForks;

    fn deref(&self) -> &SharedForks {
        &self.0
    }
}

impl ForkDriver {
    /// Takes up the forks that the tab has stored, and cleans up after tabs that were closed.
    pub fn start(engine: Engine) -> Self {
        let driver = Self(Rc::new(SharedForks {
            changed: Watched::default(),
            are_in_another_tab: Watched::default(),
            machine: RefCell::new(Machine::new(engine.workspace().clone(), engine.locks.unique_name())),
            untold: RefCell::default(),
            ownership: RefCell::new(Ownership::None),
            may_store: Cell::new(true),
            has_ended: Cell::new(false),
            notes: Notes::new(engine.clone()),
            is_looking: Cell::new(false),
            streams: RefCell::default(),
            last_ticket: Cell::new(0),
            tickets: RefCell::default(),
            leaving: RefCell::default(),
            tick: Delay::default(),
            tell: Delay::default(),
            save: Delay::default(),
            look_for_waiting_tabs: Delay::default(),
            engine,
        }));
        driver.take_up_after_loading();
        driver
    }

    /// The guard must be dropped before the next click.
    pub fn machine(&self) -> Ref<'_, Machine> {
        self.machine.borrow()
    }

    /// What has changed since the last call.
    pub fn take_changes(&self) -> Changes {
        self.untold.take()
    }

    pub fn click(&self, click: Click) {
        if !matches!(click, Click::Play { .. } | Click::CheckAll | Click::DraftChanged(_)) {
            self.note_that_the_page_stays();
        }
        if let Some(click) = self.once_ownership_is_known(click) {
            self.dispatch(Event::Click(click));
        }
    }

    /// Plays one attempt that belongs to no fork. To drop the future does not stop it: [`Click::StopUnattended`] does.
    pub async fn play(&self, attempt: Unattended) -> UnattendedResult {
        if self.has_ended.get() {
            return UnattendedResult::stopped();
        }
        let ticket = self.last_ticket.get() + 1;
        self.last_ticket.set(ticket);
        let (sender, result) = oneshot::channel();
        self.tickets.borrow_mut().insert(ticket, sender);
        self.click(Click::Play { ticket, attempt });
        result.await.unwrap_or_else(|_| UnattendedResult::stopped())
    }

    /// Stores what has changed, at once.
    pub fn store(&self) {
        if !self.may_store.get() || !self.owns_the_storage() || !self.machine().has_unsaved_changes() {
            return;
        }
        let is_whole = self.machine.borrow_mut().save(&*self.engine.tab);
        if !is_whole {
            self.engine.tab.note_failure();
        }
    }

    /// State is stored before a write leaves, so that the next page knows what may have been sent.
    fn dispatch(&self, event: Event) {
        if self.has_left() {
            return;
        }
        let can_wait_to_be_told = is_tool_frame(&event);
        let must_be_stored = is_a_decision(&event);
        let commands = self.machine.borrow_mut().update(event, self.engine.clock.monotonic());
        let changes = self.machine.borrow_mut().take_changes();
        self.notes.keep(&self.machine(), &changes.attempts);
        self.untold.borrow_mut().add(changes);
        if must_be_stored || commands.iter().any(Command::is_write) {
            self.store();
        } else if self.machine().has_unsaved_changes() {
            self.later(&self.save, SAVE_DELAY_MS, Self::store);
        }
        if can_wait_to_be_told {
            self.later(&self.tell, TELL_DELAY_MS, Self::tell_readers);
        } else {
            self.tell_readers();
        }
        if self.machine().needs_ticks() {
            self.later(&self.tick, TICK_MS, |driver| driver.dispatch(Event::Tick));
        }
        commands.into_iter().for_each(|command| self.perform(command));
        if !self.streams.borrow().is_empty() {
            self.later(&self.look_for_waiting_tabs, SHARE_PERIOD_MS, Self::make_way_for_waiting_tabs);
        }
    }

    fn later(&self, delay: &Delay, ms: u32, work: fn(&Self)) {
        let driver = self.clone();
        delay.after(&self.engine, ms, move || work(&driver));
    }

    fn tell_readers(&self) {
        if !self.untold.borrow().is_empty() {
            self.changed.update(|()| ());
        }
    }

    fn perform(&self, command: Command) {
        match command {
            Command::OpenStream { attempt, session } => {
                let listening = self.engine.spawn_held(self.clone().listen(attempt, session));
                self.streams.borrow_mut().insert(attempt, listening);
            }
            Command::CloseStream { attempt } => drop(self.streams.borrow_mut().remove(&attempt)),
            Command::Deliver { ticket, result } => {
                if let Some(sender) = self.tickets.borrow_mut().remove(&ticket) {
                    // Whoever asked for it may no longer care.
                    let _ = sender.send(*result);
                }
            }
            request => {
                let driver = self.clone();
                self.engine.spawn(async move {
                    if let Some(event) = requests::perform(&driver.engine, request).await {
                        driver.dispatch(event);
                    }
                });
            }
        }
    }
}

fn is_tool_frame(event: &Event) -> bool {
    let Event::Response(_, Response::Frame(frame)) = event else { return false };
    matches!(frame.kind, FrameKind::ToolCall { .. } | FrameKind::ToolResult { .. })
}

/// Typing is no decision. It is stored a moment later.
fn is_a_decision(event: &Event) -> bool {
    let Event::Click(click) = event else { return false };
    !matches!(click, Click::Edit(..) | Click::EditFollowUp(..) | Click::EditAdvice(..))
}
