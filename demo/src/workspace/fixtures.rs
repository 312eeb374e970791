//! Bulk for tests of scale.

use super::staging::{Casting, stage};
use super::{Agent, Episode, Row, Speaker, Topic, random_id, seeded};
use crate::{
    clock::{DAY, HOUR},
    script::ACTING_CONVERSATIONS,
};
use crate::{
    clock::{MINUTE, SECOND},
    script::FILLER,
};

const ROWS_PER_EPISODE: usize = 1_000;
const ROW_SPACING: i64 = 20 * SECOND;

pub fn extra_agent(number: u32, now: i64) -> Agent {
    let mut rng = seeded(number);
    let script = &FILLER.extra_agent;
    let place = &FILLER.extra_agent_places[number as usize % FILLER.extra_agent_places.len()];
    Agent {
        id: format!("{}-{number:03}", script.id),
        name: format!("{} {number:03}, {place}", script.name),
        volume_factor: 0.2 + 1.6 * rng.f64(),
        // Their error rates differ, but none is so high that the agent needs attention.
        error_factor: 0.2 + 2.5 * rng.f64().powi(4),
        ..Agent::new(script, now)
    }
}

/// Customer and agent take turns. Each row's text carries its position, from 1, and no row has a run.
pub fn long_topic(row_count: u32, now: i64) -> Topic {
    let script = &FILLER.long_topic;
    let mut rng = seeded(&script.id);
    let start = now - 5 * MINUTE - i64::from(row_count) * ROW_SPACING;
    let mut topic = Topic::new(script.id.clone(), script.customer.clone(), &script.goal, script.order, start);
    for index in 0..row_count as usize {
        let at = start + index as i64 * ROW_SPACING;
        if index.is_multiple_of(ROWS_PER_EPISODE) {
            if let Some(previous) = topic.episodes.last_mut() {
                previous.ended = Some((at, "SYSTEM"));
            }
            topic.episodes.push(Episode { id: random_id(&mut rng), started: at, ended: None });
        }
        topic.last_activity = at;
        topic.rows.push(Row {
            id: script.first_message_id + index as i64,
            at,
            speaker: if index.is_multiple_of(2) { Speaker::Customer } else { Speaker::Agent },
            entry: &script.entries[index / 2 % script.entries.len()],
            order: index as u32 + 1,
            episode: topic.episodes[index / ROWS_PER_EPISODE].id,
            run: None,
        });
    }
    topic
}

pub fn add_actions(agent: &mut Agent, count: u16, now: i64) {
    const FIRST_MESSAGE_ID: i64 = 60_000_000;
    let script = ACTING_CONVERSATIONS.iter().find(|script| script.entries.len() == 1 && !script.hands_off());
    let script = script.expect("data/conversations/acting.toml has a write in one turn");
    for number in 0..i64::from(count) {
        let casting = Casting {
            topic_id: format!("action-{number}"),
            customer: format!("Customer {number}"),
            order: 50_000 + number as u32,
            start: now - HOUR - number * 20 * DAY / i64::from(count),
            first_message_id: FIRST_MESSAGE_ID + 2 * number,
            last_failure: None,
        };
        stage(agent, script, &casting, &mut seeded(&casting.topic_id));
    }
}
