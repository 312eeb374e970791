//! What production did at the turn that is forked.

use api::ids::{Id, MessageId};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rows::{Row, Rows};

const MOST_LATER_MESSAGES: usize = 10;
/// On each side of the forked turn.
const MOST_OTHER_RUNS: usize = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// `None` where the agent wrote nothing.
    pub reply: Option<String>,
    pub run: Option<Id>,
    /// What the customer really went on to say, oldest first.
    pub later_messages: Vec<String>,
    /// The runs of the turns around this one. A write that the fork asks for may have been made in one of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_runs: Vec<Id>,
}

impl Exchange {
    /// `linked_run` is a run that was matched to the anchor by time, because it wrote no row.
    pub fn at(rows: &Rows, anchor: MessageId, linked_run: Option<Id>) -> Self {
        let Some((index, anchor)) = rows.index_of(anchor).and_then(|index| Some((index, rows.get(index)?))) else {
            return Self::default();
        };
        let turn = rows.iter().take(index + 1).rposition(Row::is_customer_turn).map_or(index, |turn| turn + 1);
        let after_turn = rows.iter().skip(turn);
        // A row that belongs to no episode neither ends nor starts one.
        let in_its_episode =
            |row: &&Row| row.episode.as_ref().zip(anchor.episode.as_ref()).is_none_or(|(own, its)| own == its);
        let answers = after_turn.clone().take_while(|row| !row.is_customer_turn()).filter(in_its_episode);
        let answers = answers.filter(|row| row.is_agent_reply() || (row.id == anchor.id && !row.is_customer_turn()));
        let run = linked_run.or(anchor.run.clone()).or_else(|| answers.clone().next()?.run.clone());
        let replies: Vec<&str> = answers.filter(|row| row.run == run).map(|row| row.text.as_str()).collect();
        let later = after_turn.filter(|row| row.is_customer_turn()).take(MOST_LATER_MESSAGES);
        let mut other_runs = nearest_runs(rows.iter().skip(turn), run.as_ref());
        other_runs.extend(nearest_runs(rows.iter().take(turn).rev(), run.as_ref()));
        Self {
            reply: (!replies.is_empty()).then(|| replies.join("\n\n")),
            run,
            later_messages: later.map(|row| row.text.clone()).collect(),
            other_runs: other_runs.into_iter().unique().collect(),
        }
    }
}

fn nearest_runs<'a>(nearest_first: impl Iterator<Item = &'a Row>, own: Option<&Id>) -> Vec<Id> {
    let runs = nearest_first.filter_map(|row| row.run.as_ref()).filter(|run| Some(*run) != own);
    runs.unique().take(MOST_OTHER_RUNS).cloned().collect()
}
