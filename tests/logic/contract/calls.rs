//! The URL and body of each call.

use api::{
    agents, approvals,
    call::{Target, Write},
    error::ApiError,
    ids::{Id, MessageId},
    paging::{Listed, Pager},
    reliability::{self, Interval, Origin, SeriesQuery, Window},
    runs,
    sandbox::{self, TurnRequest},
    topics::{self, TopicState},
};

fn id(text: &str) -> Id {
    text.into()
}

#[track_caller]
fn check(target: Target, path: &str) {
    assert_eq!(target.url("", &id("acme")).unwrap(), format!("/v1/tenants/acme{path}"));
}

#[track_caller]
fn check_list<T: Listed>(pager: Pager<T>, path: &str) {
    check(pager.next().unwrap().target, &format!("{path}pageSize=100"));
}

#[track_caller]
fn check_post<T>(write: Write<T>, path: &str, body: &str) {
    assert_eq!(write.change.body.as_deref(), Some(body));
    check(write.target, path);
}

#[test]
fn reads_go_to_their_paths() {
    let agent = &id("a");
    check(agents::health().target, "/auth/health");
    check(agents::get(agent).target, "/agents/a");
    check(agents::deploys(agent).target, "/agents/a/revisions/deploys");
    check(agents::prompt(agent, 3).target, "/agents/a/revisions/3/systemBlocks?runKind=CONVERSATION");
    check(agents::participant(&id("p")).target, "/participants/p");
    check(topics::get(agent, &id("t")).target, "/agents/a/topics/t");
    check(topics::search(agent, "a&b c").target, "/agents/a/topics:search?query=a%26b+c&limit=50");
    check(runs::get(agent, &id("r")).target, "/agents/a/executionRecords/r");
    check(runs::trace(agent, &id("r")).target, "/agents/a/executionRecords/r/trace");
    check(approvals::get(agent, &id("q")).target, "/agents/a/pendingApprovals/q");
    check(sandbox::draft(&id("s")).target, "/fruxon/sessions/s/draft");
    check(sandbox::stream(&id("s")), "/fruxon/sessions/s/stream");
}

#[test]
fn lists_ask_for_full_pages() {
    let agent = &id("a");
    check_list(agents::list(), "/agents?");
    check_list(agents::revisions(agent), "/agents/a/revisions?");
    check_list(agents::history(agent), "/agents/a/history?");
    check_list(topics::list(agent, None, None), "/agents/a/topics?");
    check_list(
        topics::list(agent, Some(TopicState::Idle), Some(&id("p"))),
        "/agents/a/topics?state=IDLE&participantId=p&",
    );
    check_list(topics::messages(agent, &id("t")), "/agents/a/topics/t/messages?");
    check_list(topics::episodes(agent, &id("t")), "/agents/a/topics/t/sessions?");
    check_list(approvals::pending(agent), "/pendingApprovals?agentId=a&status=PENDING&");
    check_list(sandbox::recorded(&id("s")), "/fruxon/sessions/s/messages?");
}

#[test]
fn a_series_names_one_revision_or_a_star() {
    for (revision, segment) in [(Some(4), "4"), (None, "*")] {
        let query =
            SeriesQuery { revision, interval: Interval::Week, origin: Origin::Test, window: Window { from: 1, to: 2 } };
        let path = format!("/agents/a/revisions/{segment}/reliabilityTimeseries?interval=WEEK&from=1&to=2&origin=TEST");
        check(reliability::timeseries(&id("a"), query).target, &path);
    }
}

#[test]
fn a_fork_sends_its_anchor_as_an_exact_integer() {
    let fork = sandbox::fork(&id("a"), MessageId(9_007_199_254_740_993));
    check_post(fork, "/fruxon/sessions:forkConversation", r#"{"agentId":"a","anchorMessageId":9007199254740993}"#);
}

#[test]
fn a_turn_always_says_whether_writes_are_held_and_names_a_policy_only_for_the_draft() {
    let check_turn = |hold_writes, use_draft, rest: &str| {
        let turn = TurnRequest { participant: id("p"), text: "a  b \nc".into(), hold_writes, use_draft };
        let body = format!(r#"{{"participantId":"p","text":"a  b \nc",{rest}}}"#);
        check_post(sandbox::send_turn(&id("s"), &turn), "/fruxon/sessions/s/turns", &body);
    };
    check_turn(true, false, r#""confirmToolCalls":true,"asyncExecutionMode":"FORCE_AWAIT""#);
    check_turn(false, true, r#""confirmToolCalls":false,"asyncExecutionMode":"FORCE_AWAIT","revisionPolicy":"DRAFT""#);
}

#[test]
fn a_held_write_is_answered_with_one_exact_word() {
    let path = "/agents/a/pendingApprovals/q:respond";
    check_post(approvals::respond(&id("a"), &id("q"), true), path, r#"{"text":"approve"}"#);
    check_post(approvals::respond(&id("a"), &id("q"), false), path, r#"{"text":"reject"}"#);
}

#[test]
fn the_other_posts_have_their_bodies() {
    let (session, path) = (&id("s"), "/fruxon/sessions/s/consults/o:answer");
    check_post(sandbox::answer_consult(session, &id("o"), Some("Yes")), path, r#"{"text":"Yes"}"#);
    check_post(sandbox::answer_consult(session, &id("o"), None), path, r#"{"text":"Declined","outcome":"declined"}"#);
    check_post(sandbox::close(session), "/fruxon/sessions/s:close", "{}");
    let preview = "/agents/a/revisions/3/draft:previewSystemBlocks";
    check_post(agents::draft_prompt(&id("a"), 3), preview, r#"{"runKind":"CONVERSATION"}"#);
}

#[test]
fn an_id_stays_one_segment_or_is_refused() {
    check(agents::get(&id("../a?b#c:d")).target, "/agents/..%2Fa%3Fb%23c%3Ad");
    for bad in ["", ".", ".."] {
        let refusal = Err(ApiError::UnusableId(bad.into()));
        assert_eq!(topics::get(&id(bad), &id("t")).target.url("", &id("acme")), refusal);
        assert_eq!(agents::health().target.url("", &id(bad)), refusal);
    }
}
