//! Series, runs, traces and conversations tell one story.

use serde_json::Value;

use crate::client::{AGENT, Client, DAY, HOUR, list, number, text};

async fn points(client: &Client, revision: &str, query: &str) -> Vec<Value> {
    list(&client.get(&format!("{AGENT}/revisions/{revision}/reliabilityTimeseries?{query}")).await["points"]).to_vec()
}

fn total(points: &[Value], key: &str) -> i64 {
    points.iter().map(|point| number(&point[key])).sum()
}

/// When the bad deploy, its rollback and the harmless deploy happened.
async fn story(client: &Client) -> [i64; 3] {
    let deploys = client.get(&format!("{AGENT}/revisions/deploys")).await;
    [2, 1, 0].map(|index| number(&deploys[index]["createdAt"]))
}

#[tokio::test]
async fn each_bucket_counts_its_listed_runs_except_the_pre_gated() {
    let client = Client::start();
    for origin in ["PRODUCTION", "TEST"] {
        let (from, to) = (client.now - 8 * DAY, client.now);
        let buckets = points(&client, "*", &format!("interval=HOUR&origin={origin}&from={from}&to={to}")).await;
        let query = format!("origin={origin}&startTime={from}&endTime={}", to - 1);
        let listed = client.all(&format!("{AGENT}/executionRecords?{query}")).await;
        let counted: Vec<_> = listed.iter().filter(|run| run["relevanceOutcome"].is_null()).collect();
        assert_eq!(counted.len() < listed.len(), origin == "PRODUCTION");
        assert_eq!(total(&buckets, "executionCount"), counted.len() as i64);
        assert!(buckets.len() < 8 * 24, "quiet hours are left out");
        for bucket in &buckets {
            let start = number(&bucket["bucketStartMs"]);
            let runs = || counted.iter().filter(|run| (start..start + HOUR).contains(&number(&run["startTime"])));
            assert_eq!(bucket["executionCount"], runs().count());
            assert_eq!(bucket["errorCount"], runs().filter(|run| run["status"] == "FAILED").count());
        }
    }
}

#[tokio::test]
async fn old_buckets_are_summarized_and_one_day_is_missing() {
    let client = Client::start();
    let today = client.now / DAY * DAY;
    let days = points(&client, "*", &format!("from={}&to={today}", today - 90 * DAY)).await;
    assert_eq!(days.len(), 89);
    let summarized: Vec<_> = days.iter().filter(|day| day["summarized"] == true).collect();
    assert_eq!(summarized.len(), 30);
    assert!(summarized.iter().all(|day| day["p95DurationMs"].is_null() && day["avgDurationMs"].is_number()));
    assert!(client.all(&format!("{AGENT}/executionRecords?endTime={}", today - 60 * DAY - 1)).await.is_empty());

    let weeks = points(&client, "*", "interval=WEEK").await;
    assert!(weeks.iter().all(|week| number(&week["bucketStartMs"]) % (7 * DAY) == 0));
}

#[tokio::test]
async fn end_time_is_inclusive_and_to_is_not() {
    let client = Client::start();
    let failed = client.get(&format!("{AGENT}/executionRecords?status=FAILED")).await;
    let start = number(&failed["items"][0]["startTime"]);
    assert_eq!(client.all(&format!("{AGENT}/executionRecords?startTime={start}&endTime={start}")).await.len(), 1);
    assert!(points(&client, "*", &format!("from={}&to={start}", start - 1)).await.is_empty());
    assert_eq!(points(&client, "*", &format!("from={start}&to={}", start + 1)).await.len(), 1);
}

#[tokio::test]
async fn the_deploy_story_holds_on_any_weekday_and_at_any_hour() {
    for step in 0..14 {
        let client = Client::start_with(&[], 20_000 * DAY + step * 13 * HOUR);
        let [bad, rollback, harmless] = story(&client).await;
        let error_rate = async |revision, from: i64, to: i64| {
            let points = points(&client, revision, &format!("from={from}&to={to}")).await;
            total(&points, "errorCount") as f64 / total(&points, "executionCount") as f64
        };
        assert!(error_rate("4", bad - 7 * DAY, bad).await < 0.03);
        assert!(error_rate("5", bad, rollback).await > 0.14);
        let recovered = error_rate("4", rollback, harmless).await;
        assert!((error_rate("6", harmless, client.now).await - recovered).abs() < 0.015, "step {step}");

        let failed = client.all(&format!("{AGENT}/executionRecords?status=FAILED&agentRevision=5")).await;
        for day in bad / DAY..=rollback / DAY {
            let of_day = failed.iter().filter(|run| number(&run["startTime"]) / DAY == day);
            assert!(of_day.filter(|run| run["destinations"].is_array()).count() >= 3, "step {step}");
        }
    }
}

