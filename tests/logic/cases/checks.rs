//! A check's verdict on one attempt.

use api::{call::decode, judge, outcome::Outcome};
use model::cases::{
    Check, CheckKind, Evidence, Expected, JudgeQuestion, Scores,
    Verdict::{self, Fail, Pass, Unknown},
    findings,
};
use proptest::prelude::*;

use super::samples::{ended, replied, result};
use crate::seeded;

fn check(kind: CheckKind, subject: &str) -> Check {
    Check::new(kind, subject, "0.7").unwrap()
}

fn verdict(kind: CheckKind, subject: &str, evidence: &Evidence) -> Verdict {
    result(&check(kind, subject), evidence).verdict
}

fn scored(score: Result<f64, &str>) -> (Verdict, String) {
    let (check, evidence, mut scores) = (check(CheckKind::ReplyJudge, "tone"), replied("Hi"), Scores::default());
    let question = JudgeQuestion::all(std::slice::from_ref(&check), &evidence).remove(0);
    scores.answer(question, score.map(|aggregate| judge::Judgement { aggregate, summary: None }).map_err(Into::into));
    let finding = findings(&[check], &evidence, &scores).remove(0);
    (finding.verdict, finding.reason)
}

#[test]
fn a_rejected_write_was_still_asked_for() {
    let evidence = Evidence { tools: vec!["crm.issue_refund".into()], was_refused: true, ..replied("Sorry") };
    for spelling in [
        "issue_refund",
        "issue refund",
        "issue-refund",
        "issueRefund",
        "crm__issue_refund",
        "CRM.Issue_Refund",
        "refund",
    ] {
        assert_eq!(verdict(CheckKind::ToolNotCalled, spelling, &evidence), Fail);
        assert_eq!(verdict(CheckKind::ToolCalled, spelling, &evidence), Pass);
    }
    assert_eq!(verdict(CheckKind::ToolNotCalled, "get_order", &evidence), Pass);
    assert_eq!(verdict(CheckKind::ToolCalled, "get_order", &evidence), Fail);
}

#[test]
fn after_a_gap_only_what_was_seen_decides() {
    let evidence = Evidence { has_gap: true, tools: vec!["crm.seen".into()], ..replied("seen") };
    let kinds =
        [CheckKind::ReplyContains, CheckKind::ReplyNotContains, CheckKind::ToolCalled, CheckKind::ToolNotCalled];
    assert_eq!(kinds.map(|kind| verdict(kind, "seen", &evidence)), [Pass, Fail, Pass, Fail]);
    assert_eq!(kinds.map(|kind| verdict(kind, "other", &evidence)), [Unknown; 4]);
}

#[test]
fn a_text_from_the_record_is_not_taken_for_a_reply() {
    let evidence = Evidence { recovered: "Ship it today".into(), has_gap: true, ..replied("") };
    for kind in [CheckKind::ReplyContains, CheckKind::ReplyNotContains] {
        let finding = result(&check(kind, "ship it"), &evidence);
        assert!(finding.verdict == Unknown && finding.reason.contains("blocked send"), "{finding:?}");
    }
    assert_eq!(JudgeQuestion::all(&[check(CheckKind::ReplyJudge, "tone")], &evidence), []);
    let outcomes = ["Replied", "Silent", "Failed"].map(|outcome| verdict(CheckKind::Outcome, outcome, &evidence));
    assert_eq!(outcomes, [Unknown, Unknown, Fail]);
}

#[test]
fn a_turn_that_failed_or_never_ran_lacks_nothing() {
    let endings = [ended(Outcome::Failed), Evidence::never_ran("No"), Evidence::unknown("Cut"), ended(Outcome::Silent)];
    let verdicts = |kind| endings.clone().map(|ending| verdict(kind, "x", &ending));
    assert_eq!([verdicts(CheckKind::ToolNotCalled), verdicts(CheckKind::NoWrite)], [[Fail, Unknown, Unknown, Pass]; 2]);
    assert_eq!(verdicts(CheckKind::ReplyNotContains), [Fail, Unknown, Unknown, Fail]);
}

#[test]
fn no_reply_lacks_a_phrase_only_where_silence_is_expected() {
    let checks = [check(CheckKind::ReplyNotContains, "cannot"), Check::Outcome(Expected::Silent)];
    assert_eq!(Verdict::of(&findings(&checks, &ended(Outcome::Silent), &Scores::default())), Pass);
}

#[test]
fn the_outcome_has_to_be_known() {
    let endings = [ended(Outcome::Silent), ended(Outcome::Replied), ended(Outcome::Failed), Evidence::unknown("Cut")];
    let verdicts = endings.map(|ending| verdict(CheckKind::Outcome, "Silent", &ending));
    assert_eq!(verdicts, [Pass, Fail, Fail, Unknown]);
}

