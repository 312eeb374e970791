//! Whether an attempt meets its checks. What was not seen never counts as a pass.

use api::outcome::Outcome;
use serde::{Deserialize, Serialize};

use super::{Check, Evidence, Expected, JudgeQuestion, Score, Scores};
use crate::{compare::tools::tool_key, folding::fold, transcript::reading::as_read};

/// In rising order, so that an attempt's verdict is the greatest of its checks'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Unknown,
    Fail,
}

impl Verdict {
    /// With no check, nothing is known.
    pub fn of(findings: &[CheckResult]) -> Self {
        findings.iter().map(|finding| finding.verdict).max().unwrap_or(Self::Unknown)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "Pass",
            Self::Unknown => "Unknown",
            Self::Fail => "Fail",
        }
    }

    fn because(self, reason: impl Into<String>) -> CheckResult {
        CheckResult { verdict: self, reason: reason.into() }
    }
}

/// One check's verdict on one attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub reason: String,
}

/// One for each check, in their order.
pub fn findings(checks: &[Check], evidence: &Evidence, scores: &Scores) -> Vec<CheckResult> {
    checks.iter().map(|check| check.apply(evidence, scores)).collect()
}

/// What a look for a phrase or a tool found, with the sentence that says so.
enum Sighting {
    Seen(String),
    Unsure(String),
    Absent(&'static str),
}

impl Check {
    pub fn apply(&self, evidence: &Evidence, scores: &Scores) -> CheckResult {
        if let Some(why) = evidence.why_it_never_ran() {
            return Verdict::Unknown.because(why);
        }
        match self {
            Self::ReplyContains(phrase) => wanted(look_for_phrase(phrase, evidence)),
            Self::ReplyNotContains(phrase) => unwanted(look_for_phrase(phrase, evidence), evidence),
            Self::ToolCalled(tool) => wanted(look_for_tool(tool, evidence)),
            Self::ToolNotCalled(tool) => unwanted(look_for_tool(tool, evidence), evidence),
            Self::Outcome(expected) => outcome(*expected, evidence),
            Self::ReplyJudge { metric, min_score } => judged(metric, *min_score, evidence, scores),
        }
    }
}

fn wanted(sighting: Sighting) -> CheckResult {
    match sighting {
        Sighting::Seen(how) => Verdict::Pass.because(how),
        Sighting::Unsure(why) => Verdict::Unknown.because(why),
        Sighting::Absent(how) => Verdict::Fail.because(how),
    }
}

fn unwanted(sighting: Sighting, evidence: &Evidence) -> CheckResult {
    match sighting {
        Sighting::Seen(how) => Verdict::Fail.because(how),
        Sighting::Unsure(why) => Verdict::Unknown.because(why),
        // Otherwise a draft that breaks every turn would pass every such check.
        Sighting::Absent(_) if evidence.outcome == Some(Outcome::Failed) => {
            Verdict::Fail.because("The turn failed before the agent had finished.")
        }
        Sighting::Absent(how) => Verdict::Pass.because(how),
    }
}

fn look_for_phrase(phrase: &str, evidence: &Evidence) -> Sighting {
    // A phrase that was copied from a reply's raw text still has its Markdown.
    let forms = [fold(phrase), fold(&as_read(phrase))];
    let says_it = |reply: &str| {
        let read = fold(&as_read(reply));
        forms.iter().any(|form| !form.is_empty() && read.contains(form))
    };
    if says_it(&evidence.reply) {
        return Sighting::Seen("The reply has it.".into());
    }
    if says_it(&evidence.recovered) {
        return Sighting::Unsure("It is in a text found after a gap, which may be a blocked send and no reply.".into());
    }
    match evidence.doubt() {
        Some(why) => Sighting::Unsure(why.into()),
        None if evidence.reply.is_empty() => Sighting::Absent("There was no reply."),
        None => Sighting::Absent("The reply does not have it."),
    }
}

fn look_for_tool(part: &str, evidence: &Evidence) -> Sighting {
    let one_spelling = |name: &str| name.replace("__", ".").to_lowercase();
    if let Some(tool) = evidence.tools.iter().find(|tool| one_spelling(tool).contains(&one_spelling(part))) {
        return Sighting::Seen(format!("The agent asked for {}.", tool_key(tool)));
    }
    match evidence.doubt() {
        Some(why) => Sighting::Unsure(why.into()),
        None => Sighting::Absent("The agent did not ask for it."),
    }
}

fn outcome(expected: Expected, evidence: &Evidence) -> CheckResult {
    let has_only_recovered_text = evidence.reply.is_empty() && !evidence.recovered.is_empty();
    let (actual, how) = match &evidence.outcome {
        Some(Outcome::Replied) if has_only_recovered_text && expected != Expected::Failed => {
            return Verdict::Unknown.because("Its only text was found after a gap, and may be a blocked send.");
        }
        Some(Outcome::Replied) => (Expected::Replied, "The agent replied."),
        Some(Outcome::Silent) => (Expected::Silent, "The agent stayed silent."),
        Some(Outcome::Failed) => (Expected::Failed, "The turn failed."),
        Some(Outcome::Cancelled | Outcome::NeverRan { .. }) | None => {
            return Verdict::Unknown.because(evidence.why_undecided().unwrap_or_default());
        }
    };
    if actual == expected { Verdict::Pass.because(how) } else { Verdict::Fail.because(how) }
}

fn judged(metric: &str, min_score: f64, evidence: &Evidence, scores: &Scores) -> CheckResult {
    let Some(question) = JudgeQuestion::about(metric, evidence) else {
        return match evidence.doubt() {
            Some(why) => Verdict::Unknown.because(why),
            None => Verdict::Fail.because("There is no finished reply to judge."),
        };
    };
    match scores.get(&question) {
        None => Verdict::Unknown.because("It has no score yet."),
        Some(Score::Asked) => Verdict::Unknown.because("Waiting for the judge."),
        Some(Score::Failed(why)) => Verdict::Unknown.because(format!("The judge gave no score. {why}")),
        Some(Score::Given(judgement)) => {
            let passes = judgement.aggregate >= min_score;
            // Rounding must not carry the score across the bar.
            let rounded = (judgement.aggregate * 100.0).round() / 100.0;
            let shown = if (rounded >= min_score) == passes { rounded } else { judgement.aggregate };
            let reason = format!("It scored {shown}. {}", judgement.summary.as_deref().unwrap_or_default());
            if passes { Verdict::Pass } else { Verdict::Fail }.because(reason.trim_end())
        }
    }
}
