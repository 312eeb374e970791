//! The operator's verdicts on turns. A mark holds ids, times and the operator's own words, and nothing that a customer
//! or the agent wrote.

use api::{
    ids::{Id, MessageId},
    wire::Millis,
};
use serde::{Deserialize, Serialize};

use super::{
    item::ReviewItem,
    view::{QueueKind, ReviewScope},
};
use crate::{
    calendar::iso,
    compare::tools::same_tool,
    csv::{for_spreadsheets, text_cell, words_cell},
    format::count,
    stored::Stored,
};

/// For each agent. Marks share the browser's 5 MB with cases.
pub const MOST_MARKS: usize = 5_000;
pub const LONGEST_NOTE: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rating {
    Good,
    Bad,
}

impl Rating {
    pub fn label(self) -> &'static str {
        match self {
            Self::Good => "Good",
            Self::Bad => "Bad",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewMark {
    pub run: Id,
    pub rating: Rating,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    pub queue: QueueKind,
    pub started_at: Option<Millis>,
    pub revision: Option<u32>,
    pub tools: Vec<String>,
    /// The conversation and its row, where the run's turn was found.
    pub place: Option<(Id, MessageId)>,
    pub marked_at: Millis,
}

impl Stored for ReviewMark {
    const KEY: &'static str = "retake.review-mark";
}

impl ReviewMark {
    /// `picked_tool` is the tool that the queue was filtered by, which is known even where the trace is gone.
    pub fn new(item: &ReviewItem, rating: Rating, queue: QueueKind, picked_tool: Option<&str>, now: Millis) -> Self {
        let record = item.run.record.as_ref();
        let mut tools = item.tools();
        tools.extend(picked_tool.filter(|picked| !tools.iter().any(|tool| same_tool(tool, picked))).map(str::to_owned));
        Self {
            run: item.run.id.clone(),
            rating,
            note: String::new(),
            queue,
            started_at: record.and_then(|record| record.start_time),
            revision: record.and_then(|record| record.agent_revision),
            tools,
            place: item.words.as_ref().ok().map(|words| (words.place.topic.clone(), words.place.message)),
            marked_at: now,
        }
    }

    pub fn is_within(&self, scope: ReviewScope, tool: Option<&str>) -> bool {
        self.started_at.is_none_or(|at| scope.window.contains(at))
            && scope.revision.is_none_or(|revision| Some(revision) == self.revision)
            && tool.is_none_or(|tool| self.tools.iter().any(|own| same_tool(own, tool)))
    }
}

/// `7 of 20 reviewed were bad`. It speaks of the reviewed turns alone: the operator chose them, so they stand for no
/// others. `None` without a mark.
pub fn tally<'a>(marks: impl Iterator<Item = &'a ReviewMark>) -> Option<String> {
    let (all, bad) = marks.fold((0, 0), |(all, bad), mark| (all + 1, bad + u64::from(mark.rating == Rating::Bad)));
    (all > 0)
        .then(|| format!("{} of {} reviewed {} bad", count(bad), count(all), if bad == 1 { "was" } else { "were" }))
}

/// `link` gives the address of a mark's turn, or else of its run.
pub fn csv<'a>(marks: impl Iterator<Item = &'a ReviewMark>, link: &dyn Fn(&ReviewMark) -> String) -> String {
    let line = |mark: &ReviewMark| {
        let (topic, message) = mark.place.as_ref().map(|(topic, row)| (topic.as_str(), row.to_string())).unzip();
        let cells = [
            text_cell(mark.run.as_str()),
            mark.started_at.map(iso).unwrap_or_default(),
            mark.revision.map(|number| number.to_string()).unwrap_or_default(),
            if mark.queue == QueueKind::Sample { "sample" } else { "actions" }.into(),
            text_cell(&mark.tools.join(" ")),
            mark.rating.label().to_ascii_lowercase(),
            words_cell(mark.note.trim()),
            text_cell(topic.unwrap_or_default()),
            text_cell(&message.unwrap_or_default()),
            iso(mark.marked_at),
            text_cell(&link(mark)),
        ];
        cells.join(",") + "\n"
    };
    let header = "run_id,started,revision,queue,tools,mark,note,topic_id,message_id,marked,link\n";
    for_spreadsheets([header.to_owned()].into_iter().chain(marks.map(line)).collect())
}
