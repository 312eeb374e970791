//! Carries out the Deploy dialog's click. Nothing else in Retake deploys.

use api::{client::Writer, ids::Id, revisions};
use leptos::prelude::*;
use model::authoring::{
    access::Action,
    deploy::{Deploying, Live, Plan, Sent},
};

use super::{Access, Drafts, use_access};
use crate::{
    agent::{CurrentAgent, use_agent},
    mutation::Mutation,
    queries::{agent_key, authoring::read_live},
    session::use_session,
};

#[derive(Clone, Copy)]
pub struct Deployer {
    agent: CurrentAgent,
    access: Access,
    mutation: Mutation<Deploying>,
}

impl Deployer {
    pub fn for_current_agent() -> Self {
        let (session, agent) = (use_session(), use_agent());
        let drafts = Drafts::of(session);
        let mutation = drafts.entry(drafts.deploys, &agent.id(), || Mutation::new(session));
        Self { agent, access: use_access(), mutation }
    }

    pub fn state(self) -> Deploying {
        if self.mutation.is_pending() {
            return Deploying::Working;
        }
        self.mutation.answer().as_deref().cloned().unwrap_or_default()
    }

    pub fn deploy(self, plan: Plan) {
        if plan.changes_nothing() || !untrack(|| self.state().can_send() && self.access.allows(Action::Deploy)) {
            return;
        }
        let agent = self.agent.id();
        self.mutation.run(vec![agent_key(&agent)], |writer| async move { Ok(send(&writer, &agent, plan).await) });
    }

    /// Forgets an outcome that the operator has seen.
    pub fn dismiss(self) {
        self.mutation.reset();
    }

    /// Only reads.
    pub fn look_again(self) {
        let Deploying::Unknown { sent, .. } = untrack(|| self.state()) else { return };
        let agent = self.agent.id();
        self.mutation.run(vec![agent_key(&agent)], |writer| async move {
            Ok(Deploying::outcome(sent, read_live(&writer.0, &agent).await.ok()))
        });
    }
}

async fn send(writer: &Writer, agent: &Id, plan: Plan) -> Deploying {
    let before = read_live(&writer.0, agent).await;
    if let Some(objection) = Deploying::objection(plan, &before) {
        return objection;
    }
    let answer = writer.send_only(revisions::deploy(agent, plan.to)).await;
    let sent = Sent { plan, latest_before: before.ok().as_ref().and_then(Live::latest_deploy_at), answer };
    Deploying::outcome(sent, read_live(&writer.0, agent).await.ok())
}
