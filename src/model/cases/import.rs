//! What a file's cases would do to the saved ones. An import never removes a case.

use std::collections::HashMap;

use super::{Case, check_room};
use crate::format::{count, counted};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Import {
    /// All the cases of the file.
    pub incoming: Vec<Case>,
    pub added: Vec<Case>,
    /// These replace a saved case, which the operator has to allow.
    pub differing: Vec<Replacement>,
    pub unchanged: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Replacement {
    pub saved: Case,
    pub incoming: Case,
}

impl Import {
    pub fn plan<'a>(saved: impl IntoIterator<Item = &'a Case>, incoming: Vec<Case>) -> Result<Self, String> {
        let saved: HashMap<_, _> = saved.into_iter().map(|case| (&case.id, case)).collect();
        let mut import = Self { incoming: incoming.clone(), ..Self::default() };
        for case in incoming {
            match saved.get(&case.id) {
                None => import.added.push(case),
                Some(saved) if **saved == case => import.unchanged += 1,
                Some(saved) => import.differing.push(Replacement { saved: (*saved).clone(), incoming: case }),
            }
        }
        check_room(saved.len() + import.added.len())?;
        Ok(import)
    }

    pub fn cases_to_save(&self, replace: bool) -> Vec<Case> {
        let replacements = self.differing.iter().filter(|_| replace).map(|replacement| &replacement.incoming);
        self.added.iter().chain(replacements).cloned().collect()
    }

    /// `Added 2 cases, changed 1. 3 were here already.`
    pub fn outcome(&self, replaced: bool) -> String {
        let number = |cases: usize| count(cases as u64);
        let changed = if replaced { self.differing.len() } else { 0 };
        let mut text = format!("Added {}, changed {}.", counted(self.added.len(), "case"), number(changed));
        if !replaced && !self.differing.is_empty() {
            text += &format!(" Kept your version of {}.", number(self.differing.len()));
        }
        if self.unchanged > 0 {
            let verb = if self.unchanged == 1 { "was" } else { "were" };
            text += &format!(" {} {verb} here already.", number(self.unchanged));
        }
        text
    }
}
