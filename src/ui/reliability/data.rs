//! What the reliability page loads, and when it loads it again.

use std::sync::Arc;

use futures::future::{OptionFuture, join};
use gloo_timers::callback::Interval;
use leptos::prelude::*;

use crate::{
    api::{
        agents::{self, Deploy},
        client::Client,
        error::ApiError,
        ids::Id,
        reliability::{SeriesQuery, timeseries},
        wire::Millis,
    },
    model::{
        calendar::{MINUTE, SECOND},
        reliability::{
            series::{Refusal, Series, Slot},
            statistics::Totals,
            view,
        },
        route::{AgentPage, Query},
        runs::list::bucket_query,
    },
    ui::{
        agents::{filters::Filters, scope::AgentScope},
        browser::{clock::now, page::on_window},
        load::Load,
        reactive::effect,
    },
};

const REFRESH_PERIOD: Millis = MINUTE;
/// Keys that change how the data looks, and not which data it is.
const DISPLAY_KEYS: [&str; 3] = ["view", "hide", "refresh"];

pub struct Shown {
    query: Query,
    pub asked: SeriesQuery,
    pub loaded_at: Millis,
    pub series: Series,
    pub totals: Totals,
    /// Present when a comparison was asked for.
    pub previous: Option<Result<Series, ApiError>>,
}

impl Shown {
    pub fn previous(&self) -> Option<&Series> {
        self.previous.as_ref()?.as_ref().ok()
    }
}

#[derive(Clone, Copy)]
pub struct Reliability {
    pub agent: AgentScope,
    pub filters: Filters,
    data_query: Memo<Query>,
    pub load: Load<Result<Arc<Shown>, Refusal>>,
    pub deploys: Load<Vec<Deploy>>,
    /// Why the link, or the answer to it, cannot be charted.
    pub refusal: Memo<Option<String>>,
}

impl Reliability {
    pub fn new(agent: AgentScope) -> Self {
        let filters = Filters::of_page(agent.app);
        let data_query = Memo::new(move |_| DISPLAY_KEYS.into_iter().fold(filters.query.get(), Query::without));
        let load = Load::when(agent.session, move |client| {
            let query = data_query.get();
            let asked = view::series_query(&query, now()).ok()?;
            Some(fetch(client, agent.id(), query, asked))
        });
        let deploys =
            Load::new(agent.session, move |client| async move { client.get(agents::deploys(&agent.id())).await });
        let refusal = Memo::new(move |_| {
            let of_answer =
                || load.get().filter(|_| !load.progress.loading.get())?.as_ref().as_ref().err().map(Refusal::to_string);
            view::series_query(&data_query.read(), now()).err().or_else(of_answer)
        });
        let page = Self { agent, filters, data_query, load, deploys, refusal };
        page.keep_fresh();
        page
    }

    fn keep_fresh(self) {
        let asked_at = StoredValue::new(now());
        effect(move || self.load.progress.loading.get().then(|| asked_at.set_value(now())));
        let refresh_if_due = move || {
            let wanted =
                untrack(|| self.ends_now() && self.filters.is_on("refresh", true) && !self.load.progress.loading.get());
            if wanted && !document().hidden() && now() - asked_at.get_value() >= REFRESH_PERIOD - SECOND {
                self.load.progress.reload();
                self.deploys.progress.reload();
            }
        };
        StoredValue::new_local(Interval::new(5 * SECOND as u32, refresh_if_due));
        on_window("visibilitychange", move |_| refresh_if_due());
    }

    pub fn ends_now(self) -> bool {
        view::ends_now(&self.data_query.read(), now())
    }

    pub fn shown(self) -> Option<Arc<Shown>> {
        self.load.get()?.as_ref().clone().ok()
    }

    /// Whether the data on screen answers the controls on screen.
    pub fn is_current(self) -> bool {
        self.shown().is_some_and(|shown| shown.query == *self.data_query.read())
    }

    pub fn is_old(self) -> bool {
        !self.is_current() || self.load.progress.error.read().is_some()
    }

    pub fn runs_link(self, shown: &Shown, slot: &Slot) -> String {
        self.agent.link(AgentPage::Runs, &bucket_query(shown.asked, slot, shown.series.clipped(slot)))
    }

    pub fn show_window(self, window: crate::api::reliability::Window) {
        self.agent.app.go(&self.agent.app.link_here(|query| view::with_window(query, window)));
    }
}

/// For a window that the app chose itself, so that a refusal can only be the answer's fault.
pub async fn filled(client: &Client, agent: &Id, asked: SeriesQuery) -> Result<Series, ApiError> {
    let response = client.get(timeseries(agent, asked)).await?;
    Series::fill(&response, asked.interval, now()).map_err(|refusal| ApiError::WrongShape(refusal.to_string()))
}

async fn fetch(
    client: Client,
    agent: Id,
    query: Query,
    asked: SeriesQuery,
) -> Result<Result<Arc<Shown>, Refusal>, ApiError> {
    // The answer cannot count runs that came after it was asked for.
    let loaded_at = now();
    let previous =
        query.is("compare", "true").then(|| filled(&client, &agent, view::previous_period(asked, loaded_at)));
    let (response, previous) = join(client.get(timeseries(&agent, asked)), OptionFuture::from(previous)).await;
    let series = Series::fill(&response?, asked.interval, loaded_at);
    Ok(series
        .map(|series| Arc::new(Shown { query, asked, loaded_at, totals: Totals::of(&series.slots), series, previous })))
}
