//! A list that the API pages and the page filters further. It pages on until it has enough to show.

use std::{collections::HashSet, sync::Arc};

use futures::FutureExt;
use leptos::prelude::*;
use serde::de::DeserializeOwned;

use super::{
    load::Progress,
    reactive::{indices, keyed, live, nothing, when},
    session::Session,
    widgets::{
        controls::button,
        status::{empty, skeleton},
    },
};
use crate::{
    api::{ids::Id, paging::Pager},
    model::format::{count, counted},
};

const ENOUGH_ROWS: usize = 25;
/// Bounds one step where a filter lets few rows through.
const MOST_PAGES_AT_ONCE: usize = 20;

pub struct Listing<T> {
    rows: RwSignal<Vec<T>>,
    pagers: RwSignal<Vec<Pager<T>>>,
    seen: RwSignal<HashSet<Id>>,
    progress: Progress,
}

impl<T> Clone for Listing<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Listing<T> {}

impl<T: Clone + DeserializeOwned + Send + Sync + 'static> Listing<T> {
    /// Reads `pagers` one after the other, and lists each id once.
    pub fn new(
        session: Session,
        pagers: Vec<Pager<T>>,
        id: fn(&T) -> &Id,
        shows: impl Fn(&T) -> bool + 'static,
    ) -> Self {
        let (rows, pagers, seen) = (RwSignal::new(Vec::new()), RwSignal::new(pagers), RwSignal::new(HashSet::new()));
        let shows: Arc<dyn Fn(&T) -> bool> = Arc::new(shows);
        let more = move || {
            let (client, shows, wanted) = (session.client(), shows.clone(), rows.read_untracked().len() + ENOUGH_ROWS);
            let work = async move {
                for _ in 0..MOST_PAGES_AT_ONCE {
                    let next =
                        pagers.read_untracked().iter().cloned().enumerate().find(|(_, pager)| !pager.is_finished());
                    let Some((index, mut pager)) = next.filter(|_| rows.read_untracked().len() < wanted) else { break };
                    let page = client.next_page(&mut pager).await?;
                    rows.write()
                        .extend(page.into_iter().filter(|row| seen.write().insert(id(row).clone()) && shows(row)));
                    pagers.write().splice(index..=index, [pager]);
                }
                Ok(())
            };
            Some(work.boxed_local())
        };
        Self { rows, pagers, seen, progress: Progress::of(session, Box::new(more)) }
    }

    /// `frame` puts the rows in their table.
    pub fn view(
        self,
        noun: &'static str,
        frame: impl Fn(AnyView) -> AnyView + Send + Sync + 'static,
        row: impl Fn(T) -> AnyView + Clone + Send + Sync + 'static,
    ) -> AnyView {
        let shown = Memo::new(move |_| self.rows.read().len());
        let finished = move || self.pagers.read().iter().all(Pager::is_finished);
        let table = when(
            move || shown.get() > 0,
            move || {
                let row = row.clone();
                let at = move |index: u64| self.rows.read_untracked().get(index as usize).cloned();
                frame(keyed(move || indices(shown.get()), move |index| at(index).map(&row).into_any()))
            },
        );
        let foot = live(move || match (shown.get(), self.progress.loading.get()) {
            (0, true) => skeleton(8),
            (0, false) if finished() => {
                empty(&format!("No {noun}s match"), "There are none yet, or the filters leave them out.")
            }
            _ if self.progress.error.read().is_some() => nothing(),
            (shown, loading) => {
                let read = self.seen.read().len();
                let total = self.pagers.read().last().and_then(|pager| pager.total).filter(|_| !finished());
                let left_out = if read > shown { format!(", from {} read", count(read as u64)) } else { String::new() };
                let of_total = total.map(|total| format!(" of {}", count(total))).unwrap_or_default();
                let label = if loading { "Loading…" } else { "Load more" };
                let more = (!finished()).then(|| button(label, "", move || self.progress.reload()));
                view! { <div class="list-foot"><span>{format!("{}{left_out}{of_total}", counted(shown, noun))}</span>{more}</div> }
                    .into_any()
            }
        });
        vec![table, self.progress.alert("the list"), foot].into_any()
    }
}
