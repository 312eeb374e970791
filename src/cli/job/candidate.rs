//! Turns `--draft`, `--prompt` or `--revision` into the draft that a run plays.

use std::path::PathBuf;

use api::{agents::Health, drafts, ids::Id};
use engine::{
    cases::DraftChoice,
    drafts::temporary::{DraftContent, NotSaved, TemporaryDraft},
};
use model::authoring::temporary::job_of;

use super::{Job, needs, nothing_deployed};
use crate::{arguments::Candidate, exit::CannotStart, files::read_prompt, lookups::read_draft};

/// What is compared with the deployed revision.
pub enum Tried {
    Nothing,
    Draft,
    PromptFile { path: PathBuf, text: String },
    Revision(u32),
}

impl Tried {
    pub fn read(candidate: &Candidate) -> Result<Self, CannotStart> {
        Ok(match (&candidate.prompt, candidate.revision) {
            (Some(path), _) => Self::PromptFile { path: path.clone(), text: read_prompt(path)? },
            (_, Some(number)) => Self::Revision(number),
            _ if candidate.draft => Self::Draft,
            _ => Self::Nothing,
        })
    }

    pub fn needs_a_temporary_draft(&self) -> bool {
        matches!(self, Self::PromptFile { .. } | Self::Revision(_))
    }

    /// What has to be saved in that draft.
    fn content(&self) -> Option<DraftContent> {
        match self {
            Self::Nothing | Self::Draft => None,
            Self::PromptFile { text, .. } => Some(DraftContent::PromptFile(text.clone())),
            Self::Revision(number) => Some(DraftContent::Revision(*number)),
        }
    }

    /// `quote` is for a file's name.
    pub fn name(&self, quote: fn(&str) -> String) -> Option<String> {
        match self {
            Self::Nothing => None,
            Self::Draft => Some("your draft".into()),
            Self::PromptFile { path, .. } => Some(format!("the prompt in {}", quote(&path.to_string_lossy()))),
            Self::Revision(number) => Some(format!("revision {number}")),
        }
    }

    /// `Deployed is revision 6, and Draft is the prompt in prompt.md.`
    pub fn sides(&self, deployed: u32) -> String {
        let draft = self.name(str::to_owned).map(|name| format!(", and Draft is {name}"));
        format!("Deployed is revision {deployed}{}.", draft.unwrap_or_default())
    }
}

impl Job<'_> {
    pub async fn draft_for(&self, agent: &Id, tried: &Tried, health: &Health) -> Result<DraftChoice, CannotStart> {
        let Some(content) = tried.content() else {
            return if matches!(tried, Tried::Draft) { self.own_draft(agent).await } else { Ok(DraftChoice::None) };
        };
        needs(health, drafts::WRITE_SCOPE)?;
        let draft = self.temporary_draft.get_or_init(|| TemporaryDraft::new(self.engine.clone(), agent.clone()));
        let saved = draft.save(&content).await.map_err(|why| not_saved(why, agent))?;
        if saved.is_as_deployed {
            let name = tried.name(str::to_owned).unwrap_or_default();
            self.output.status(&format!("There is no difference between {name} and the deployed revision."));
        }
        if saved.has_dialogue_profile && matches!(tried, Tried::PromptFile { .. }) {
            self.output
                .warning("This agent has a dialogue profile, so conversations may use another prompt than this file.");
        }
        Ok(DraftChoice::Exactly(saved.identity))
    }

    async fn own_draft(&self, agent: &Id) -> Result<DraftChoice, CannotStart> {
        let (base, draft) = read_draft(&self.engine, agent).await?;
        if job_of(&draft.payload).is_some() {
            return Err(CannotStart(format!(
                "The draft of {agent} is a CI job's temporary one, and not your own. Test a file with --prompt instead."
            )));
        }
        Ok(DraftChoice::Exactly(draft.identity(base)))
    }
}

fn not_saved(why: NotSaved, agent: &Id) -> CannotStart {
    CannotStart(match why {
        NotSaved::NothingDeployed => return nothing_deployed(agent),
        NotSaved::Failed(error) => return CannotStart::after("Could not save the temporary draft", &error),
        NotSaved::NoSuchRevision(number) => format!("There is no revision {number} of {agent}."),
        NotSaved::NoDefinition(number) => {
            format!("Revision {number} of {agent} is of an older kind, which cannot be tested in a draft.")
        }
        NotSaved::SlotTaken(base) => format!(
            "This token's owner has a draft of {agent} on revision {base}, which the test would have to replace. \
             Nothing was changed. Test that draft with --draft, discard it on the Prompt tab, or give CI a user and a \
             token of its own."
        ),
        NotSaved::Overtaken => format!(
            "Another job has just saved its own draft of {agent}. Let one job run at a time, as with a concurrency group."
        ),
    })
}
