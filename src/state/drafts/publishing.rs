//! One agent's publishing as views see it.

use api::{drafts::DraftIdentity, ids::Id};
use engine::publishing::Publisher;
use leptos::prelude::*;
use model::authoring::{access::Action, proposal::Proposal, publish::Publishing, test_line};
use platform::lasting::{Lasting, LastingSignal};

use super::{Access, Drafts};
use crate::{agent::use_agent, followed::Followed, queries::agent_key, session::use_session};

#[derive(Clone, Copy)]
pub struct FollowedPublisher {
    drafts: Drafts,
    agent: StoredValue<Id>,
    publisher: StoredValue<Publisher, LocalStorage>,
    last_clicked: StoredValue<Option<DraftIdentity>>,
    typed: LastingSignal<Option<TypedComment>>,
    pub state: Followed<Publishing>,
}

/// It outlives the dialog, so that a look at a test on another page does not lose it.
#[derive(Clone)]
struct TypedComment {
    text: String,
    /// The draft that it was sent with. It says nothing about a later one.
    sent_with: Option<DraftIdentity>,
}

/// The current agent's.
pub fn use_publisher() -> FollowedPublisher {
    let drafts = Drafts::of(use_session());
    let agent = use_agent().id();
    drafts.entry(drafts.publishers, &agent, |store| {
        let publisher = Publisher::new(store, &agent);
        FollowedPublisher {
            drafts,
            agent: StoredValue::new(agent.clone()),
            last_clicked: StoredValue::new(None),
            typed: Lasting::default(),
            state: Followed::new(&publisher.state),
            publisher: StoredValue::new_local(publisher),
        }
    })
}

impl FollowedPublisher {
    pub fn type_comment(self, text: String) {
        self.typed.set(Some(TypedComment { text, sent_with: None }));
    }

    /// What was typed, or else the draft's own comment.
    pub fn comment(self, proposal: Option<&Proposal>) -> String {
        let draft = proposal.map(|proposal| proposal.draft);
        let typed = self.typed.get().filter(|typed| typed.sent_with.is_none() || typed.sent_with == draft);
        typed.map(|typed| typed.text).or_else(|| Some(proposal?.suggested_comment().to_owned())).unwrap_or_default()
    }

    /// `test_line` is added to the comment. It is no part of what was typed, so it cannot outlive the text that it is for.
    pub fn publish(self, access: Access, proposal: Proposal, test_line: Option<String>) {
        let comment = untrack(|| self.comment(Some(&proposal)));
        self.typed.set(Some(TypedComment { text: comment.clone(), sent_with: Some(proposal.draft) }));
        let comment = test_line.map_or(comment.clone(), |line| test_line::added_to(&comment, &line));
        let publisher = self.publisher.get_value();
        if publisher.state.read().activity.is_none() {
            self.last_clicked.set_value(Some(proposal.draft));
        }
        let publish = async move { publisher.publish(&proposal, &comment).await };
        self.drafts.on_click(access, Action::Publish, self.key(), publish);
    }

    /// The draft that the last click was for, and so its outcome.
    pub fn last_clicked(self) -> Option<DraftIdentity> {
        self.last_clicked.get_value()
    }

    pub fn look_again(self) {
        let publisher = self.publisher.get_value();
        if !publisher.state.read().lost.is_empty() {
            self.drafts.run(self.key(), async move { publisher.look_again().await });
        }
    }

    pub fn acknowledge(self) {
        self.publisher.read_value().acknowledge();
    }

    pub fn dismiss(self) {
        self.publisher.read_value().dismiss();
    }

    fn key(self) -> String {
        agent_key(&self.agent.read_value())
    }
}
