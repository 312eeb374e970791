//! A job's temporary draft. A turn can only run the deployed revision or the caller's draft, so a prompt file or another
//! revision has to borrow the draft's place. A person's draft is never replaced or removed.

use std::cell::OnceCell;

use api::{
    drafts::{self, DraftIdentity, SavedDraft},
    error::ApiError,
    ids::Id,
    payload::Payload,
    revisions,
};
use futures::channel::oneshot;
use model::{
    authoring::{
        changes::are_alike,
        temporary::{TemporaryDraftNote, job_of, marked, prompt_in_file},
    },
    stored::storage_key,
};

use super::{NotDiscarded, finding::read_bases, writing::discard_unchanged};
use crate::{Engine, locks::Lock, revisions::read_deployed, watched::Watched};

#[derive(Clone, Debug, PartialEq)]
pub enum DraftContent {
    /// The deployed revision, with the text of this file as its prompt.
    PromptFile(String),
    Revision(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SavedContent {
    pub identity: DraftIdentity,
    /// Whether it says what the deployed revision says.
    pub is_as_deployed: bool,
    /// Conversations may then use another prompt than the one that was saved.
    pub has_dialogue_profile: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum NotSaved {
    NothingDeployed,
    NoSuchRevision(u32),
    /// It is a legacy revision.
    NoDefinition(u32),
    /// A person's draft is on this base.
    SlotTaken(u32),
    /// Another job saved its own draft at the same moment.
    Overtaken,
    Failed(ApiError),
}

impl From<ApiError> for NotSaved {
    fn from(error: ApiError) -> Self {
        Self::Failed(error)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Removal {
    /// It was removed, or was never saved.
    Done,
    /// Someone replaced, edited or discarded it first. Whatever is in its place now is left alone.
    WasTaken,
    /// It is still there, or may be.
    Left(TemporaryDraftNote, ApiError),
}

#[derive(Clone, Debug, Default, PartialEq)]
enum Save {
    /// None was sent, or none took effect.
    #[default]
    Absent,
    OnItsWay,
    /// It got no answer, and may still arrive.
    Unanswered(ApiError),
    /// It was answered, and the draft has not been read since.
    Answered,
    Seen(DraftIdentity),
}

pub struct TemporaryDraft {
    engine: Engine,
    agent: Id,
    job: String,
    /// The lock tells other jobs on this machine that the note's job is alive.
    noted: OnceCell<(TemporaryDraftNote, Option<Lock>)>,
    save: Watched<Save>,
}

impl TemporaryDraft {
    /// It sends nothing.
    pub fn new(engine: Engine, agent: Id) -> Self {
        Self { job: engine.locks.unique_name(), engine, agent, noted: OnceCell::new(), save: Watched::default() }
    }

    /// Saves it on the deployed revision. Call [`Self::remove`] whatever becomes of this, even if it is dropped.
    pub async fn save(&self, content: &DraftContent) -> Result<SavedContent, NotSaved> {
        let base = read_deployed(self.engine.client(), &self.agent).await?.ok_or(NotSaved::NothingDeployed)?;
        let deployed = self.engine.client().get(revisions::get(&self.agent, base)).await?;
        let payload = self.payload_of(content, base, &deployed).await?;
        let mut retries = 0;
        let identity = loop {
            let error = match self.put(base, &payload).await {
                Err(NotSaved::Failed(error)) => error,
                outcome => break outcome?,
            };
            self.engine.clock.sleep(error.retry_delay_ms(retries).ok_or(error)?).await;
            retries += 1;
        };
        self.remove_older_ones(base).await;
        Ok(SavedContent {
            identity,
            is_as_deployed: are_alike(&deployed, &payload),
            has_dialogue_profile: payload.has_dialogue_profile(),
        })
    }

    async fn payload_of(&self, content: &DraftContent, base: u32, deployed: &Payload) -> Result<Payload, NotSaved> {
        let (number, payload) = match content {
            DraftContent::PromptFile(text) => (base, deployed.with_prompt(&prompt_in_file(deployed.prompt(), text))),
            DraftContent::Revision(number) => {
                match self.engine.client().get(revisions::get(&self.agent, *number)).await {
                    Err(error) if error.status() == Some(404) => return Err(NotSaved::NoSuchRevision(*number)),
                    read => (*number, Some(read?).filter(Payload::has_definition)),
                }
            }
        };
        payload.and_then(|payload| marked(&payload, &self.job)).ok_or(NotSaved::NoDefinition(number))
    }

    async fn put(&self, base: u32, payload: &Payload) -> Result<DraftIdentity, NotSaved> {
        let read = || self.engine.client().get(drafts::get(&self.agent, base));
        let before = read().await?;
        if before.as_ref().is_some_and(|draft| job_of(&draft.payload).is_none()) {
            return Err(NotSaved::SlotTaken(base));
        }
        self.write_the_note(base).await;
        let answer = match self.save.get() {
            // It is only looked for again. Behind a second save, it could arrive after the removal.
            Save::Unanswered(error) => Err(error),
            _ => self.send(base, payload, before.as_ref().map(|draft| draft.version)).await,
        };
        // The server may rewrite numbers or fill in defaults, so the draft is known by what it gives back.
        let is_own = |draft: &SavedDraft| {
            draft.payload.comment() == payload.comment() && draft.payload.prompt() == payload.prompt()
        };
        match (read().await?, answer) {
            (Some(draft), _) if is_own(&draft) => {
                self.save.set(Save::Seen(draft.identity(base)));
                Ok(draft.identity(base))
            }
            (found, Err(error)) if found == before => Err(error.into()),
            (Some(draft), _) if job_of(&draft.payload).is_none() => Err(NotSaved::SlotTaken(base)),
            _ => Err(NotSaved::Overtaken),
        }
    }

    async fn write_the_note(&self, base: u32) {
        if self.noted.get().is_none() {
            let lock = self.engine.locks.acquire(&lock_name(&self.job)).await;
            let note = TemporaryDraftNote { agent: self.agent.clone(), base, job: self.job.clone() };
            if !self.engine.device.write_at(&key_of(&self.engine, &note), &note) {
                self.engine.device.note_failure();
            }
            self.noted.get_or_init(|| (note, lock));
        }
    }

    /// The request goes on if this is dropped, so that the removal can wait for its answer.
    async fn send(&self, base: u32, payload: &Payload, replaced: Option<u64>) -> Result<(), ApiError> {
        let write = drafts::save(&self.agent, base, payload, replaced);
        let writer = self.engine.writer.clone();
        let save = self.save.clone();
        let (answer, answered) = oneshot::channel();
        let earlier = save.get();
        save.set(Save::OnItsWay);
        self.engine.spawn(async move {
            let result = writer.send(write).await.map(drop);
            save.set(match &result {
                Err(error) if error.is_unanswered() => Save::Unanswered(error.clone()),
                Err(error) if !error.may_have_taken_effect() => earlier,
                _ => Save::Answered,
            });
            // Nobody waits for it after a signal.
            let _ = answer.send(result);
        });
        answered.await.unwrap_or(Err(ApiError::Timeout))
    }

    /// A job that was killed before a deploy left its draft on another base, where no save replaces it.
    async fn remove_older_ones(&self, base: u32) {
        let bases = read_bases(self.engine.client(), &self.agent).await.unwrap_or_default();
        for other in bases.into_iter().filter(|other| *other != base) {
            // It is in no test's way, so a failure is left to the next job.
            let _ = discard_if(&self.engine, &self.agent, other, |draft| job_of(&draft.payload).is_some()).await;
        }
    }

    /// What is left if there is no time for [`Self::remove`] to finish.
    pub fn given_up(&self) -> Removal {
        self.noted.get().map_or(Removal::Done, |(note, _)| Removal::Left(note.clone(), ApiError::Timeout))
    }

    pub async fn remove(&self) -> Removal {
        let Some((note, _)) = self.noted.get() else { return Removal::Done };
        self.save.until(|save| *save != Save::OnItsWay).await;
        let save = self.save.get();
        let is_own = |draft: &SavedDraft| {
            save == Save::Seen(draft.identity(note.base)) || job_of(&draft.payload) == Some(&self.job)
        };
        let was_there = match &save {
            Save::Absent => Ok(false),
            _ => discard_if(&self.engine, &self.agent, note.base, is_own).await,
        };
        let removal = match (was_there, save) {
            (Err(error), _) | (Ok(false), Save::Unanswered(error)) => return Removal::Left(note.clone(), error),
            (Ok(false), Save::Seen(_)) => Removal::WasTaken,
            (Ok(_), _) => Removal::Done,
        };
        self.engine.device.delete(&key_of(&self.engine, note));
        removal
    }
}

/// Removes the drafts of jobs that were killed on this machine. It gives each one that was there, with how that went.
pub async fn remove_abandoned_drafts(engine: &Engine) -> Vec<(TemporaryDraftNote, Result<(), ApiError>)> {
    let keys = engine.device.keys(&storage_key::<TemporaryDraftNote>(&[engine.workspace()]));
    let mut notes: Vec<TemporaryDraftNote> = keys.iter().filter_map(|key| engine.device.read_at(key)).collect();
    let survey = engine.locks.survey().await;
    notes.retain(|note| survey.as_ref().is_some_and(|survey| !survey.held.contains(&lock_name(&note.job))));
    let mut found = Vec::new();
    for note in notes {
        match discard_if(engine, &note.agent, note.base, |draft| job_of(&draft.payload) == Some(&note.job)).await {
            Err(error) if error.status() != Some(404) => found.push((note, Err(error))),
            was_there => {
                engine.device.delete(&key_of(engine, &note));
                found.extend((was_there == Ok(true)).then_some((note, Ok(()))));
            }
        }
    }
    found
}

/// Says whether there was such a draft. Each try reads first, so it is safe to repeat.
async fn discard_if(
    engine: &Engine,
    agent: &Id,
    base: u32,
    is_meant: impl Fn(&SavedDraft) -> bool,
) -> Result<bool, ApiError> {
    let Some(draft) = engine.client().get(drafts::get(agent, base)).await?.filter(is_meant) else { return Ok(false) };
    let mut retries = 0;
    loop {
        let error = match discard_unchanged(engine, agent, draft.identity(base)).await {
            Ok(()) => return Ok(true),
            Err(NotDiscarded::ChangedMeanwhile | NotDiscarded::Busy) => return Ok(false),
            Err(NotDiscarded::Failed(error) | NotDiscarded::Unknown(error)) => error,
        };
        engine.clock.sleep(error.retry_delay_ms(retries).ok_or(error)?).await;
        retries += 1;
    }
}

fn lock_name(job: &str) -> String {
    format!("retake.temporary-draft.{job}")
}

fn key_of(engine: &Engine, note: &TemporaryDraftNote) -> String {
    storage_key::<TemporaryDraftNote>(&[engine.workspace(), &note.job.as_str().into()])
}
