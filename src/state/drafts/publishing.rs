//! Carries out the Publish dialog's click.

use api::{
    client::{Client, Writer},
    error::ApiError,
    ids::Id,
    payload::Payload,
    revisions,
};
use leptos::prelude::*;
use model::authoring::{
    access::Action,
    publish::{Proposal, Publishing, Sent},
};

use super::{Access, Drafts, use_access};
use crate::{
    agent::{CurrentAgent, use_agent},
    mutation::Mutation,
    queries::{
        agent_key,
        authoring::{deployed_revision, latest_revisions},
    },
    session::use_session,
};

#[derive(Clone, Copy)]
pub struct Publisher {
    agent: CurrentAgent,
    access: Access,
    mutation: Mutation<Publishing>,
}

impl Publisher {
    pub fn for_current_agent() -> Self {
        let (session, agent) = (use_session(), use_agent());
        let drafts = Drafts::of(session);
        let mutation = drafts.entry(drafts.publishes, &agent.id(), || Mutation::new(session));
        Self { agent, access: use_access(), mutation }
    }

    pub fn state(self) -> Publishing {
        if self.mutation.is_pending() {
            return Publishing::Working;
        }
        self.mutation.answer().as_deref().cloned().unwrap_or_default()
    }

    pub fn publish(self, proposal: &Proposal, comment: &str) {
        let (agent, state) = (self.agent.id(), untrack(|| self.state()));
        if !state.can_send() || !untrack(|| self.access.allows(Action::Publish)) {
            return;
        }
        let Some(payload) = proposal.payload.with_comment(comment.trim()) else { return };
        let shown_as_deployed = proposal.deployed_revision();
        self.mutation.run(vec![agent_key(&agent)], |writer| async move {
            // The earlier one may have arrived since the last look, and must not be published twice.
            let state = looked_again(&writer.0, &agent, state).await;
            if !state.can_send() {
                return Ok(state);
            }
            Ok(send(&writer, &agent, payload, shown_as_deployed).await.unwrap_or_else(Publishing::Failed))
        });
    }

    /// Forgets an outcome that the operator has seen.
    pub fn dismiss(self) {
        self.mutation.reset();
    }

    /// Only reads.
    pub fn look_again(self) {
        let (agent, state) = (self.agent.id(), untrack(|| self.state()));
        self.mutation
            .run(vec![agent_key(&agent)], |writer| async move { Ok(looked_again(&writer.0, &agent, state).await) });
    }
}

async fn send(
    writer: &Writer,
    agent: &Id,
    payload: Payload,
    shown_as_deployed: Option<u32>,
) -> Result<Publishing, ApiError> {
    let Writer(client) = writer;
    let newest_before = latest_revisions(client, agent).await?.into_iter().max().unwrap_or(0);
    if deployed_revision(client, agent).await? != shown_as_deployed {
        return Ok(Publishing::Overtaken);
    }
    match writer.send(revisions::publish(agent, &payload)).await {
        Ok(published) => Ok(Publishing::Done(published.revision)),
        Err(error) if error.is_refusal() => Err(error),
        Err(error) => {
            let sent = Sent { payload, newest_before };
            let found = look_for(client, agent, &sent).await;
            Ok(Publishing::after_a_lost_answer(sent, error, found))
        }
    }
}

async fn looked_again(client: &Client, agent: &Id, state: Publishing) -> Publishing {
    let Publishing::Unknown { sent, error, .. } = state else { return state };
    let found = look_for(client, agent, &sent).await;
    Publishing::after_a_lost_answer(sent, error, found)
}

async fn look_for(client: &Client, agent: &Id, sent: &Sent) -> Result<Option<u32>, ApiError> {
    for revision in latest_revisions(client, agent).await?.into_iter().filter(|number| *number > sent.newest_before) {
        if sent.became(revision, &client.get(revisions::get(agent, revision)).await?) {
            return Ok(Some(revision));
        }
    }
    Ok(None)
}
