//! Whether an attempt meets its checks. What was not seen never counts as a pass.

use api::outcome::Outcome;
use serde::{Deserialize, Serialize};

use super::{Check, Evidence, Expected, Scores, on_replies, on_tools};

/// In rising order, so that an attempt's verdict is the greatest of its checks'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Unknown,
    Fail,
}

impl Verdict {
    /// With no check, nothing is known.
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a CheckResult>) -> Self {
        findings.into_iter().map(|finding| finding.verdict).max().unwrap_or(Self::Unknown)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Pass => "Pass",
            Self::Unknown => "Unknown",
            Self::Fail => "Fail",
        }
    }

    pub fn because(self, reason: impl Into<String>) -> CheckResult {
        CheckResult { verdict: self, reason: reason.into() }
    }
}

/// One check's verdict on one attempt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub verdict: Verdict,
    /// What happened, as far as it bears on the check.
    pub reason: String,
}

/// One for each of a turn's checks, in their order.
pub fn findings(checks: &[Check], evidence: &Evidence, scores: &Scores) -> Vec<CheckResult> {
    if let Some(why) = evidence.why_it_never_ran() {
        return vec![Verdict::Unknown.because(why); checks.len()];
    }
    let expects_silence = checks.contains(&Check::Outcome(Expected::Silent));
    let result = |check: &Check| match check {
        Check::ReplyContains(phrase) => on_replies::phrases(std::slice::from_ref(phrase), evidence).wanted(),
        Check::ReplyContainsAny(phrases) => on_replies::phrases(phrases, evidence).wanted(),
        Check::ReplyNotContains(phrase) => on_replies::lacks(phrase, evidence, expects_silence),
        Check::ReplyMatches(pattern) => on_replies::pattern(pattern, evidence).wanted(),
        Check::ReplyJudge { metric, min_score } => on_replies::judged(metric, *min_score, evidence, scores),
        Check::ToolCalled(tool) => on_tools::call(tool, evidence).wanted(),
        Check::ToolNotCalled(tool) => on_tools::call(tool, evidence).unwanted(evidence),
        Check::ToolOrder(tools) => on_tools::order(tools, evidence).wanted(),
        Check::Write(write) => on_tools::write(write, evidence),
        Check::NoWrite(()) => on_tools::any_write(evidence).unwanted(evidence),
        Check::Outcome(expected) => outcome(*expected, evidence),
    };
    checks.iter().map(result).collect()
}

/// What a look for a phrase or a tool found, with the sentence that says so.
pub(super) enum Sighting {
    Seen(String),
    Unsure(String),
    Absent(String),
}

impl Sighting {
    /// It is absent only if nothing could have hidden it.
    pub fn not_seen(doubt: Option<&str>, how: impl Into<String>) -> Self {
        doubt.map_or_else(|| Self::Absent(how.into()), |why| Self::Unsure(why.into()))
    }

    pub fn wanted(self) -> CheckResult {
        match self {
            Self::Seen(how) => Verdict::Pass.because(how),
            Self::Unsure(why) => Verdict::Unknown.because(why),
            Self::Absent(how) => Verdict::Fail.because(how),
        }
    }

    pub fn unwanted(self, evidence: &Evidence) -> CheckResult {
        match self {
            Self::Seen(how) => Verdict::Fail.because(how),
            Self::Unsure(why) => Verdict::Unknown.because(why),
            // Otherwise a draft that breaks every turn would pass every such check.
            Self::Absent(_) if evidence.outcome == Some(Outcome::Failed) => {
                Verdict::Fail.because("The turn failed before the agent had finished.")
            }
            Self::Absent(how) => Verdict::Pass.because(how),
        }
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
