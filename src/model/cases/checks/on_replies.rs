//! The checks on what the agent wrote.

use api::{excerpt::excerpt, outcome::Outcome};

use super::{
    CheckResult, Evidence, JudgeQuestion, Score, Scores, Verdict, pattern::Pattern, phrase::ReadReply,
    verdict::Sighting,
};

/// Any one of them is enough.
pub(super) fn phrases(phrases: &[String], evidence: &Evidence) -> Sighting {
    let found = |reply: &ReadReply<'_>| {
        let phrase = phrases.iter().find(|phrase| reply.has(phrase))?;
        Some(format!("The reply has “{}”.", reply.words_around(phrase, true).unwrap_or_else(|| excerpt(phrase))))
    };
    let missing = |reply: &ReadReply<'_>| {
        let lack = if phrases.len() == 1 { "The reply does not have it." } else { "The reply has none of them." };
        match phrases.iter().find_map(|phrase| reply.words_around(phrase, false)) {
            Some(near_miss) => format!("{lack} It has “{near_miss}”."),
            None => lack.into(),
        }
    };
    look(evidence, found, missing)
}

pub(super) fn lacks(phrase: &str, evidence: &Evidence, expects_silence: bool) -> CheckResult {
    match phrases(&[phrase.to_owned()], evidence) {
        // Otherwise a draft that stops answering would pass.
        Sighting::Absent(how) if evidence.outcome == Some(Outcome::Silent) && !expects_silence => {
            Verdict::Fail.because(how)
        }
        sighting => sighting.unwanted(evidence),
    }
}

pub(super) fn pattern(pattern: &str, evidence: &Evidence) -> Sighting {
    let pattern = match Pattern::new(pattern) {
        Ok(pattern) => pattern,
        Err(why) => return Sighting::Unsure(format!("{why}.")),
    };
    let found = |reply: &ReadReply<'_>| {
        let found = reply.texts.iter().find_map(|text| pattern.find(text))?;
        Some(format!("The reply has “{}”.", excerpt(found)))
    };
    look(evidence, found, |_| "Nothing in the reply matches it.".into())
}

/// `found` and `missing` each say so in a sentence.
fn look(
    evidence: &Evidence,
    found: impl Fn(&ReadReply<'_>) -> Option<String>,
    missing: impl Fn(&ReadReply<'_>) -> String,
) -> Sighting {
    let [reply, recovered] =
        [&evidence.reply, &evidence.recovered].map(|text| (!text.is_empty()).then(|| ReadReply::new(text)));
    if let Some(how) = reply.as_ref().and_then(&found) {
        return Sighting::Seen(how);
    }
    if recovered.as_ref().and_then(found).is_some() {
        return Sighting::Unsure("It is in a text found after a gap, which may be a blocked send and no reply.".into());
    }
    Sighting::not_seen(evidence.doubt(), reply.as_ref().map_or("There was no reply.".into(), missing))
}

pub(super) fn judged(metric: &str, min_score: f64, evidence: &Evidence, scores: &Scores) -> CheckResult {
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
