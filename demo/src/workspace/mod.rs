//! The workspace's past. Series, run lists, traces and transcripts are all views of these runs and topics.

mod agent;
mod fixtures;
mod history;
mod mishaps;
mod payload;
mod run;
mod staging;
mod topic;
mod traffic;
mod upkeep;

use std::hash::{DefaultHasher, Hash, Hasher};

use fastrand::Rng;
use uuid::Uuid;

pub use agent::Agent;
pub use history::{Draft, History};
pub use payload::Payload;
pub use run::{Origin, Replay, Run, Status};
pub use topic::{Episode, Row, Speaker, Topic};
pub use traffic::add_live_run;
pub use upkeep::{FORK_RUN_COST, Upkeep, dollars};

use crate::{
    Options,
    problem::{Answer, Problem},
    script::{AGENTS, WRITTEN_CONVERSATIONS},
};

pub struct Workspace {
    pub agents: Vec<Agent>,
}

impl Workspace {
    pub fn generate(options: &Options, now: i64) -> Self {
        let mut agents: Vec<_> = AGENTS.iter().map(|script| Agent::new(script, now)).collect();
        agents.retain(|agent| !options.calm || agent.history.revision(agent.history.current()).regression.is_none());
        for agent in &mut agents {
            for conversation in WRITTEN_CONVERSATIONS.iter().filter(|written| written.agent == agent.script.id) {
                staging::stage_written(agent, conversation, now);
            }
        }
        if options.long_topic > 0 {
            agents[1].topics.push(fixtures::long_topic(options.long_topic, now));
        }
        fixtures::add_actions(&mut agents[1], options.extra_actions, now);
        fixtures::add_conversations(&mut agents[0], options.extra_conversations, now);
        agents.extend((1..=options.extra_agents).map(|number| fixtures::extra_agent(number, now)));
        for (index, agent) in agents.iter_mut().enumerate() {
            traffic::generate(agent, index, now);
            agent.runs.sort_by_key(|run| run.start);
        }
        Self { agents }
    }

    pub fn agent(&self, id: &str) -> Answer<&Agent> {
        self.agents.iter().find(|agent| agent.id == id).ok_or_else(|| Problem::not_found("The agent"))
    }

    pub fn agent_mut(&mut self, id: &str) -> Answer<&mut Agent> {
        self.agents.iter_mut().find(|agent| agent.id == id).ok_or_else(|| Problem::not_found("The agent"))
    }
}

/// The same seed gives the same numbers on every start, so ids and links survive a restart.
pub fn seeded(seed: impl Hash) -> Rng {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    Rng::with_seed(hasher.finish())
}

pub fn random_id(rng: &mut Rng) -> Uuid {
    uuid::Builder::from_random_bytes(rng.u128(..).to_le_bytes()).into_uuid()
}
