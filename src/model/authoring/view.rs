//! What the Prompt screen shows, as its link says it.

use std::fmt;

use crate::route::Params;

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromptVersion {
    Revision(u32),
    Draft,
}

impl PromptVersion {
    pub fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("draft") {
            return Some(Self::Draft);
        }
        text.parse().ok().map(Self::Revision)
    }
}

impl fmt::Display for PromptVersion {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Revision(number) => number.fmt(out),
            Self::Draft => out.write_str("draft"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PromptView {
    pub base: Option<u32>,
    pub head: Option<PromptVersion>,
    /// The revision whose Deploy dialog is open. A link sends nothing.
    pub deploy: Option<u32>,
    /// Roll back opened that dialog. Undoing a rollback leads to a higher revision, so the numbers cannot tell.
    pub is_rollback: bool,
}

impl PromptView {
    pub const EDITOR: Self = Self { base: None, head: Some(PromptVersion::Draft), deploy: None, is_rollback: false };

    pub fn comparing(base: Option<u32>, head: u32) -> Self {
        Self { base, head: Some(PromptVersion::Revision(head)), ..Self::default() }
    }

    pub fn from_query(query: &Params) -> Result<Self, String> {
        let revision = |key| query.parsed(key, "a revision's number", |text| text.parse().ok());
        let head = query.parsed("head", "a revision's number or draft", PromptVersion::parse)?;
        Ok(Self {
            base: revision("base")?,
            head,
            deploy: revision("deploy")?,
            is_rollback: query.get("rollback").is_some(),
        })
    }

    pub fn query(self) -> Params {
        let numbered = |number: Option<u32>| number.map(PromptVersion::Revision);
        let mut query = Params::default();
        for (key, value) in [("base", numbered(self.base)), ("head", self.head), ("deploy", numbered(self.deploy))] {
            if let Some(value) = value {
                query = query.with(key, value);
            }
        }
        if self.is_rollback && self.deploy.is_some() { query.with("rollback", true) } else { query }
    }
}
