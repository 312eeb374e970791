//! One list of turns as the operator works through it: what is shown, which turn is the current one, and marking.

use std::{collections::HashMap, ops::Range, sync::Arc};

use api::{ids::Id, sandbox};
use leptos::prelude::*;
use model::{
    review::{
        item::ReviewItem,
        marks::{Rating, ReviewMark},
        repeats::SeenWrites,
        shown::ShownPart,
        view::{QueueKind, ReviewList},
    },
    route::AgentPage,
};
use platform::{
    clock::now,
    focus::{bring_into_view, focus, hold_still, is_in_view},
    lasting::{Lasting, LastingSignal},
    page::after_render,
};
use state::{
    agent::{CurrentAgent, use_agent},
    errand::ForkErrand,
    navigation::{Navigation, use_navigation},
    queries::agent_key,
    session::{Session, use_session},
};

use crate::{
    page::{ReviewPage, use_page},
    source::{QueueEntry, RunSource},
};

/// What the cache is told that an item weighs, while it keeps the shown ones for Back.
const BYTES_PER_ITEM: usize = 20_000;

#[derive(Clone, Copy)]
pub struct Queue {
    page: ReviewPage,
    agent: CurrentAgent,
    session: Session,
    navigation: Navigation,
    pub list: ReviewList,
    pub source: RunSource,
    /// The turns that are still to be reviewed, or else the reviewed ones.
    pub entries: Memo<Vec<QueueEntry>>,
    part: RwSignal<ShownPart>,
    /// The items in the page that have been read.
    items: StoredValue<HashMap<Id, Arc<ReviewItem>>>,
    pub current: LastingSignal<Option<Id>>,
    /// Whether the current turn is about to be brought into view.
    is_scrolling: StoredValue<bool>,
    /// A turn that was just marked bad. It stays in its queue while it takes a note.
    pub noting: LastingSignal<Option<Id>>,
    pub seen_writes: LastingSignal<SeenWrites>,
    pub last_marked: RwSignal<Option<Arc<ReviewItem>>>,
    /// Why the last mark or note was not stored.
    pub problem: RwSignal<Option<String>>,
}

/// What Back brings back.
#[derive(Default)]
struct Left {
    part: ShownPart,
    items: HashMap<Id, Arc<ReviewItem>>,
    current: Option<Id>,
    noting: Option<Id>,
}

pub fn use_queue() -> Queue {
    expect_context()
}

pub fn selector_of(run: &Id) -> String {
    format!("[data-item='{}']", run.encoded())
}

impl Queue {
    /// `entry` is the number of the history's entry.
    pub fn new(list: ReviewList, entry: u64) -> Self {
        let page = use_page();
        let agent = use_agent();
        let session = use_session();
        let cache = session.cache();
        let name = format!("{}/review/left at {entry}", agent_key(&agent.id()));
        let left: Left = cache.take_back(name.clone()).unwrap_or_default();
        let source = RunSource::of(list, untrack(|| page.tool()), entry);
        let noting: LastingSignal<Option<Id>> = Lasting::new(left.noting);
        let entries = Memo::new(move |_| {
            let mut entries = source.entries();
            let noting = noting.get();
            if list != ReviewList::Reviewed {
                page.marks.all.with(|marks| {
                    entries.retain(|entry| !marks.contains_key(&entry.id) || Some(&entry.id) == noting.as_ref())
                });
            }
            entries
        });
        let queue = Self {
            page,
            agent,
            session,
            navigation: use_navigation(),
            list,
            source,
            entries,
            part: RwSignal::new(left.part),
            items: StoredValue::new(left.items),
            current: Lasting::new(left.current),
            is_scrolling: StoredValue::new(false),
            noting,
            seen_writes: Lasting::default(),
            last_marked: RwSignal::default(),
            problem: RwSignal::default(),
        };
        let cache = StoredValue::new_local(cache);
        on_cleanup(move || {
            let Some((cache, left)) = cache.try_get_value().zip(queue.left()) else { return };
            let bytes = left.items.len() * BYTES_PER_ITEM;
            cache.leave_for_back(name, left, bytes);
        });
        Effect::new(move || {
            let is_idle = source.status().is_some_and(|status| !status.is_loading() && status.error().is_none());
            if queue.part.get().nears_the_end_of(entries.read().len()) && source.may_have_more() && is_idle {
                source.load_more();
            }
        });
        queue
    }

    fn left(self) -> Option<Left> {
        Some(Left {
            part: self.part.try_get_untracked()?,
            items: self.items.try_get_value()?,
            current: self.current.try_get_untracked()?,
            noting: self.noting.try_get_untracked()?,
        })
    }

    /// The places of the entries that are in the page.
    pub fn range(self) -> Range<usize> {
        self.part.get().range(self.entries.read().len())
    }

    pub fn shown(self) -> Vec<QueueEntry> {
        let range = self.range();
        self.entries.read().get(range).unwrap_or_default().to_vec()
    }

    pub fn item(self, run: &Id) -> Option<Arc<ReviewItem>> {
        self.items.read_value().get(run).cloned()
    }

    /// Takes an item that has been read, and lets go of those that have left the page.
    pub fn keep(self, item: Arc<ReviewItem>) {
        let shown = untrack(|| self.shown());
        self.seen_writes.write().add(&item);
        let mut items = self.items.write_value();
        items.retain(|run, _| shown.iter().any(|entry| entry.id == *run));
        items.insert(item.run.id.clone(), item);
    }

