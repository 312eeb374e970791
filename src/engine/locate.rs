//! The reads that lead from a run to its row in a conversation.

use api::{
    client::Client,
    error::ApiError,
    ids::Id,
    paging::{Extent, Pager},
    reliability::Origin,
    runs::{self, Run},
    topics::{self, Message},
};
use model::runs::locate::{Locator, MOST_MESSAGE_PAGES, MOST_TOPIC_PAGES, NoPlace, Place, origin_filter};

const MOST_CUSTOMERS: usize = 3;

/// The run's row in a conversation, or why there is none.
pub async fn locate(client: Client, agent: Id, run: Run) -> Result<Result<Place, NoPlace>, ApiError> {
    let origin = origin_of(&client, &agent, &run).await?;
    locate_in(&client, &agent, &run, origin).await
}

/// For a run that was listed, so that its origin is known.
pub async fn locate_in(
    client: &Client,
    agent: &Id,
    run: &Run,
    origin: Origin,
) -> Result<Result<Place, NoPlace>, ApiError> {
    search(client, agent, run, origin, &mut |_, _, _| ()).await
}

/// Hears each page of messages that a search reads, with its conversation and the way to the pages before it.
pub(crate) type OnPage<'a> = &'a mut dyn FnMut(&Id, &[Message], &Pager<Message>);

pub(crate) async fn search(
    client: &Client,
    agent: &Id,
    run: &Run,
    origin: Origin,
    on_page: OnPage<'_>,
) -> Result<Result<Place, NoPlace>, ApiError> {
    let mut locator = Locator::new(run, origin);
    let mut searched = if run.customers().count() > MOST_CUSTOMERS { Extent::Cut } else { Extent::Whole };
    let mut known = Vec::new();
    for customer in run.customers().take(MOST_CUSTOMERS) {
        let mut pager = topics::list(agent, None, Some(customer));
        for _ in 0..MOST_TOPIC_PAGES {
            known.append(&mut client.next_page(&mut pager).await?);
        }
        searched = searched.and(pager.extent());
    }
    let mut pages_left = MOST_MESSAGE_PAGES;
    for topic in locator.candidates(known) {
        let mut pager = topics::messages(agent, &topic);
        let mut may_hold_more = !locator.is_certain();
        while may_hold_more && pages_left > 0 && pager.has_more() {
            pages_left -= 1;
            let page = client.next_page(&mut pager).await?;
            on_page(&topic, &page, &pager);
            may_hold_more = locator.look(&topic, page);
        }
        if may_hold_more {
            searched = searched.and(pager.extent());
        }
    }
    Ok(locator.best().map_err(|why| match (why, searched) {
        (NoPlace::NotFound, Extent::Cut) => NoPlace::OverLimit,
        (NoPlace::NotFound, Extent::Stalled) => NoPlace::Stalled,
        _ => why,
    }))
}

async fn origin_of(client: &Client, agent: &Id, run: &Run) -> Result<Origin, ApiError> {
    for filter in Origin::KNOWN.iter().filter_map(|origin| origin_filter(run, *origin)) {
        if client.next_page(&mut runs::list(agent, filter)).await?.iter().any(|listed| listed.id == run.id) {
            return Ok(filter.origin);
        }
    }
    Ok(Origin::Unknown)
}
