//! Why a write that changes an agent is off.

use api::{agents::Agent, drafts, revisions};

use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Saving or discarding a draft.
    Edit,
    Publish,
    /// Also a rollback.
    Deploy,
}

pub const NO_DEFINITION: &str = "This revision has no definition with a prompt that Retake can edit. Use the console.";

/// `None` where nothing is known to stand in the way. The server may still refuse.
pub fn why_off(
    action: Action,
    config: &Config,
    token_allows: &dyn Fn(&str) -> bool,
    agent: Option<&Agent>,
) -> Option<String> {
    if !config.authoring {
        return Some(
            "Saving, publishing and deploying are turned off here: config.json has \"authoring\": false.".into(),
        );
    }
    if agent.is_some_and(Agent::is_managed) {
        return Some("This agent is managed by Fruxon, which refuses changes to it.".into());
    }
    let (doing, scope, preset) = match action {
        Action::Edit => ("Changing a draft", drafts::WRITE_SCOPE, "developer"),
        Action::Publish => ("Publishing", revisions::PUBLISH_SCOPE, "developer"),
        Action::Deploy => ("Deploying or rolling back", revisions::DEPLOY_SCOPE, "maintainer"),
    };
    if token_allows(scope) {
        return None;
    }
    Some(format!("{doing} needs the {scope} scope, which this token lacks. The {preset} preset has it."))
}
