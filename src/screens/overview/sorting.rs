//! Which agents the URL's parameters show, and in what order.

use std::{cmp::Ordering, sync::Arc};

use api::{agents::Agent, order::InOrder};
use leptos::prelude::*;
use model::{
    folding::fold,
    reliability::{health::AgentHealth, statistics::Trend, triage::attention},
    route::Params,
};
use state::navigation::use_navigation;
use widgets::table::{Column, Direction, SortHeader};

use crate::figures::Figures;

#[derive(Clone, Copy, PartialEq)]
pub enum SortBy {
    Attention,
    Name,
    Runs,
    Rate,
    Change,
}

impl SortBy {
    /// Its value for `sort` in the URL.
    fn word(self) -> &'static str {
        match self {
            Self::Attention => "attention",
            Self::Name => "name",
            Self::Runs => "runs",
            Self::Rate => "rate",
            Self::Change => "change",
        }
    }

    /// A rank, and then a value within it.
    fn figure(self, agent: &Agent, health: &AgentHealth) -> Option<(i8, f64)> {
        match self {
            Self::Name => None,
            Self::Attention => attention(agent, health).first().map(|found| (-(found.concern as i8), found.weight)),
            Self::Runs => Some((0, health.total.runs as f64)),
            Self::Rate => Some((0, health.total.rate()?)),
            Self::Change if health.is_failing() => Some((2, 0.0)),
            Self::Change => {
                // A large difference between few runs is noise, and must not bury a clear one.
                let is_clear = matches!(health.change.verdict, Trend::Higher | Trend::Lower);
                Some((is_clear.into(), health.change.difference?.value))
            }
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Order {
    pub by: SortBy,
    reversed: bool,
    search: String,
}

impl Order {
    pub fn of(params: &Params) -> Self {
        let by = [SortBy::Name, SortBy::Runs, SortBy::Rate, SortBy::Change]
            .into_iter()
            .find(|by| params.is("sort", by.word()));
        Self {
            by: by.unwrap_or(SortBy::Attention),
            reversed: params.is_on("reverse", false),
            search: fold(params.get("q").unwrap_or_default()),
        }
    }

    /// Names sort from A, and figures from the highest.
    fn direction(&self) -> Direction {
        if (self.by == SortBy::Name) == self.reversed { Direction::Descending } else { Direction::Ascending }
    }

    pub fn apply(&self, agents: &[Arc<Agent>], figures: Figures) -> Vec<Arc<Agent>> {
        let figure = |agent: &Agent| {
            if self.by == SortBy::Name { None } else { self.by.figure(agent, &*figures.of(&agent.id)?) }
        };
        let found = agents.iter().filter(|agent| self.finds(agent));
        let rows: Vec<_> = found.map(|agent| (figure(agent), fold(agent.name()), agent)).collect();
        let directed =
            |order: Ordering| if self.direction() == Direction::Descending { order.reverse() } else { order };
        let rows = rows.in_order_by(|(left, left_name, _), (right, right_name, _)| match (left, right) {
            (Some((left_rank, left)), Some((right_rank, right))) => {
                right_rank.cmp(left_rank).then(directed(left.total_cmp(right))).then_with(|| left_name.cmp(right_name))
            }
            _ if self.by == SortBy::Name => directed(left_name.cmp(right_name)),
            // A row without the figure comes last either way.
            _ => right.is_some().cmp(&left.is_some()).then_with(|| left_name.cmp(right_name)),
        });
        rows.into_iter().map(|(_, _, agent)| agent.clone()).collect()
    }

    fn finds(&self, agent: &Agent) -> bool {
        let texts = [agent.name(), agent.id.as_str(), agent.description.as_deref().unwrap_or_default()];
        self.search.is_empty() || texts.iter().any(|text| fold(text).contains(&self.search))
    }
}

#[component]
pub fn SortingHeader(column: Column, by: SortBy, order: Memo<Order>) -> impl IntoView {
    let navigation = use_navigation();
    let sort = move || {
        let reverse = if order.with_untracked(|order| order.by == by && !order.reversed) { "true" } else { "" };
        navigation.replace(&navigation.link_here(|params| params.with("sort", by.word()).with("reverse", reverse)));
    };
    view! {
        <SortHeader
            column
            direction=move || order.with(|order| (order.by == by).then(|| order.direction()))
            on_sort=sort
        />
    }
}
