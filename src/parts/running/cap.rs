//! What a run may cost: the operator's cap, the price of one run, and the budget that pays for it.

use api::health::Budget;
use leptos::prelude::*;
use model::{
    cases::{
        CostLimit,
        cost::{self, RunPrice},
    },
    format::dollars,
};
use state::{
    agent::use_agent,
    queries,
    query::{QueryResult, use_query},
    running::use_opened_runs,
};
use widgets::text_line::TextLine;

#[component]
pub fn CapField(typed: RwSignal<String>) -> impl IntoView {
    view! {
        <div class="cost-cap">
            <TextLine label="Cost cap in $" value=typed on_submit=|| () />
        </div>
    }
}

#[derive(Clone, Copy)]
pub struct RunCost {
    pub price: QueryResult<Option<RunPrice>>,
    pub cap: Memo<Result<Option<f64>, &'static str>>,
    /// Another run is under way, or the cap cannot be kept yet.
    pub holds_back: Signal<bool>,
    budgets: QueryResult<Vec<Budget>>,
}

impl RunCost {
    pub fn follow(typed_cap: RwSignal<String>) -> Self {
        let agent = use_agent();
        let runs = use_opened_runs();
        let price = use_query(move || Some(queries::cases::run_price(&agent.id())));
        let budgets = use_query(move || Some(queries::cases::budgets(&agent.id())));
        let cap = Memo::new(move |_| CostLimit::typed_cap(&typed_cap.read()));
        let is_busy = Memo::new(move |_| runs.busy().is_some());
        // A cap is kept by the likely price until the run's own costs are known.
        let waits_for_the_price =
            move || matches!(cap.get(), Ok(Some(_))) && price.is_loading() && price.data().is_none();
        let holds_back = Signal::derive(move || is_busy.get() || cap.read().is_err() || waits_for_the_price());
        Self { price, cap, holds_back, budgets }
    }

    pub fn known_price(self) -> Option<RunPrice> {
        *self.price.data()?
    }

    /// `None` while the cap is no amount.
    pub fn limit(self) -> Option<CostLimit> {
        let likely_price = untrack(|| self.known_price()).map(|price| price.dollars);
        Some(CostLimit { cap: self.cap.get_untracked().ok()?, likely_price })
    }

    /// `about` words the cost once the price has been read. What is left of the budget follows it.
    pub fn sentences(self, about: impl FnOnce(Option<RunPrice>) -> String) -> String {
        let likely = match (self.price.data(), self.price.error()) {
            (Some(price), _) => Some(about(*price)),
            (None, error) => error.map(|error| format!("The likely cost is not known. {}", error.cause())),
        };
        let left = self.budgets.data().and_then(|budgets| cost::budget_left(&budgets));
        likely.into_iter().chain(left).collect::<Vec<_>>().join(" ")
    }

    /// Says so where the budget or the cap will likely end so many runs early. `subject` is what would start them.
    pub fn early_end(self, subject: &str, runs: usize) -> Option<String> {
        let likely = self.known_price()?.times(runs);
        let cap = self.cap.get().ok()?.filter(|cap| *cap < likely);
        if cost::outruns_the_budget(cap.unwrap_or(likely), &self.budgets.data().unwrap_or_default()) {
            return Some(format!("{subject} will likely use up the budget, and stop before its end."));
        }
        cap.map(|cap| format!("{subject} will likely stop at your cap of {}, before its end.", dollars(cap)))
    }
}
