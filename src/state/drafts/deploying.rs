//! One agent's deploys as views see them.

use api::ids::Id;
use engine::deploying::Deployer;
use leptos::prelude::*;
use model::authoring::{
    access::Action,
    deploy::{DeployPlan, Deploying},
};

use super::{Access, Drafts};
use crate::{agent::use_agent, followed::Followed, queries::agent_key, session::use_session};

#[derive(Clone, Copy)]
pub struct FollowedDeployer {
    drafts: Drafts,
    agent: StoredValue<Id>,
    deployer: StoredValue<Deployer, LocalStorage>,
    pub state: Followed<Deploying>,
}

/// The current agent's.
pub fn use_deployer() -> FollowedDeployer {
    let drafts = Drafts::of(use_session());
    let agent = use_agent().id();
    drafts.entry(drafts.deployers, &agent, |store| {
        let deployer = Deployer::new(store, &agent);
        FollowedDeployer {
            drafts,
            agent: StoredValue::new(agent.clone()),
            state: Followed::new(&deployer.state),
            deployer: StoredValue::new_local(deployer),
        }
    })
}

impl FollowedDeployer {
    pub fn deploy(self, access: Access, plan: DeployPlan) {
        let deployer = self.deployer.get_value();
        self.drafts.on_click(access, Action::Deploy, self.key(), async move { deployer.deploy(plan).await });
    }

    pub fn look_again(self) {
        let deployer = self.deployer.get_value();
        if !deployer.state.read().lost.is_empty() {
            self.drafts.run(self.key(), async move { deployer.look_again().await });
        }
    }

    pub fn acknowledge(self) {
        self.deployer.read_value().acknowledge();
    }

    pub fn acknowledge_successes(self) {
        self.deployer.read_value().acknowledge_successes();
    }

    pub fn dismiss(self) {
        self.deployer.read_value().dismiss();
    }

    fn key(self) -> String {
        agent_key(&self.agent.read_value())
    }
}
