//! What really happened at a case's turns, so that its checks can be tried on that.

use api::{
    client::Client,
    error::ApiError,
    ids::{Id, MessageId},
    topics,
};
use model::{
    runs::turns::{TurnRun, TurnSource},
    transcript::exchange::Exchange,
};

use crate::turns::{read_rows_back_to, read_turn};

pub struct RealTurn {
    pub customer_words: String,
    pub reply: Option<String>,
    /// `None` where no run is found. The kinds of its tools are left for the caller.
    pub run: Option<TurnRun>,
}

/// The turn of `message` and those after it, up to `count` in all. It is empty where the row is not among the
/// conversation's latest pages.
pub async fn read_real_turns(
    client: &Client,
    agent: &Id,
    (topic, message): (&Id, MessageId),
    count: usize,
    may_read_traces: bool,
) -> Result<Vec<RealTurn>, ApiError> {
    let rows = read_rows_back_to(client, agent, topic, message).await?;
    let above = rows.index_of(message).map_or(0, |index| index + 1);
    let Some(first) = rows.iter().take(above).rposition(|row| row.is_customer_turn()) else { return Ok(Vec::new()) };
    let mut turns = Vec::new();
    for row in rows.iter().skip(first).filter(|row| row.is_customer_turn()).take(count) {
        let Exchange { reply, run, .. } = Exchange::at(&rows, if turns.is_empty() { message } else { row.id }, None);
        let run = match run.map(TurnSource::Reply).or_else(|| TurnSource::at(&rows, row.id)) {
            Some(source) => {
                let customer = match source {
                    TurnSource::Reply(_) => None,
                    TurnSource::Unanswered(_) => client.get(topics::get(agent, topic)).await?.participant_id,
                };
                read_turn(client, agent, customer.as_ref(), &source, may_read_traces).await?
            }
            None => None,
        };
        turns.push(RealTurn { customer_words: row.text.clone(), reply, run });
    }
    Ok(turns)
}
