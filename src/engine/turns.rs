//! The reads that tell what happened at one turn of a real conversation.

use api::{
    client::Client,
    error::ApiError,
    ids::{Id, MessageId},
    reliability::Origin,
    runs::{self, Run, TraceStep},
    topics,
};
use futures::future::join;
use model::{
    runs::{
        locate::{MOST_MESSAGE_PAGES, Place, may_answer_a_turn},
        trace::{failure, tool_uses},
        turns::{TurnRun, TurnSource, UnansweredTurn},
        words::RunWords,
    },
    transcript::rows::Rows,
};

use crate::locate::locate_in;

const MOST_CANDIDATES: usize = 3;

/// `None` where the server has no trace, which is not the same as a run that called no tool.
pub async fn read_trace(client: &Client, agent: &Id, run: &Id) -> Result<Option<Vec<TraceStep>>, ApiError> {
    match client.get(runs::trace(agent, run)).await {
        Err(error) if matches!(error.status(), Some(404 | 410)) => Ok(None),
        answer => Ok(answer?.trace.map(|trace| trace.traces).filter(|steps| !steps.is_empty())),
    }
}

/// `None` where no run is found. The kinds of its tools are left for the caller, who has them cached.
pub async fn read_turn(
    client: &Client,
    agent: &Id,
    customer: Option<&Id>,
    source: &TurnSource,
    may_read_traces: bool,
) -> Result<Option<TurnRun>, ApiError> {
    let (id, listed) = match source {
        TurnSource::Reply(id) | TurnSource::Unanswered(UnansweredTurn { run: Some(id), .. }) => (id.clone(), None),
        TurnSource::Unanswered(turn) => match run_of(client, agent, customer, turn).await? {
            Some(run) => (run.id.clone(), Some(run)),
            None => return Ok(None),
        },
    };
    let record = async {
        match listed {
            Some(run) => Ok(Some(run)),
            None => match client.get(runs::get(agent, &id)).await {
                Err(error) if matches!(error.status(), Some(403 | 404 | 410)) => Ok(None),
                answer => answer.map(Some),
            },
        }
    };
    let steps = async { if may_read_traces { read_trace(client, agent, &id).await } else { Ok(None) } };
    let (record, steps) = join(record, steps).await;
    let steps = steps?;
    let calls = steps.as_deref().map(tool_uses);
    Ok(Some(TurnRun { record: record?, id, calls, failure: steps.as_deref().and_then(failure), ..TurnRun::default() }))
}

/// The search of Open conversation decides, so that a run leads to the turn that leads to it.
async fn run_of(
    client: &Client,
    agent: &Id,
    customer: Option<&Id>,
    turn: &UnansweredTurn,
) -> Result<Option<Run>, ApiError> {
    let Some(customer) = customer else { return Ok(None) };
    let newest_first = client.next_page(&mut runs::of_customer(agent, turn.filter(), customer)).await?;
    let before_the_next_reply =
        newest_first.into_iter().rev().take_while(|run| Some(&run.id) != turn.later_run.as_ref());
    for run in before_the_next_reply.filter(may_answer_a_turn).take(MOST_CANDIDATES) {
        if locate_in(client, agent, &run, Origin::Production).await?.is_ok_and(|place| place.message == turn.message) {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

pub async fn read_words(client: &Client, agent: &Id, place: &Place) -> Result<Option<RunWords>, ApiError> {
    Ok(RunWords::at(&read_rows_back_to(client, agent, &place.topic, place.message).await?, place))
}

/// Pages back until the row and the customer's turn before it are read.
pub(crate) async fn read_rows_back_to(
    client: &Client,
    agent: &Id,
    topic: &Id,
    message: MessageId,
) -> Result<Rows, ApiError> {
    let mut pager = topics::messages(agent, topic);
    let mut rows = Rows::default();
    for _ in 0..=MOST_MESSAGE_PAGES {
        rows.add(client.next_page(&mut pager).await?);
        if !pager.has_more() || rows.iter().any(|row| row.id <= message && row.is_customer_turn()) {
            break;
        }
    }
    Ok(rows)
}
