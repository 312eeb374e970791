//! The reads behind one item of Review: a run's trace, its turn, and what became of its hand-off.

use std::{collections::HashMap, sync::Arc};

use api::{
    client::Client,
    error::ApiError,
    hand_offs::{self, HandOff},
    ids::Id,
    paging::Pager,
    reliability::Origin,
    runs::{self, Run},
    topics::Message,
};
use futures::future::try_join;
use model::{
    actions::kinds::{ToolKind, ToolKinds},
    review::{
        item::{ReviewItem, hand_off_of, hand_off_window},
        words::TurnWords,
    },
    runs::{
        locate::NoPlace,
        trace::{failure, tool_uses},
        turns::TurnRun,
    },
    transcript::rows::Rows,
};

use crate::{locate::search, turns::read_trace};

/// `listed` is the run's record, where a list has given that. `None` for a run that has aged out.
pub async fn read_record(client: &Client, agent: &Id, run: &Id, listed: Option<&Run>) -> Result<Option<Run>, ApiError> {
    if listed.is_some() {
        return Ok(listed.cloned());
    }
    match client.get(runs::get(agent, run)).await {
        Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(None),
        answer => answer.map(Some),
    }
}

/// It takes three requests as a rule, and a fourth for a hand-off. `read_kinds` is given the integrations that it used.
pub async fn read_item(
    client: &Client,
    agent: &Id,
    record: Run,
    may_read_traces: bool,
    read_kinds: impl AsyncFnOnce(Vec<Id>) -> ToolKinds,
) -> Result<ReviewItem, ApiError> {
    let steps = async { if may_read_traces { read_trace(client, agent, &record.id).await } else { Ok(None) } };
    let (steps, words) = try_join(steps, read_words(client, agent, &record)).await?;
    let calls = steps.as_deref().map(tool_uses);
    let tools = || calls.iter().flatten().map(|call| call.name.as_str());
    let kinds = read_kinds(ToolKinds::integrations_of(tools())).await;
    let hand_off = match tools().any(|tool| kinds.kind(tool) == ToolKind::HandOff) {
        true => read_hand_off(client, agent, &record, words.as_ref().ok()).await,
        false => None,
    };
    let failure = steps.as_deref().and_then(failure);
    let run = TurnRun { id: record.id.clone(), record: Some(record), calls, kinds, failure };
    Ok(ReviewItem { run: Arc::new(run), words, hand_off })
}

/// It keeps the pages that the search reads, since they hold the words too.
async fn read_words(client: &Client, agent: &Id, run: &Run) -> Result<Result<TurnWords, NoPlace>, ApiError> {
    let mut read = HashMap::new();
    let mut keep = |topic: &Id, page: &[Message], pager: &Pager<Message>| {
        let mut rows: Rows = read.remove(topic).map(|(rows, _)| rows).unwrap_or_default();
        rows.add(page.to_vec());
        read.insert(topic.clone(), (rows, pager.clone()));
    };
    let place = match search(client, agent, run, Origin::Production, &mut keep).await? {
        Ok(place) => place,
        Err(why) => return Ok(Err(why)),
    };
    let Some((mut rows, mut pager)) = read.remove(&place.topic) else { return Ok(Err(NoPlace::NotFound)) };
    if !TurnWords::are_whole_in(&rows, &place) {
        rows.add(client.next_page(&mut pager).await?);
    }
    Ok(TurnWords::at(&rows, &place).ok_or(NoPlace::NotFound))
}

/// A failure leaves it unknown, as it is for a channel that reports no hand-offs.
async fn read_hand_off(client: &Client, agent: &Id, run: &Run, words: Option<&TurnWords>) -> Option<HandOff> {
    let opened = client.next_page(&mut hand_offs::opened_within(agent, hand_off_window(run)?)).await.ok()?;
    hand_off_of(run, words, opened)
}
