//! What the parts of the reliability page share, and when it is read again.

use std::sync::Arc;

use api::{agents::Deploy, reliability::Window, wire::Millis};
use by_address::ByAddress;
use gloo_timers::callback::Interval;
use leptos::prelude::*;
use model::{
    calendar::{MINUTE, SECOND},
    failures::view::FailuresView,
    reliability::{notices::Upkeep, series::Slot, view},
    route::{AgentPage, Params},
    runs::list::bucket_query,
};
use platform::{clock::now, lasting::Lasting, page::on_window};
use state::{
    agent::{CurrentAgent, use_agent},
    clock::server_now,
    navigation::{Navigation, use_navigation},
    queries::{
        self,
        reliability::{Charts, ChartsAnswer, data_params},
    },
    query::{QueryResult, use_query},
};

const REFRESH_PERIOD: Millis = MINUTE;

#[derive(Clone, Copy)]
pub struct Reliability {
    agent: CurrentAgent,
    navigation: Navigation,
    pub query: Lasting<Memo<Params>>,
    data_params: Memo<Params>,
    pub charts: QueryResult<ChartsAnswer>,
    /// The last charts that came. They stay on screen, marked as old, while others are on their way.
    shown: Lasting<Memo<Option<ByAddress<Arc<Charts>>>>>,
    pub deploys: QueryResult<Vec<Deploy>>,
    pub upkeep: QueryResult<Upkeep>,
    /// Why the link, or the answer to it, cannot be charted.
    pub refusal: Memo<Option<String>>,
}

pub fn use_reliability() -> Reliability {
    expect_context()
}

impl Reliability {
    pub fn new() -> Self {
        let agent = use_agent();
        let navigation = use_navigation();
        let query = navigation.page_query();
        let data_params = Memo::new(move |_| data_params(&query.read()));
        let charts = use_query(move || queries::reliability::charts(&agent.id(), &data_params.read()));
        let shown = Memo::new(move |last: Option<&Option<ByAddress<Arc<Charts>>>>| match charts.data() {
            Some(answer) => ChartsAnswer::clone(&answer).ok().map(ByAddress),
            None => last.cloned().flatten(),
        });
        let refusal = Memo::new(move |_| {
            let of_answer = || Some(ChartsAnswer::clone(&*charts.data()?).err()?.to_string());
            view::series_query(&data_params.read(), server_now()).err().or_else(of_answer)
        });
        let deploys = use_query(move || Some(queries::agents::deploys(&agent.id())));
        let upkeep = use_query(move || Some(queries::reliability::upkeep(&agent.id())));
        let shown = Lasting(shown);
        let page = Self { agent, navigation, query, data_params, charts, shown, deploys, upkeep, refusal };
        page.keep_fresh();
        page
    }

    fn keep_fresh(self) {
        let age = self.shown().map_or(0, |shown| server_now() - shown.loaded_at);
        let asked_at = StoredValue::new(now() - age);
        Effect::new(move || {
            if self.charts.is_loading() {
                asked_at.set_value(now());
            }
        });
        let refresh_if_due = move || {
            let wanted =
                untrack(|| self.ends_now() && self.query.read().is_on("refresh", true) && !self.charts.is_loading());
            if wanted && !document().hidden() && now() - asked_at.get_value() >= REFRESH_PERIOD - SECOND {
                self.charts.refresh();
                self.deploys.refresh();
                self.upkeep.refresh();
            }
        };
        StoredValue::new_local(Interval::new(5 * SECOND as u32, refresh_if_due));
        on_window("visibilitychange", move |_| refresh_if_due());
    }

    pub fn ends_now(self) -> bool {
        view::ends_now(&self.data_params.read(), server_now())
    }

    pub fn shown(self) -> Option<Arc<Charts>> {
        self.shown.get().map(|shown| shown.0)
    }

    pub fn shows_table(self) -> bool {
        self.query.read().is("view", "table")
    }

    /// Whether the data on screen answers the controls on screen.
    pub fn is_current(self) -> bool {
        self.shown().is_some_and(|shown| shown.params == *self.data_params.read())
    }

    pub fn is_old(self) -> bool {
        !self.is_current() || self.charts.error().is_some()
    }

    pub fn runs_link(self, shown: &Charts, slot: &Slot) -> String {
        self.agent.link(AgentPage::Runs, &bucket_query(shown.asked, slot, shown.series.clipped(slot)))
    }

    /// `None` for a bucket with no errors, or whose runs have aged out.
    fn failures_link(self, shown: &Charts, slot: &Slot) -> Option<String> {
        let failures = FailuresView::behind(shown.asked, shown.series.clipped(slot));
        (slot.failures.errors > 0 && !slot.summarized).then(|| self.agent.link(AgentPage::Failures, &failures.pinned()))
    }

    pub fn open_bucket(self, index: usize) {
        let Some(shown) = untrack(|| self.shown()) else { return };
        if let Some(slot) = shown.series.slots.get(index) {
            self.navigation.go(&self.failures_link(&shown, slot).unwrap_or_else(|| self.runs_link(&shown, slot)));
        }
    }

    pub fn show_window(self, window: Window) {
        self.navigation.go(&self.navigation.link_here(|query| view::with_window(query, window)));
    }
}
