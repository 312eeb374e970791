//! The messages between Retake in a frame and the page that hosts it.

use api::ids::Id;

use crate::{credentials::Credentials, preferences::Theme};

pub enum FromHost {
    Auth(Result<Credentials, &'static str>, HostOptions),
    /// The host tried to get a token, and could not.
    AuthFailed,
    /// `returning` says that the host's Back or Forward led there.
    Navigate {
        route: String,
        returning: bool,
    },
    Theme(Theme),
}

/// What a host may say about itself. One that says nothing gets the defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostOptions {
    pub links: Option<LinkTemplate>,
    /// The host adds the entries of the tab's history, and Retake adds none.
    pub keeps_history: bool,
}

/// The address of the host's own page, with `{route}` or `{encodedRoute}` where Retake's route goes.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkTemplate(String);

impl LinkTemplate {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let is_web_address = text.starts_with("https://") || text.starts_with("http://");
        // The link stands between angle brackets in reports.
        let is_plain = !text.contains(|character: char| character.is_whitespace() || "<>".contains(character));
        let has_a_place = text.contains("{route}") || text.contains("{encodedRoute}");
        (is_web_address && is_plain && has_a_place).then(|| Self(text.to_owned()))
    }

    pub fn link_to(&self, route: &str) -> String {
        let route = route.trim_start_matches('#');
        self.0.replace("{encodedRoute}", &Id::from(route).encoded()).replace("{route}", route)
    }
}

impl FromHost {
    /// `field` reads one string of the message. `None` for a message that is not Retake's.
    pub fn parse(field: &dyn Fn(&str) -> Option<String>) -> Option<Self> {
        let text = |key: &str| field(key).unwrap_or_default();
        match field("type")?.as_str() {
            "retake:auth" => {
                let links = LinkTemplate::parse(&text("linkTemplate"));
                let options = HostOptions { links, keeps_history: text("history") == "host" };
                Some(Self::Auth(Credentials::parse(&text("workspace"), &text("token")), options))
            }
            "retake:auth-failed" => Some(Self::AuthFailed),
            "retake:navigate" => Some(Self::Navigate {
                route: field("route")?.trim_start_matches('#').to_owned(),
                returning: text("step") == "traverse",
            }),
            "retake:theme" => Theme::parse(&text("theme")).map(Self::Theme),
            _ => None,
        }
    }
}

pub enum ToHost {
    Ready,
    AuthExpired,
    /// `is_new_step` asks a host that keeps the history to add an entry.
    Route {
        route: String,
        is_new_step: bool,
    },
}

impl ToHost {
    pub fn fields(&self) -> Vec<(&'static str, &str)> {
        match self {
            Self::Ready => vec![("type", "retake:ready")],
            Self::AuthExpired => vec![("type", "retake:auth-expired")],
            Self::Route { route, is_new_step: false } => vec![("type", "retake:route"), ("route", route)],
            Self::Route { route, is_new_step: true } => {
                vec![("type", "retake:route"), ("route", route), ("step", "push")]
            }
        }
    }
}
