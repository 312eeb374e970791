//! `config.json`. A broken file is an error and never a fall back, which could send the token to another API.

use api::excerpt::excerpt;
use api::ids::Id;
use serde_json::{Map, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// With no trailing slash; empty for the page's own origin.
    pub api_base: String,
    pub console_url: String,
    pub embed_origins: Vec<String>,
    /// Whether the API is `retake-demo`.
    pub demo: bool,
    /// Whether Retake may save drafts, publish and deploy.
    pub authoring: bool,
    /// Where the team's cases files are served, with `{agent}` and `{workspace}` still in it.
    pub cases_url: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            api_base: DEFAULT_API.into(),
            console_url: "https://app.fruxon.com".into(),
            embed_origins: Vec::new(),
            demo: false,
            authoring: true,
            cases_url: None,
        }
    }
}

pub const DEFAULT_API: &str = "https://api.fruxon.com";

const KEYS: [&str; 6] = ["apiBase", "consoleUrl", "embedOrigins", "demo", "authoring", "casesUrl"];

impl Config {
    pub fn parse(text: &str) -> Result<Self, String> {
        // Many hosts answer a missing file with index.html.
        if text.trim_start().starts_with('<') {
            return Ok(Self::default());
        }
        match serde_json::from_str(text) {
            Ok(Value::Object(fields)) => Self::from_fields(&fields).map_err(|why| format!("In config.json, {why}.")),
            Ok(_) => Err("config.json must hold a JSON object.".into()),
            Err(error) => Err(format!("config.json is not valid JSON: {error}.")),
        }
    }

    fn from_fields(fields: &Map<String, Value>) -> Result<Self, String> {
        let mut config = Self::default();
        for (key, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            let text = value.as_str().map(str::trim);
            match key.as_str() {
                "apiBase" => {
                    let own_origin =
                        text.filter(|path| is_own_path(path)).map(|path| path.trim_end_matches('/').into());
                    config.api_base = (own_origin.or_else(|| web_address(text?)))
                        .ok_or("apiBase must be an origin such as https://api.fruxon.com, or /")?;
                }
                "consoleUrl" => {
                    config.console_url = text.and_then(web_address).ok_or("consoleUrl must start with https://")?;
                }
                "embedOrigins" => {
                    let origins = value.as_array().and_then(|list| list.iter().map(origin).collect());
                    config.embed_origins =
                        origins.ok_or("embedOrigins must list origins such as https://app.fruxon.com, with no *")?;
                }
                "demo" => config.demo = value.as_bool().ok_or("demo must be true or false")?,
                "authoring" => config.authoring = value.as_bool().ok_or("authoring must be true or false")?,
                "casesUrl" => {
                    let address = text.filter(|address| is_a_file_address(address));
                    let address =
                        address.ok_or("casesUrl must be a path such as cases/{agent}.json, or start with https://")?;
                    config.cases_url = Some(address.to_owned()).filter(|address| !address.is_empty());
                }
                // A misspelt apiBase would otherwise leave the default API in force.
                other => {
                    let letters: String = other.chars().filter(char::is_ascii_alphabetic).collect();
                    if let Some(known) = KEYS.iter().find(|known| known.eq_ignore_ascii_case(&letters)) {
                        return Err(format!("“{}” must be spelt {known}", excerpt(other)));
                    }
                }
            }
        }
        Ok(config)
    }

    /// Whether the token would cross a network in plain http, from a page with this origin.
    pub fn sends_token_unencrypted(&self, page_origin: &str) -> bool {
        is_unencrypted(if self.api_base.contains("://") { &self.api_base } else { page_origin })
    }

    pub fn team_cases_address(&self, workspace: &Id, agent: &Id) -> Option<String> {
        Some(self.cases_url.as_ref()?.replace("{workspace}", &workspace.encoded()).replace("{agent}", &agent.encoded()))
    }

    pub fn run_link(&self, workspace: &Id, agent: &Id, run: &Id) -> String {
        let workspace = workspace.encoded();
        let agent = agent.encoded();
        let run = run.encoded();
        format!("{}/agents/{agent}?tab=executions&id={run}&workspace={workspace}", self.console_url)
    }

    pub fn editor_link(&self, workspace: &Id, agent: &Id) -> String {
        format!("{}/agents/{}/editor?workspace={}", self.console_url, agent.encoded(), workspace.encoded())
    }
}

/// Whether a request to `api` crosses a network in plain http.
pub fn is_unencrypted(api: &str) -> bool {
    let Some(rest) = api.strip_prefix("http://") else { return false };
    let authority = rest.split('/').next().unwrap_or_default().to_ascii_lowercase();
    let host = authority
        .rsplit_once(':')
        .filter(|(_, port)| !port.ends_with(']'))
        .map_or(authority.as_str(), |(host, _)| host);
    let is_numeric = host.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    !(matches!(host, "localhost" | "[::1]") || host.ends_with(".localhost") || (is_numeric && host.starts_with("127.")))
}

fn is_plain(address: &str) -> bool {
    !address.contains(|character: char| character.is_whitespace() || "?#@*\\".contains(character))
}

/// A misspelt placeholder would read as an agent that has no file.
fn is_a_file_address(address: &str) -> bool {
    let start = address.split(['/', '?']).next().unwrap_or_default();
    let is_web = !start.contains(':') || ["http:", "https:"].iter().any(|scheme| start.eq_ignore_ascii_case(scheme));
    is_web && !address.replace("{workspace}", "").replace("{agent}", "").contains(['{', '}', '\\'])
}

fn is_own_path(path: &str) -> bool {
    path.starts_with('/') && !path.starts_with("//") && is_plain(path)
}

/// An http or https address with no query, password or trailing slash.
pub fn web_address(text: &str) -> Option<String> {
    let (scheme, rest) = text.trim_end_matches('/').split_once("://")?;
    let scheme = scheme.to_ascii_lowercase();
    (matches!(scheme.as_str(), "http" | "https") && !rest.starts_with('/') && is_plain(rest))
        .then(|| format!("{scheme}://{rest}"))
}

/// In the form in which browsers report a message's origin.
fn origin(value: &Value) -> Option<String> {
    let address = web_address(value.as_str()?.trim())?.to_ascii_lowercase();
    let default_port = if address.starts_with("https") { ":443" } else { ":80" };
    (address.matches('/').count() == 2).then(|| address.strip_suffix(default_port).unwrap_or(&address).to_owned())
}