#[tokio::test]
async fn the_spike_has_the_same_runs_on_any_weekday_and_at_any_hour() {
    let spike_seen_at = async |now: i64| {
        let today = now / DAY * DAY;
        let window = format!("startTime={}&endTime={}", today - 9 * DAY, today - 5 * DAY);
        let runs = Client::start_with(&[], now).all(&format!("{AGENT}/executionRecords?status=FAILED&{window}")).await;
        runs.iter().map(|run| (run["id"].clone(), today - number(&run["startTime"]))).collect::<Vec<_>>()
    };
    let first = spike_seen_at(20_000 * DAY).await;
    assert!(first.len() > 50);
    for day in 1..7 {
        assert_eq!(spike_seen_at((20_000 + day) * DAY + day * 3 * HOUR).await, first, "day {day}");
    }
}

#[tokio::test]
async fn a_list_without_an_origin_has_production_runs_alone() {
    let client = Client::start();
    let count = async |filter| number(&client.get(&format!("{AGENT}/executionRecords?{filter}")).await["totalCount"]);
    assert!(count("origin=TEST").await > 0);
    assert_eq!(count("").await, count("origin=PRODUCTION").await);
}

#[tokio::test]
async fn a_run_with_a_customer_leads_to_a_row_that_forks() {
    let client = Client::start();
    let runs = client.all(&format!("{AGENT}/executionRecords?agentRevision=5")).await;
    let with_customer: Vec<_> = runs.iter().filter(|run| run["destinations"].is_array()).collect();
    assert!(with_customer.len() * 2 < runs.len());
    for run in with_customer {
        let participant = text(&run["destinations"][0]["participantId"]);
        let mut rows = Vec::new();
        for topic in client.all(&format!("{AGENT}/topics?participantId={participant}")).await {
            if topic["isSandbox"] == false {
                rows.extend(client.all(&format!("{AGENT}/topics/{}/messages?", text(&topic["id"]))).await);
            }
        }
        let reply = rows.iter().find(|row| row["executionRecordId"] == run["id"]);
        assert_eq!(reply.is_none(), run["status"] == "FAILED");
        let is_just_before =
            |row: &&Value| (0..1_000).contains(&(number(&run["startTime"]) - number(&row["createdAt"])));
        let row = reply.or_else(|| rows.iter().find(is_just_before)).unwrap();
        client.fork(text(&row["id"]).parse().unwrap()).await;

        let trace = client.get(&format!("{AGENT}/executionRecords/{}/trace", text(&run["id"]))).await;
        assert_eq!(trace["trace"]["traces"][0]["error"].is_string(), reply.is_none());
    }
}

#[tokio::test]
async fn the_showcase_leads_the_list_and_nothing_lies_in_the_future() {
    let client = Client::start();
    let topics = client.get(&format!("{AGENT}/topics")).await;
    assert_eq!(topics["items"][0]["id"], "wrong-return-window");
    assert!(number(&topics["items"][0]["lastActivityAt"]) < client.now);
}

#[tokio::test]
async fn the_fixtures_add_agents_and_a_long_topic() {
    let client = Client::start_with(&["--extra-agents", "120", "--long-topic", "2501"], retake_demo::now_ms());
    assert_eq!(client.all("agents?query=store-").await.len(), 120);
    let rows = client.all("agents/billing-help/topics/long/messages?").await;
    assert_eq!(rows.len(), 2501);
    assert!(text(&rows[0]["content"]).contains("Message 2501:"));
    assert!(rows.is_sorted_by(|newer, older| text(&newer["id"]) > text(&older["id"])));
}

#[tokio::test]
async fn a_flag_counts_cut_buckets_whole() {
    let client = Client::start_with(&["--whole-buckets"], retake_demo::now_ms());
    let day = client.now / DAY * DAY - 3 * DAY;
    let whole = points(&client, "*", &format!("from={day}&to={}", day + DAY)).await;
    assert_eq!(whole.len(), 1);
    assert_eq!(points(&client, "*", &format!("from={}&to={}", day + HOUR, day + 2 * HOUR)).await, whole);
}