    pub fn mark_of(self, run: &Id) -> Option<Arc<ReviewMark>> {
        self.page.marks.all.with(|marks| marks.get(run).cloned())
    }

    pub fn show_later(self) {
        if let Some(last) = untrack(|| self.shown()).pop() {
            hold_still(selector_of(&last.id));
            self.part.update(|part| *part = part.with_later());
        }
    }

    pub fn show_earlier(self) {
        let length = self.entries.read_untracked().len();
        self.part.update(|part| *part = part.with_earlier(length));
    }

    fn place_of(self, run: &Id) -> Option<usize> {
        self.entries.read_untracked().iter().position(|entry| entry.id == *run)
    }

    /// The turn that a key acts on. After the reader has scrolled away from it, there is none.
    pub fn current_in_view(self) -> Option<Id> {
        self.current.get_untracked().filter(|run| self.is_scrolling.get_value() || is_in_view(&selector_of(run)))
    }

    /// Without a current turn in view, it goes to the first that is, or else to the first in the page.
    pub fn step(self, by: isize) {
        let next = match self.current_in_view().and_then(|run| self.place_of(&run)) {
            Some(from) => self.entries.read_untracked().get(from.saturating_add_signed(by)).cloned(),
            None => {
                let shown = untrack(|| self.shown());
                shown.iter().find(|entry| is_in_view(&selector_of(&entry.id))).or(shown.first()).cloned()
            }
        };
        next.into_iter().for_each(|entry| self.go_to(entry.id));
    }

    fn go_to(self, run: Id) {
        if self.noting.get_untracked().is_some_and(|noting| noting != run) {
            self.noting.set(None);
        }
        let Some(place) = self.place_of(&run) else { return };
        self.part.update(|part| *part = part.around(place));
        let selector = selector_of(&run);
        self.current.set(Some(run));
        self.is_scrolling.set_value(true);
        after_render(move || {
            // A quick next key may have opened the turn's note meanwhile.
            if self.noting.try_get_untracked() == Some(None) {
                focus(&selector);
            }
            bring_into_view(&selector);
            self.is_scrolling.try_set_value(false);
        });
    }

    /// Makes the turn below this one current, or else the one above. In a queue, this one then leaves.
    pub fn move_past(self, run: &Id, leave: impl FnOnce() -> bool) {
        let neighbour = self.place_of(run).and_then(|place| {
            let entries = self.entries.read_untracked();
            let below = entries.get(place + 1).or_else(|| entries.get(place.checked_sub(1)?));
            Some(below?.id.clone())
        });
        if leave() {
            self.noting.set(None);
            neighbour.into_iter().for_each(|neighbour| self.go_to(neighbour));
        }
    }

    /// A turn that has not been read cannot have been judged, and so takes no mark.
    pub fn mark(self, run: &Id, rating: Rating) {
        let Some(item) = self.item(run) else { return };
        let queue = if let ReviewList::Queue(kind) = self.list { kind } else { QueueKind::Actions };
        let mark = match untrack(|| self.mark_of(run)) {
            Some(old) => ReviewMark { rating, marked_at: now(), ..ReviewMark::clone(&old) },
            None => ReviewMark::new(&item, rating, queue, untrack(|| self.page.tool()).as_deref(), now()),
        };
        let store = || {
            let is_stored = self.store(mark);
            self.last_marked.set(Some(item).filter(|_| is_stored));
            is_stored
        };
        match rating {
            Rating::Good if self.list == ReviewList::Reviewed => drop(store()),
            Rating::Good => self.move_past(run, store),
            Rating::Bad => {
                hold_still(selector_of(run));
                if store() {
                    self.noting.set(Some(run.clone()));
                }
            }
        }
    }

    pub fn set_note(self, run: &Id, note: String) {
        if let Some(mark) = untrack(|| self.mark_of(run)).filter(|mark| mark.note != note) {
            self.store(ReviewMark { note, ..ReviewMark::clone(&mark) });
        }
    }

    fn store(self, mark: ReviewMark) -> bool {
        self.problem.set(self.page.marks.set(mark).err());
        self.problem.read_untracked().is_none()
    }

    /// Puts the turn back in its queue.
    pub fn unmark(self, run: &Id) {
        self.last_marked.set(None);
        self.page.marks.remove(std::slice::from_ref(run));
        self.go_to(run.clone());
    }

    pub fn fork_obstacle(self, item: &ReviewItem) -> Option<&'static str> {
        match () {
            () if item.turn().is_none() => Some("Only a turn that a customer's message started can be forked."),
            () if !self.session.allows(sandbox::SCOPE) => Some("Forking needs a token with the agents:test scope."),
            () => None,
        }
    }

    pub fn fork(self, run: &Id) {
        let Some(item) = self.item(run).filter(|item| untrack(|| self.fork_obstacle(item)).is_none()) else { return };
        let Some(place) = item.turn().map(|turn| &turn.place) else { return };
        let offers_checks = untrack(|| self.mark_of(run)).is_some_and(|mark| mark.rating == Rating::Bad);
        let row = self.agent.link(AgentPage::Topic(place.topic.clone()), &place.query());
        self.navigation.go_with(&row, ForkErrand { message: place.message, offers_checks });
    }
}
