//! The text after `#`, parsed and built. The URL holds the whole view.

use std::fmt::Display;

use api::excerpt::excerpt;
use api::{
    ids::{Id, MessageId},
    reliability::Origin,
    wire::Millis,
};
use percent_encoding::percent_decode_str;

use crate::calendar::{Utc, parse_instant};

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub workspace: Option<Id>,
    pub page: Page,
    pub query: Params,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Page {
    Agents,
    Agent(Id, AgentPage),
    NotFound,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AgentPage {
    Reliability,
    Runs,
    Run(Id),
    Topics,
    Topic(Id),
    Failures,
    Review,
    Prompt,
    Cases,
    Backtest,
}

impl Route {
    pub fn parse(hash: &str) -> Self {
        let hash = hash.trim().trim_start_matches('#');
        let (path, query) = hash.split_once('?').unwrap_or((hash, ""));
        let decoded = |segment: &str| Id::from(percent_decode_str(segment).decode_utf8_lossy().as_ref());
        let segments: Vec<Id> = path.split('/').filter(|segment| !segment.is_empty()).map(decoded).collect();
        let query = Params::parse(query);
        if !segments.iter().all(Id::fits_in_a_path) {
            return Self { workspace: None, page: Page::NotFound, query };
        }
        let names: Vec<&str> = segments.iter().skip(1).map(Id::as_str).collect();
        let page = match names.as_slice() {
            [] | ["agents"] => Page::Agents,
            ["agents", agent, rest @ ..] => match rest {
                [] | ["reliability"] => Some(AgentPage::Reliability),
                ["runs"] => Some(AgentPage::Runs),
                ["runs", run] => Some(AgentPage::Run((*run).into())),
                ["topics"] => Some(AgentPage::Topics),
                ["topics", topic] => Some(AgentPage::Topic((*topic).into())),
                ["cases"] => Some(AgentPage::Cases),
                ["backtest"] => Some(AgentPage::Backtest),
                ["prompt"] => Some(AgentPage::Prompt),
                ["review"] => Some(AgentPage::Review),
                ["failures"] => Some(AgentPage::Failures),
                _ => None,
            }
            .map_or(Page::NotFound, |page| Page::Agent((*agent).into(), page)),
            _ => Page::NotFound,
        };
        Self { workspace: segments.first().cloned(), page, query }
    }
}

/// The one link builder.
pub fn link(workspace: &Id, page: &Page, query: &Params) -> String {
    let below_agents = match page {
        Page::Agents | Page::NotFound => String::new(),
        Page::Agent(agent, page) => {
            let tab = match page {
                AgentPage::Reliability => "reliability".into(),
                AgentPage::Cases => "cases".into(),
                AgentPage::Backtest => "backtest".into(),
                AgentPage::Prompt => "prompt".into(),
                AgentPage::Failures => "failures".into(),
                AgentPage::Review => "review".into(),
                AgentPage::Runs => "runs".into(),
                AgentPage::Run(run) => format!("runs/{}", run.encoded()),
                AgentPage::Topics => "topics".into(),
                AgentPage::Topic(topic) => format!("topics/{}", topic.encoded()),
            };
            format!("/{}/{tab}", agent.encoded())
        }
    };
    let query = query.to_string();
    format!("#/{}/agents{below_agents}{}{query}", workspace.encoded(), if query.is_empty() { "" } else { "?" })
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Params(Vec<(String, String)>);

impl Display for Params {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}

impl Params {
    /// The keys that go along from one of an agent's tabs to the next.
    pub const SHARED_KEYS: [&str; 5] = ["from", "to", "range", "revision", "origin"];

    pub fn parse(query: &str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).into_owned().collect())
    }

    /// These keys alone, in this order.
    pub fn only(&self, keys: &[&str]) -> Self {
        Self(keys.iter().filter_map(|key| Some(((*key).to_owned(), self.get(key)?.to_owned()))).collect())
    }

    /// A table's page, counted from 1. Anything else is the first page.
    pub fn page(&self) -> usize {
        self.get("page").and_then(|number| number.parse().ok()).unwrap_or(1).max(1)
    }

    /// An empty value counts as absent.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.get(key).is_some_and(|given| given.eq_ignore_ascii_case(value))
    }

    /// A switch, which stands in the query only where it is not at its default.
    pub fn is_on(&self, key: &str, default: bool) -> bool {
        self.is(key, &(!default).to_string()) != default
    }

    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self = self.without(key);
        let value = value.to_string();
        if !value.is_empty() {
            self.0.push((key.into(), value));
        }
        self
    }

    pub fn without(mut self, key: &str) -> Self {
        self.0.retain(|(name, _)| name != key);
        self
    }

    /// The value of `key`, or a sentence that says what it has to be.
    pub fn parsed<T>(&self, key: &str, expected: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        let refusal = |value| format!("The link's {key} is “{}”. It must be {expected}.", excerpt(value));
        let read = |value| parse(value).ok_or_else(|| refusal(value));
        self.get(key).map(read).transpose()
    }

    pub fn instant(&self, key: &str) -> Result<Option<Millis>, String> {
        self.parsed(key, "an ISO date or Unix milliseconds", |text| parse_instant(text, &Utc))
    }

    /// `None` stands for all revisions.
    pub fn revision(&self) -> Result<Option<u32>, String> {
        let parse = |text: &str| if text == "*" { Some(None) } else { text.parse().ok().map(Some) };
        Ok(self.parsed("revision", "a number or *", parse)?.flatten())
    }

    pub fn origin(&self) -> Result<Origin, String> {
        Ok(self.parsed("origin", "PRODUCTION or TEST", Origin::parse)?.unwrap_or(Origin::Production))
    }

    pub fn message(&self) -> Result<Option<MessageId>, String> {
        self.parsed("message", "a message's number", |text| text.parse().ok())
    }
}
