//! Good turns as cases that guard their actions.

use std::sync::Arc;

use api::{error::ApiError, ids::MessageId};
use itertools::Itertools;

use super::item::ReviewItem;
use crate::{
    cases::{Case, Check},
    format::{counted, listed},
};

/// Its name holds no word of the customer's, since cases go into git. `random` makes its id unique.
fn guard_case(item: &ReviewItem, random: &str) -> Result<Case, &'static str> {
    let (turn, evidence) = item.turn().zip(item.evidence()).ok_or("No customer message was found for the run.")?;
    let expect = evidence.guards();
    if expect.is_empty() {
        return Err("The run's tool calls are not known.");
    }
    let actions = evidence.leading_deeds().filter(|deed| deed.kind.is_action());
    let titles = actions.map(|deed| item.run.kinds.title(&deed.tool)).unique().collect_vec();
    let message = turn.place.message;
    let name = format!("{} at message {message}", listed(&titles).unwrap_or("Same behaviour".into()));
    let topic = turn.place.topic.clone();
    Ok(Case::at(Case::new_id(&name, random), name, topic, message, expect))
}

/// The cases for some turns, and what became of the turns that gave none.
#[derive(Default)]
pub struct Guarding {
    pub cases: Vec<Case>,
    pub read: usize,
    wanted: usize,
    already_saved: usize,
    first_obstacle: Option<String>,
}

impl Guarding {
    pub fn of(turns: usize) -> Self {
        Self { wanted: turns, ..Self::default() }
    }

    /// `item` is `None` for a run that has aged out. `saved_at` gives the cases that a row has already.
    pub fn add(
        &mut self,
        item: Result<Option<&ReviewItem>, &ApiError>,
        saved_at: &dyn Fn(MessageId) -> Vec<Arc<Case>>,
        random: &str,
    ) {
        self.read += 1;
        let case = item
            .map_err(ApiError::cause)
            .and_then(|item| Ok(guard_case(item.ok_or("Fruxon no longer keeps the run.")?, random)?));
        match case {
            Ok(case) if saved_at(case.message).iter().any(|saved| saved.tests_the_same(&case)) => {
                self.already_saved += 1
            }
            Ok(case) => self.cases.push(case),
            Err(why) => drop(self.first_obstacle.get_or_insert(why)),
        }
    }

    fn has_a_bare_write(&self) -> bool {
        self.cases
            .iter()
            .flat_map(Case::checks)
            .any(|check| matches!(check, Check::Write(write) if write.args.is_empty()))
    }

    pub fn sentence(&self) -> String {
        let left_out = self.wanted - self.cases.len() - self.already_saved;
        let why = self.first_obstacle.as_deref().unwrap_or_default();
        let parts = [
            (self.cases.len(), format!("Saved {}.", counted(self.cases.len(), "case"))),
            (
                usize::from(self.has_a_bare_write()),
                "A write with no number is checked only for its tool. Edit the case to check more.".into(),
            ),
            (self.already_saved, format!("{} had such a case already.", counted(self.already_saved, "turn"))),
            (left_out, format!("{} could not be saved. {why}", counted(left_out, "turn"))),
        ];
        parts.into_iter().filter(|(turns, _)| *turns > 0).map(|(_, part)| part).join(" ")
    }
}
