//! A workspace and a token, as people paste them.

use api::{error::ApiError, excerpt::excerpt, ids::Id};
use serde::{Deserialize, Serialize};

use crate::stored::Stored;

/// Has no `Debug`, so that the token cannot end up in a log.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Credentials {
    pub workspace: Id,
    pub token: String,
}

impl Stored for Credentials {
    const KEY: &'static str = "retake.connection";
}

impl Credentials {
    pub fn demo() -> Self {
        Self { workspace: "demo".into(), token: "demo".into() }
    }

    pub fn parse(workspace: &str, token: &str) -> Result<Self, &'static str> {
        // A slug is in lower case, but phones and people begin a word with a capital.
        let workspace = Id::from(workspace.trim_matches(is_padding).to_ascii_lowercase().as_str());
        let mut words = token.split(is_padding).filter(|word| !word.is_empty()).peekable();
        words.next_if(|word| word.eq_ignore_ascii_case("bearer"));
        // A token holds no spaces, so a break inside one comes from a wrapped line.
        let token: String = words.collect();
        if !workspace.fits_in_a_path() {
            Err("Enter the workspace's slug, as in the console's address.")
        } else if token.is_empty() {
            Err("Enter a token.")
        } else if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            Err("The token holds a character that no token has, such as “…” or a curly quote. Copy it again in full.")
        } else {
            Ok(Self { workspace, token })
        }
    }
}

/// Chat tools and web pages add zero-width characters to what is copied from them.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Why a sign-in failed. The API answers 404 for a workspace that it does not know.
pub fn refusal(workspace: &Id, error: &ApiError) -> String {
    if error.status() != Some(404) {
        return error.to_string();
    }
    format!(
        "There is no workspace “{}” at this API (HTTP 404). Check its spelling, and that apiBase in \
         config.json names the workspace's region.",
        excerpt(workspace.as_str())
    )
}
