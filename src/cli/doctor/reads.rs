//! Assumptions about the connection, and about single resources.

use api::{
    agents, drafts,
    error::{ApiError, LONGEST_AUTOMATIC_WAIT_S},
    excerpt::excerpt,
    hand_offs::{self, HandOff},
    reliability::{Origin, Window},
    revisions,
    runs::{self, RunFilter},
    tools,
};
use itertools::Itertools;
use model::{calendar::DAY, format::counted};

use super::{Checked, Examination, failed, held, untold};
use crate::native::CorsAnswer;

/// It is only a header's value. Nothing is sent there.
const FOREIGN_ORIGIN: &str = "https://retake.example";
const NEEDED_HEADERS: [&str; 3] = ["authorization", "content-type", "if-match"];
const ACTOR_HEADER: &str = "x-fruxon-actor";

/// A `*` stands for anything but the header that carries the token.
fn allows(list: &[String], value: &str) -> bool {
    list.iter().any(|allowed| allowed == value || (allowed == "*" && value != "authorization"))
}

/// `None` where the origin itself is not allowed.
async fn ask_as_a_page(on: &Examination<'_>, headers: &[&str]) -> Result<Option<CorsAnswer>, ApiError> {
    let url = drafts::get(&on.agent.id, 1).target.url(&on.settings.base_url, on.client.workspace())?;
    let answer = on.http.ask_as_a_page(&url, FOREIGN_ORIGIN, headers).await?;
    Ok(Some(answer).filter(|answer| allows(&answer.origins, FOREIGN_ORIGIN)))
}

pub async fn cross_origin(on: &Examination<'_>) -> Checked {
    let Some(answer) = ask_as_a_page(on, &NEEDED_HEADERS).await? else {
        return held("Not from just any origin: serve Retake behind a proxy.");
    };
    let headers = NEEDED_HEADERS.into_iter().filter(|name| !allows(&answer.headers, name));
    match headers.chain((!allows(&answer.methods, "put")).then_some("PUT")).join(" or ").as_str() {
        "" => held("They are allowed."),
        refused => failed(format!("Only in part: not with {refused}. Serve Retake behind a proxy.")),
    }
}

pub async fn actor_header(on: &Examination<'_>) -> Checked {
    let is_allowed =
        ask_as_a_page(on, &[ACTOR_HEADER]).await?.is_some_and(|answer| allows(&answer.headers, ACTOR_HEADER));
    held(if is_allowed { "It may." } else { "Not just any origin may." })
}

pub fn rate_limits(on: &Examination<'_>) -> Checked {
    match on.http.longest_wait_s() {
        None => untold("No request was limited, and the check provokes no limit."),
        Some(wait) if wait > LONGEST_AUTOMATIC_WAIT_S => failed(format!("A 429 asked for a wait of {wait} seconds.")),
        Some(_) => held(format!(
            "No 429 asked for more than {LONGEST_AUTOMATIC_WAIT_S} seconds. An idempotency key is not tried."
        )),
    }
}

fn last_four_weeks(on: &Examination<'_>) -> Window {
    Window { from: on.now - 28 * DAY, to: on.now }
}

pub async fn total_count(on: &Examination<'_>) -> Checked {
    let filter = RunFilter::within(last_four_weeks(on), None, Origin::Production);
    let page = on.client.get(runs::list(&on.agent.id, filter).count()).await?;
    match page.total_count.filter(|total| *total > 0) {
        Some(_) => held("The list of the last 28 days tells it."),
        None if page.items.is_empty() => untold("The agent has no runs in the last 28 days."),
        None => held("It does not, so Retake will compare no actions around a deploy."),
    }
}

pub async fn hand_offs(on: &Examination<'_>) -> Checked {
    let listed = on.client.next_page(&mut hand_offs::opened_within(&on.agent.id, last_four_weeks(on))).await?;
    let is_placed = |hand_off: &HandOff| {
        hand_off.opened_at.is_some() && (hand_off.topic_id.is_some() || hand_off.customer_participant_id.is_some())
    };
    match listed.iter().filter(|hand_off| !is_placed(hand_off)).count() {
        _ if listed.is_empty() => untold("The agent has no hand-off in the last 28 days."),
        0 => held("Each recent hand-off names its time, and its customer or conversation."),
        unplaced => failed(format!("Retake can match no run with {}.", counted(unplaced, "recent hand-off"))),
    }
}

pub async fn built_in_tools(on: &Examination<'_>) -> Checked {
    match on.client.next_page(&mut tools::list(&"system".into())).await {
        Ok(listed) if !listed.is_empty() => held("They can."),
        Err(error) if !matches!(error.status(), Some(400 | 404 | 405)) => Err(error),
        _ => held("They cannot, so Retake knows a hand-off by its name alone."),
    }
}

pub async fn draft_bases(on: &Examination<'_>) -> Checked {
    match on.client.get(drafts::list(&on.agent.id)).await?.as_slice() {
        [] => untold("This token has no draft of the agent."),
        listed if listed.iter().all(|draft| draft.base_revision.is_some()) => held("Each one does."),
        _ => failed("One does not, so a draft on an older revision will not be found."),
    }
}

pub async fn service_account(on: &Examination<'_>) -> Checked {
    if !on.settings.token().starts_with("fx_sat_") {
        return untold("This token is not a service account's.");
    }
    if on.client.get(drafts::list(&on.agent.id)).await?.is_empty() {
        return untold("This one has none, and the check saves none. `retake test --prompt` will tell.");
    }
    held("This one has a draft.")
}

pub async fn dialogue_profile(on: &Examination<'_>) -> Checked {
    let Some(deployed) = on.agent.deployed_revision() else { return untold("No revision is deployed.") };
    let payload = on.client.get(revisions::get(&on.agent.id, deployed)).await?;
    match payload.tree().pointer("/definition/dialogueProfile").and_then(|profile| profile.as_object()) {
        None => untold("The deployed revision has none."),
        Some(profile) => {
            held(format!("It has the keys {}. The editor will link to the console for it.", profile.keys().join(", ")))
        }
    }
}

pub async fn deployer(on: &Examination<'_>) -> Checked {
    match on.client.get(agents::deploys(&on.agent.id)).await?.iter().find_map(|deploy| deploy.created_by.as_ref()) {
        None => untold("No deploy of the agent names who made it."),
        Some(who) => held(format!("The history will show it as “{}”.", excerpt(who))),
    }
}

pub async fn failed_connector(on: &Examination<'_>) -> Checked {
    let deploys = on.client.get(agents::deploys(&on.agent.id)).await?;
    // Only of the latest deploy is it known what became of it.
    let latest = deploys.iter().max_by_key(|deploy| deploy.created_at);
    match latest.filter(|deploy| !deploy.failed_connectors().is_empty()) {
        None => untold("No connector failed in the agent's latest deploy."),
        Some(deploy) if on.agent.deployed_revision() == Some(deploy.target_revision) => {
            held("It goes live all the same.")
        }
        Some(_) => held("It does not go live."),
    }
}
