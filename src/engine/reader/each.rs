//! One read for each of many items, until it is clear that the rest would fail too.

use std::pin::pin;

use api::error::ApiError;
use futures::{FutureExt, StreamExt, stream};

use super::MOST_AT_ONCE;

const MOST_FAILURES_IN_A_ROW: usize = 8;

/// Gives `take` each item with its result, as they come. `read` is to use a [`super::Reader`]'s client.
///
/// Only a few items are in the reader's line at a time, so a long job does not hold up the reads of the rows in view.
/// An error is the one at which it gave up on the items that were left.
pub async fn read_each<I, T, F>(
    items: impl IntoIterator<Item = I>,
    read: impl Fn(&I) -> F,
    mut take: impl FnMut(I, Result<T, ApiError>),
) -> Result<(), ApiError>
where
    F: Future<Output = Result<T, ApiError>>,
{
    let reads = stream::iter(items).map(|item| read(&item).map(|result| (item, result)));
    let mut results = pin!(reads.buffer_unordered(MOST_AT_ONCE));
    let mut failures_in_a_row = 0;
    while let Some((item, result)) = results.next().await {
        let failure = result.as_ref().err().filter(|error| !concerns_one_item(error)).cloned();
        take(item, result);
        let Some(error) = failure else {
            failures_in_a_row = 0;
            continue;
        };
        failures_in_a_row += 1;
        if failures_in_a_row >= MOST_FAILURES_IN_A_ROW || concerns_every_item(&error) {
            return Err(error);
        }
    }
    Ok(())
}

fn concerns_one_item(error: &ApiError) -> bool {
    matches!(error, ApiError::Status { status: 403 | 404 | 410, missing_scope: None, .. } | ApiError::UnusableId(_))
}

fn concerns_every_item(error: &ApiError) -> bool {
    matches!(error, ApiError::Status { status: 401 | 429, .. } | ApiError::Offline | ApiError::Unreachable(_))
}
