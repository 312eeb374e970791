//! Conversations that an agent passed to a person. Only channels with a console of their own report them.

use serde::Deserialize;

use crate::{
    call::Target,
    ids::{self, Id},
    paging::{Listed, Pager, RowKey},
    reliability::Window,
    wire::{Millis, open_enum},
};

open_enum!(HandOffState {
    Open = "OPEN", "Open";
    Resolved = "RESOLVED", "Resolved";
    Expired = "EXPIRED", "Expired";
});

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HandOff {
    pub id: Id,
    #[serde(default)]
    pub state: HandOffState,
    #[serde(default, deserialize_with = "ids::optional")]
    pub topic_id: Option<Id>,
    #[serde(default, deserialize_with = "ids::optional")]
    pub customer_participant_id: Option<Id>,
    pub opened_at: Option<Millis>,
    /// `None` where nobody was seen to take it.
    pub human_observed_at: Option<Millis>,
}

impl Listed for HandOff {
    fn key(&self) -> RowKey {
        RowKey::of(&self.id)
    }
}

pub fn opened_within(agent: &Id, window: Window) -> Pager<HandOff> {
    let target = Target::new("/consoleHandoffs").with("agentId", agent);
    target.with("openedAfterMs", window.from).with("openedBeforeMs", window.to).pages()
}
