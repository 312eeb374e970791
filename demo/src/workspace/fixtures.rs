//! Bulk for tests of scale.

use super::{
    Agent, Episode, Row, Speaker, Topic, random_id, seeded,
    staging::{Casting, stage},
};
use crate::{
    clock::{DAY, HOUR, MINUTE, SECOND},
    script::{ACTING_CONVERSATIONS, Conversation, FILLER, ROUTINE_CONVERSATIONS},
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
    let script = ACTING_CONVERSATIONS.iter().find(|script| script.entries.len() == 1 && !script.hands_off());
    let script = script.expect("data/conversations/acting.toml has a write in one turn");
    let batch = Batch { name: "action", scripts: vec![script], first_message_id: 60_000_000, length: 20 * DAY };
    batch.stage(agent, count, now);
}

pub fn add_conversations(agent: &mut Agent, count: u16, now: i64) {
    let scripts = ROUTINE_CONVERSATIONS.iter().chain(&*ACTING_CONVERSATIONS).filter(|script| script.agent == agent.id);
    let batch = Batch { name: "extra", scripts: scripts.collect(), first_message_id: 70_000_000, length: DAY };
    batch.stage(agent, count, now);
}

/// Conversations that take turns among the scripts, spread evenly over `length` until an hour ago.
struct Batch {
    name: &'static str,
    scripts: Vec<&'static Conversation>,
    first_message_id: i64,
    length: i64,
}

impl Batch {
    fn stage(&self, agent: &mut Agent, count: u16, now: i64) {
        let mut first_message_id = self.first_message_id;
        for (number, script) in (0..i64::from(count)).zip(self.scripts.iter().cycle()) {
            let casting = Casting {
                topic_id: format!("{}-{number}", self.name),
                customer: format!("Customer {number}"),
                order: 50_000 + number as u32,
                start: now - HOUR - number * self.length / i64::from(count),
                first_message_id,
                last_failure: None,
            };
            first_message_id += 2 * script.entries.len() as i64;
            stage(agent, script, &casting, &mut seeded(&casting.topic_id));
        }
    }
}
