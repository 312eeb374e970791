//! Where each of the three lists gets its runs.

use std::sync::Arc;

use api::{
    ids::Id,
    paging::{Extent, STALLED},
    runs::Run,
};
use leptos::prelude::*;
use model::review::view::{QueueKind, ReviewList};
use state::{
    agent::use_agent,
    queries::{self, review::TurnDraw},
    query::{ListingResult, QueryResult, QueryStatus, use_listing, use_query},
};

use crate::page::{ReviewPage, use_page};

#[derive(Clone, Debug, PartialEq)]
pub struct QueueEntry {
    pub id: Id,
    /// `None` for a reviewed turn, of which only the id is kept.
    pub run: Option<Arc<Run>>,
}

#[derive(Clone, Copy)]
pub enum RunSource {
    Actions(ListingResult<Run>),
    Sample(QueryResult<TurnDraw>),
    Reviewed(ReviewPage),
}

impl RunSource {
    /// `seed` picks the sample.
    pub fn of(list: ReviewList, tool: Option<String>, seed: u64) -> Self {
        let page = use_page();
        let agent = use_agent();
        let params = page.scope_params.get_untracked();
        let actions = move || Some(page.actions.data()?.known_keys());
        match list {
            ReviewList::Queue(QueueKind::Actions) => Self::Actions(use_listing(move || {
                let tools = tool.clone().map(|tool| vec![tool]).or_else(actions)?;
                queries::review::queue(&agent.id(), &params, &tools)
            })),
            ReviewList::Queue(QueueKind::Sample) => {
                Self::Sample(use_query(move || queries::review::sample(&agent.id(), &params, actions()?, seed)))
            }
            ReviewList::Reviewed => Self::Reviewed(page),
        }
    }

    /// All that are listed so far, with a mark or without.
    pub fn entries(self) -> Vec<QueueEntry> {
        let runs = match self {
            Self::Actions(listing) => listing.rows(),
            Self::Sample(draw) => draw.data().map(|draw| draw.drawn.clone()).unwrap_or_default(),
            Self::Reviewed(page) => {
                return page
                    .marks_in_order()
                    .iter()
                    .map(|mark| QueueEntry { id: mark.run.clone(), run: None })
                    .collect();
            }
        };
        runs.into_iter().map(|run| QueueEntry { id: run.id.clone(), run: Some(run) }).collect()
    }

    pub fn status(self) -> Option<QueryStatus> {
        match self {
            Self::Actions(listing) => Some(listing.status),
            Self::Sample(draw) => Some(draw.status),
            Self::Reviewed(_) => None,
        }
    }

    /// Also true until the first runs have come.
    pub fn may_have_more(self) -> bool {
        match self {
            Self::Actions(listing) => listing.data().is_none_or(|listing| listing.extent() == Extent::Cut),
            Self::Sample(draw) => draw.data().is_none_or(|draw| draw.has_more()),
            Self::Reviewed(_) => false,
        }
    }

    pub fn load_more(self) {
        match self {
            Self::Actions(listing) => listing.load_more(),
            Self::Sample(draw) => draw.draw_more(),
            Self::Reviewed(_) => {}
        }
    }

    /// The number of runs with an action, where the API tells it.
    pub fn total(self) -> Option<u64> {
        let Self::Actions(listing) = self else { return None };
        listing.data()?.total()
    }

    /// Says that some runs cannot be reached.
    pub fn shortfall(self) -> Option<String> {
        match self {
            Self::Actions(listing) if listing.data()?.extent() == Extent::Stalled => {
                Some(format!("Older turns are missing. {STALLED}"))
            }
            Self::Sample(draw) if draw.data()?.is_cut => {
                Some("Part of this window could not be listed, so the sample leans towards its later turns.".into())
            }
            _ => None,
        }
    }
}
