//! A job's results, in one shape for the terminal, the exit code and each kind of file.

mod cases;
mod files;
mod json;
mod junit;
mod markdown;
mod terminal;
mod turns;

use api::excerpt::excerpt_of;
pub use cases::{PlayedSuite, of_cases};
use itertools::Itertools;
use model::{
    cases::{Evidence, Halt, Phase, RunState},
    fork::Side,
    format::{counted, dollars},
    quoting::span,
};
use serde_json::Value;
pub use turns::of_backtest;

use crate::{
    arguments::ReportPaths,
    exit::{CannotStart, Exit, with_advice},
    job::{JobEnding, Tried},
    output::Output,
};

/// How much of a reply or of a write's arguments stands beside a failure. The JSON and the Markdown have the rest.
const LONGEST_QUOTE: usize = 600;

/// What one result means for the job.
#[derive(Clone, Copy, PartialEq)]
enum Grade {
    Good,
    /// It is no pass, but it does not fail this job.
    Tolerated,
    Failed,
    Unknown,
}

/// One case, or one turn of a backtest.
struct Entry<'a> {
    agent: String,
    name: String,
    /// The screen's word, such as `Regressed`.
    label: &'static str,
    grade: Grade,
    /// One sentence, such as `Attempts passed: Deployed 3 of 3, Draft 0 of 3`.
    message: String,
    /// What was expected and what happened. The terminal leaves out an entry that has none.
    details: Vec<Detail>,
    /// It is made when it is written, since a thousand of these would take more memory than all the rest.
    json: Box<dyn Fn() -> Value + 'a>,
}

enum Detail {
    Heading(String),
    Fact(&'static str, String),
}

pub struct JobReport<'a> {
    /// `test` or `backtest`.
    command: &'static str,
    /// The JSON's name for the entries.
    entries_key: &'static str,
    entries: Vec<Entry<'a>>,
    /// One for each agent.
    states: Vec<RunState>,
    finding: String,
    /// What the finding rests on.
    coverage: Option<String>,
    markdown: Box<dyn Fn() -> Vec<String> + 'a>,
    ending: JobEnding,
}

impl JobReport<'_> {
    /// Writes the files and prints the results. `refusal` is why a run did not start.
    pub fn deliver(
        mut self,
        refusal: Option<CannotStart>,
        ending: JobEnding,
        paths: &ReportPaths,
        output: &Output,
    ) -> Exit {
        self.ending = ending;
        self.ending.warnings.iter().for_each(|warning| output.warning(warning));
        match refusal {
            Some(CannotStart(why)) if self.states.iter().all(|state| state.phase == Phase::NotStarted) => {
                output.error(&why);
                terminal::print_what_is_left(&self.ending, output);
                return if self.ending.left_behind.is_empty() { Exit::NotStarted } else { Exit::LeftBehind };
            }
            refusal => self.ending.doubts.extend(refusal.map(|CannotStart(why)| why)),
        }
        let unwritten = paths.write(&self, output);
        self.ending.doubts.extend(unwritten);
        terminal::print(&self, output);
        self.exit()
    }

    fn exit(&self) -> Exit {
        let has = |grade: Grade| self.entries.iter().any(|entry| entry.grade == grade);
        let has_finished = self.states.iter().all(|state| state.phase == Phase::Finished);
        if !self.ending.left_behind.is_empty() {
            Exit::LeftBehind
        } else if !has_finished || !self.ending.doubts.is_empty() || has(Grade::Unknown) {
            Exit::CannotTell
        } else if has(Grade::Failed) {
            Exit::Failed
        } else {
            Exit::Passed
        }
    }

    /// Why the job cannot tell, beside what its entries say.
    fn doubts(&self) -> Vec<String> {
        let halts = self.states.iter().filter_map(why_it_stopped);
        halts.chain(self.ending.doubts.iter().cloned()).collect()
    }

    fn runs(&self) -> usize {
        self.states.iter().map(|state| state.spending.runs()).sum()
    }

    /// `None` unless a price is known for each agent that had runs.
    fn cost(&self) -> Option<f64> {
        self.states.iter().filter(|state| state.spending.runs() > 0).map(|state| state.spending.so_far()).sum()
    }

    fn last_line(&self) -> String {
        let cost = self.cost().filter(|_| self.runs() > 0).map(|cost| format!(", for about {}", dollars(cost)));
        let remark = match (self.ending.left_behind.is_empty(), self.doubts().is_empty()) {
            (false, _) => " Something is left behind.",
            (true, false) => " The job did not come to a clean end.",
            (true, true) => "",
        };
        format!("{} It took {}{}.{remark}", self.finding, counted(self.runs(), "real run"), cost.unwrap_or_default())
    }
}

impl Detail {
    fn quote(label: &'static str, text: &str) -> Self {
        Self::Fact(label, excerpt_of(&text.split_whitespace().join(" "), LONGEST_QUOTE))
    }

    /// `Draft, in 2 of 3 attempts`
    fn attempts(side: Side, some: usize, all: usize) -> Self {
        Self::Heading(format!("{}, in {some} of {}", side.label(), counted(all, "attempt")))
    }

    /// What the agent did in one turn. A reply after a rejected write is left out, since production would not give it.
    fn of_turn(turn: &Evidence) -> Vec<Self> {
        let actions = turn.compared_actions().into_iter().map(|deed| {
            Self::quote("Asked for", &format!("{} {}", deed.tool, deed.arguments.as_deref().unwrap_or_default()))
        });
        let reply = Some(&turn.reply).filter(|reply| !reply.is_empty() && !turn.was_refused);
        let reason = turn.reason.iter().map(|reason| Self::quote("Cause", reason));
        let details = actions.chain(reply.map(|reply| Self::quote("Reply", reply))).chain(reason).collect_vec();
        if details.is_empty() { vec![Self::Fact("Outcome", turn.without_actions())] } else { details }
    }

    /// The start of its line, and the rest.
    fn columns(&self) -> (String, &str) {
        match self {
            Self::Heading(text) => (format!("  {text}"), ""),
            Self::Fact(label, text) => (format!("    {label:<11}"), text),
        }
    }
}

/// In the screen's words, except where those speak of its buttons.
fn why_it_stopped(state: &RunState) -> Option<String> {
    let Phase::Halted(halt) = &state.phase else { return None };
    let detail = match halt {
        // Only a signal stops a run so, and the ending tells of that.
        Halt::Stop => return None,
        Halt::NotRejected(_) => "Retake plays nothing more after that.".into(),
        Halt::AtCap { spent: Some(_), .. } => "Another attempt would cost more than --max-cost allows.".into(),
        Halt::AtCap { spent: None, .. } => "Fruxon tells no cost for these runs, so --max-cost cannot be kept.".into(),
        Halt::OtherDraft => "Nothing was played on it. Discard this token's other drafts on the Prompt tab.".into(),
        Halt::Refused(error) => with_advice(error),
        _ => halt.detail(state.versions),
    };
    Some(format!("{}. {detail}", halt.title()))
}

/// The block of the Markdown that says where a run was made, and what its draft was.
fn source_of(command: &str, tried: &Tried) -> String {
    let draft =
        tried.name(span).filter(|_| tried.needs_a_temporary_draft()).map(|name| format!(" The draft is {name}."));
    format!("Run with `retake {command}`.{}", draft.unwrap_or_default())
}
