//! Plays a conversation's script into the past, as a topic and the runs that wrote it.

use fastrand::Rng;

use super::{Agent, Episode, Row, Run, Speaker, Status, Topic, random_id, seeded};
use crate::{
    clock::{MINUTE, SECOND},
    script::{Conversation, Entry, EntryKind},
};

/// What differs between two performances of one script.
pub struct Casting {
    pub topic_id: String,
    pub customer: String,
    pub order: u32,
    pub start: i64,
    pub first_message_id: i64,
    /// Makes the last run fail with this error, and leave no reply.
    pub last_failure: Option<&'static str>,
}

pub fn stage_written(agent: &mut Agent, script: &'static Conversation, now: i64) {
    let casting = Casting {
        topic_id: script.id.clone(),
        customer: script.customer.clone(),
        order: script.order,
        start: now - script.started_minutes_ago * MINUTE,
        first_message_id: script.first_message_id,
        last_failure: None,
    };
    stage(agent, script, &casting, &mut seeded(&script.id));
}

pub fn stage(agent: &mut Agent, script: &'static Conversation, casting: &Casting, rng: &mut Rng) {
    let topic =
        Topic::new(casting.topic_id.clone(), casting.customer.clone(), &script.goal, casting.order, casting.start);
    let mut stage = Stage { agent, topic, casting, rng, time: casting.start };
    for (index, entry) in script.entries.iter().enumerate() {
        stage.play(entry, casting.last_failure.filter(|_| index + 1 == script.entries.len()));
    }
    (stage.topic.state, stage.topic.outcome) = match casting.last_failure {
        Some(_) => ("ABANDONED", None),
        None => (script.state.as_str(), script.outcome.as_deref()),
    };
    if stage.topic.state == "RESOLVED" {
        stage.end_episode("AGENT_CLOSED");
    }
    stage.agent.topics.push(stage.topic);
}

struct Stage<'a> {
    agent: &'a mut Agent,
    topic: Topic,
    casting: &'a Casting,
    rng: &'a mut Rng,
    time: i64,
}

impl Stage<'_> {
    fn play(&mut self, entry: &'static Entry, failure: Option<&'static str>) {
        self.time += entry.after_minutes * MINUTE;
        match entry.kind {
            EntryKind::Customer | EntryKind::AwaitingApproval => {
                self.add_row(Speaker::Customer, entry);
                self.run(entry, failure);
            }
            EntryKind::Greeting | EntryKind::Scheduled | EntryKind::ApiCall => self.run(entry, failure),
            EntryKind::CustomerToColleague => self.add_row(Speaker::Customer, entry),
            EntryKind::Colleague => self.add_row(Speaker::Colleague, entry),
            EntryKind::Platform => self.add_row(Speaker::Platform, entry),
            EntryKind::Unattributed => self.add_row(Speaker::Unattributed, entry),
            EntryKind::Note => self.add_row(Speaker::AgentNote, entry),
            EntryKind::EpisodeEnd => self.end_episode(&entry.text),
        }
        self.time += self.rng.i64(25 * SECOND..70 * SECOND);
    }

    fn run(&mut self, entry: &'static Entry, failure: Option<&'static str>) {
        let failure = failure.or(entry.agent.failure.as_deref());
        let status = match (entry.kind, failure) {
            (EntryKind::AwaitingApproval, _) => Status::WaitingForAsync,
            (_, Some(_)) => Status::Failed,
            (_, None) => Status::Completed,
        };
        let episode = self.open_episode().id;
        let start = self.time + self.rng.i64(80..400);
        let revision = self.agent.history.deployed_at(start);
        let id = random_id(self.rng);
        let duration = self.agent.draw_duration(revision, self.rng);
        self.agent.runs.push(Run {
            status,
            failure,
            participant: Some(self.topic.participant),
            episode: Some(episode),
            is_undelivered: entry.is_undelivered,
            ..Run::new(id, revision, start, duration, entry, self.casting.order)
        });
        if entry.agent.first_reply.is_some() {
            self.time = start + duration / 4;
            let row = Row { run: Some(id), ..self.next_row(Speaker::AgentFirst, entry) };
            self.topic.rows.push(row);
        }
        self.time = start + duration;
        if status == Status::Completed && entry.agent.reply.is_some() {
            let row = Row { run: Some(id), ..self.next_row(Speaker::Agent, entry) };
            self.topic.rows.push(row);
        }
    }

    fn add_row(&mut self, speaker: Speaker, entry: &'static Entry) {
        let row = self.next_row(speaker, entry);
        self.topic.rows.push(row);
    }

    fn next_row(&mut self, speaker: Speaker, entry: &'static Entry) -> Row {
        self.topic.last_activity = self.time;
        let id = self.casting.first_message_id + self.topic.rows.len() as i64;
        Row { id, at: self.time, speaker, entry, order: self.casting.order, episode: self.open_episode().id, run: None }
    }

    fn open_episode(&mut self) -> Episode {
        if let Some(open) = self.topic.episodes.last().filter(|episode| episode.ended.is_none()) {
            return *open;
        }
        let episode = Episode { id: random_id(self.rng), started: self.time, ended: None };
        self.topic.episodes.push(episode);
        episode
    }

    fn end_episode(&mut self, cause: &'static str) {
        if let Some(episode) = self.topic.episodes.last_mut() {
            episode.ended.get_or_insert((self.time, cause));
        }
    }
}