#[test]
fn a_score_is_held_against_the_bar() {
    assert_eq!(scored(Ok(0.7)), (Pass, "It scored 0.7.".into()));
    assert_eq!(scored(Ok(0.33333)), (Fail, "It scored 0.33.".into()));
    assert_eq!(scored(Ok(0.6999)), (Fail, "It scored 0.6999.".into()));
    assert_eq!(scored(Err("It broke.")), (Unknown, "The judge gave no score. It broke.".into()));
    assert_eq!(scored(Ok(7.0)).0, Unknown);
    assert_eq!(verdict(CheckKind::ReplyJudge, "tone", &replied("Not asked yet")), Unknown);
    assert_eq!(verdict(CheckKind::ReplyJudge, "tone", &ended(Outcome::Silent)), Fail);
}

#[test]
fn the_judge_is_called_as_the_api_wants() {
    let write = judge::score(&"a".into(), &"m1".into(), "Hi", "Hello");
    assert_eq!(write.target.url("", &"acme".into()).unwrap(), "/v1/tenants/acme/agents/a:judge");
    assert_eq!(write.change.body.unwrap(), r#"{"output":"Hello","metricIds":["m1"],"input":"Hi"}"#);
    assert_eq!(decode::<judge::Judgement>(br#"{"aggregate":"0.5"}"#).unwrap().aggregate, 0.5);
    assert!(decode::<judge::Judgement>(br#"{"aggregate":null}"#).is_err());

    let listed = br#"[{"id":"old","key":"tone","isDeprecated":true},{"id":"new","key":"tone","name":null},{"id":"m3","key":"k3","name":"Polite Tone"}]"#;
    let metrics = (judge::metrics().decode)(listed).unwrap();
    let id_of = |metric: &str| {
        let question = JudgeQuestion { metric: metric.into(), sent: String::new(), reply: String::new() };
        question.metric_among(&metrics).map(|metric| metric.id.to_string())
    };
    assert_eq!([id_of("Tone"), id_of("old")], [Ok("new".into()), Ok("old".into())]);
    assert_eq!(id_of("polite tone"), Ok("m3".into()));
    assert_eq!(id_of("wit"), Err("This workspace has no metric “wit”.".into()));
}

#[test]
fn typed_checks_are_tidied_or_refused() {
    assert_eq!(Check::new(CheckKind::Outcome, " REPLIED ", ""), Ok(Check::Outcome(Expected::Replied)));
    assert_eq!(Check::new(CheckKind::ReplyJudge, "tone", " 0,7"), Ok(check(CheckKind::ReplyJudge, "tone")));
    for score in ["", "70", "-1", "NaN"] {
        assert!(Check::new(CheckKind::ReplyJudge, "tone", score).unwrap_err().contains("from 0 to 1"));
    }
    assert_eq!(Check::new(CheckKind::ReplyContains, " \n", ""), Err("The check needs a phrase".into()));
}

#[test]
fn an_attempt_has_its_worst_checks_verdict() {
    let (pass, fail) = (check(CheckKind::ReplyContains, "a"), check(CheckKind::ReplyContains, "z"));
    let unknown = check(CheckKind::ReplyJudge, "tone");
    let of = |checks: &[Check]| Verdict::of(&findings(checks, &replied("a"), &Scores::default()));
    assert_eq!(of(std::slice::from_ref(&pass)), Pass);
    assert_eq!([of(&[pass.clone(), unknown.clone()]), of(&[pass, fail, unknown]), of(&[])], [Unknown, Fail, Unknown]);
}

proptest! {
    #![proptest_config(seeded::cases(256))]

    #[test]
    fn a_gap_never_turns_a_verdict_into_its_opposite(
        replies in prop::collection::vec(("[ab]{1,3}", any::<bool>()), 0..4),
        tools in prop::collection::vec(("[ab]{1,3}", any::<bool>()), 0..4),
        subject in "[ab]{1,2}",
    ) {
        let evidence = |has_gap: bool| {
            let seen = |all: &[(String, bool)]| -> Vec<String> {
                all.iter().filter(|(_, hidden)| !(has_gap && *hidden)).map(|(text, _)| text.clone()).collect()
            };
            Evidence { has_gap, tools: seen(&tools), ..replied(&seen(&replies).join("\n\n")) }
        };
        for kind in CheckKind::ALL.iter().filter(|kind| ![CheckKind::Outcome, CheckKind::ReplyJudge].contains(kind)) {
            let (whole, cut) = (verdict(*kind, &subject, &evidence(false)), verdict(*kind, &subject, &evidence(true)));
            prop_assert!(whole != Unknown && (cut == whole || cut == Unknown));
        }
    }
}
