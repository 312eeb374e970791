//! The messages between Retake in a frame and the page that hosts it.

use crate::{credentials::Credentials, preferences::Theme};

pub enum FromHost {
    Auth(Result<Credentials, &'static str>),
    Navigate(String),
    Theme(Theme),
}

impl FromHost {
    /// `field` reads one string of the message. `None` for a message that is not Retake's.
    pub fn parse(field: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let text = |key: &str| field(key).unwrap_or_default();
        match field("type")?.as_str() {
            "retake:auth" => Some(Self::Auth(Credentials::parse(&text("workspace"), &text("token")))),
            "retake:navigate" => Some(Self::Navigate(field("route")?.trim_start_matches('#').to_owned())),
            "retake:theme" => Theme::parse(&text("theme")).map(Self::Theme),
            _ => None,
        }
    }
}

pub enum ToHost {
    Ready,
    AuthExpired,
    Route(String),
}

impl ToHost {
    pub fn fields(&self) -> Vec<(&'static str, &str)> {
        match self {
            Self::Ready => vec![("type", "retake:ready")],
            Self::AuthExpired => vec![("type", "retake:auth-expired")],
            Self::Route(route) => vec![("type", "retake:route"), ("route", route)],
        }
    }
}
