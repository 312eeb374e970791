//! The reads that find the draft which is meant. Every screen finds it here, by the rule in `model::authoring::meant`.

use api::{
    agents::Deploy,
    client::Client,
    drafts::{self, DraftIdentity, DraftVersion, SavedDraft},
    error::ApiError,
    ids::Id,
    revisions, sandbox,
};
use futures::future::{try_join, try_join3};
use model::{
    authoring::{
        by_agent::ByAgent,
        changes::are_alike,
        editor::Edit,
        meant::{self, DeployMark, DraftPick, DraftPlace, PlayableDraft},
        unsaved::UnsavedPrompts,
    },
    cases::Versions,
};

use crate::{
    revisions::{is_unknown_call, read_deployed, read_deploys},
    storage::Storage,
};

/// What a look at an agent's drafts found.
pub(crate) struct DraftSearch {
    /// Where the work goes on. `None` where there is neither a draft nor a deployed revision.
    pub base: Option<u32>,
    /// The draft that is meant. It is on `base`.
    pub saved: Option<SavedDraft>,
    /// The drafts that were passed over, each with the revision that it became.
    pub shipped: Vec<(DraftIdentity, u32)>,
    /// Each revision that has a draft.
    pub bases: Vec<u32>,
    pub deploys: Vec<Deploy>,
    pub mark: DeployMark,
}

impl DraftSearch {
    pub fn identity(&self) -> Option<DraftIdentity> {
        Some(self.saved.as_ref()?.identity(self.base?))
    }
}

/// What a run of cases that started now would test.
pub async fn read_versions(client: &Client, tab: &Storage, agent: &Id) -> Result<Versions, ApiError> {
    let search = find(client, tab, agent).await?;
    Ok(Versions::new(search.mark.deployed, search.identity()))
}

/// The draft that is meant, with its base.
pub async fn read_meant(client: &Client, tab: &Storage, agent: &Id) -> Result<Option<(u32, SavedDraft)>, ApiError> {
    let search = find(client, tab, agent).await?;
    Ok(search.base.zip(search.saved))
}

pub(crate) async fn read_identity(client: &Client, agent: &Id, base: u32) -> Result<Option<DraftIdentity>, ApiError> {
    Ok(client.get(drafts::get(agent, base)).await?.map(|draft| draft.identity(base)))
}

/// What a turn on the draft would run in this sandbox.
///
/// A run of cases has found its draft already, and passes it as `known`. That spares each attempt the search.
pub async fn read_playable(
    client: &Client,
    tab: &Storage,
    agent: &Id,
    session: &Id,
    known: Option<DraftVersion>,
) -> Result<PlayableDraft, ApiError> {
    let read_wanted = async {
        match known {
            Some(known) => read_identity(client, agent, known.base).await,
            None => Ok(find(client, tab, agent).await?.identity()),
        }
    };
    let (in_sandbox, meant) = try_join(client.get(sandbox::draft(session)), read_wanted).await?;
    if known.zip(in_sandbox.version).is_some_and(|(known, version)| known.version != version) {
        return Ok(PlayableDraft::default());
    }
    let playable = PlayableDraft::new(in_sandbox, meant.map(|meant| meant.version.base));
    // A save between the two reads leaves the content of the sandbox's version unknown.
    let same_version = meant.filter(|meant| Some(meant.version.version) == playable.version);
    Ok(PlayableDraft { digest: same_version.map(|meant| meant.digest), ..playable })
}

pub(crate) async fn find(client: &Client, tab: &Storage, agent: &Id) -> Result<DraftSearch, ApiError> {
    let unsaved: UnsavedPrompts = tab.read().unwrap_or_default();
    find_with(client, tab, agent, unsaved.get(client.workspace(), agent)).await
}

/// For the editor, which knows its unsaved text even where the tab could not store it.
pub(crate) async fn find_with(
    client: &Client,
    tab: &Storage,
    agent: &Id,
    unsaved: Option<&Edit>,
) -> Result<DraftSearch, ApiError> {
    let pick = tab.read::<ByAgent<DraftPick>>().and_then(|mut picks| picks.take(client.workspace(), agent));
    let (deployed, deploys, bases) =
        try_join3(read_deployed(client, agent), read_deploys(client, agent), read_bases(client, agent)).await?;
    let mark = DeployMark::new(deployed, &deploys);
    let places = meant::places(unsaved, pick, mark, &bases);
    let mut search = DraftSearch { base: deployed, saved: None, shipped: Vec::new(), bases, deploys, mark };
    for place in places {
        search.saved = search.look_at(client, agent, place).await?;
        if search.saved.is_some() || matches!(place, DraftPlace::Revision(_)) {
            search.base = Some(place.base());
            break;
        }
    }
    Ok(search)
}

impl DraftSearch {
    async fn look_at(
        &mut self,
        client: &Client,
        agent: &Id,
        place: DraftPlace,
    ) -> Result<Option<SavedDraft>, ApiError> {
        let base = place.base();
        let Some(draft) = client.get(drafts::get(agent, base)).await? else { return Ok(None) };
        if matches!(place, DraftPlace::Draft(_)) {
            return Ok(Some(draft));
        }
        for number in meant::may_be_shipped_as(base, self.mark.deployed, &self.deploys) {
            let revision = client.get(revisions::get(agent, number)).await?;
            if draft.payload.publishable().is_some_and(|cut| are_alike(&cut, &revision)) {
                self.shipped.push((draft.identity(base), number));
                return Ok(None);
            }
        }
        Ok(Some(draft))
    }
}

/// An older server has no list of drafts, and so names none.
pub(super) async fn read_bases(client: &Client, agent: &Id) -> Result<Vec<u32>, ApiError> {
    match client.get(drafts::list(agent)).await {
        Ok(listed) => Ok(listed.iter().filter_map(|draft| draft.base_revision).collect()),
        Err(error) if is_unknown_call(&error) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}
