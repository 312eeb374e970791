//! Retake in a frame: it hears its parent only, from an allowed origin only, and shows nothing until it has a token.

use leptos::prelude::*;
use model::{
    credentials::Credentials,
    embed::{FromHost, ToHost},
};
use platform::{
    frame::{ParentMessage, on_parent_message, parent_origin, post_to_parent},
    history,
    task::{Latest, pause},
};

use crate::{
    config::use_config,
    navigation::{Navigation, use_navigation},
    sessions::{Sessions, StoredWork, use_sessions},
    settings::{Settings, use_settings},
};

/// Stops a host that only has bad tokens from being asked for ever.
const MOST_REFUSED_IN_A_ROW: u32 = 2;
/// An older host script says nothing when it fails to get a token.
const LONGEST_SILENCE_MS: u32 = 8_000;

#[derive(Clone, Copy)]
pub struct Host {
    sessions: Sessions,
    navigation: Navigation,
    settings: Settings,
    allowed_origins: StoredValue<Vec<String>>,
    /// Known once the host has spoken, or where the browser tells.
    origin: StoredValue<Option<String>>,
    /// Why the host's token cannot be used.
    pub problem: RwSignal<Option<String>>,
    refused_in_a_row: StoredValue<u32>,
    /// Waits for the token that was asked for, and then checks it.
    signing_in: Latest,
    is_signing_in: StoredValue<bool>,
}

/// `None` outside a frame.
pub fn use_host() -> Option<Host> {
    use_context()
}

impl Host {
    pub fn attach() -> Self {
        let host = Self {
            sessions: use_sessions(),
            navigation: use_navigation(),
            settings: use_settings(),
            allowed_origins: StoredValue::new(use_config().embed_origins.clone()),
            origin: StoredValue::new(parent_origin()),
            problem: RwSignal::new(None),
            refused_in_a_row: StoredValue::new(0),
            signing_in: Latest::default(),
            is_signing_in: StoredValue::new(false),
        };
        on_parent_message(move |message| host.hear(&message));
        if host.targets().is_empty() {
            let problem = "This page may not embed Retake. Add its origin to embedOrigins in config.json.";
            host.problem.set(Some(problem.into()));
        } else {
            host.ask(&ToHost::Ready);
        }
        host.report_routes();
        Effect::new(move || {
            let is_refused = host.sessions.current().is_some_and(|session| session.token_refused.get());
            if is_refused
                && !host.is_signing_in.get_value()
                && host.refused_in_a_row.get_value() <= MOST_REFUSED_IN_A_ROW
            {
                host.ask(&ToHost::AuthExpired);
            }
        });
        host
    }

    pub fn ask_again(self) {
        if !self.targets().is_empty() {
            self.refused_in_a_row.set_value(0);
            self.ask(&ToHost::AuthExpired);
        }
    }

    fn ask(self, message: &ToHost) {
        self.tell(message);
        self.is_signing_in.set_value(true);
        self.signing_in.run(async move {
            pause(LONGEST_SILENCE_MS).await;
            self.finish(Some("The host page has not sent a token.".into()));
        });
    }

    fn finish(self, problem: Option<String>) {
        self.is_signing_in.set_value(false);
        if let Some(session) = untrack(|| self.sessions.current()).filter(|_| problem.is_some()) {
            session.give_up_renewal();
        }
        self.problem.set(problem);
    }

    fn report_routes(self) {
        let route = Memo::new(move |_| {
            self.navigation.route.track();
            let is_connected = self.sessions.current().is_some();
            Some(history::hash().trim_start_matches('#').to_owned()).filter(|route| is_connected && !route.is_empty())
        });
        Effect::new(move || {
            if let Some(route) = route.get() {
                let is_new_step = std::mem::take(&mut *self.navigation.owes_host_a_step.write_value());
                self.tell(&ToHost::Route { route, is_new_step });
            }
        });
    }

    /// Posting to an origin that is not the parent's logs an error, so this narrows the targets where it can.
    fn targets(self) -> Vec<String> {
        let known = self.origin.get_value();
        let mut allowed = self.allowed_origins.get_value();
        allowed.retain(|origin| known.as_ref().is_none_or(|known| known == origin));
        allowed
    }

    fn tell(self, message: &ToHost) {
        for origin in self.targets() {
            post_to_parent(&message.fields(), &origin);
        }
    }

    fn hear(self, message: &ParentMessage) {
        if !self.allowed_origins.read_value().contains(&message.origin) {
            return;
        }
        self.origin.set_value(Some(message.origin.clone()));
        match FromHost::parse(&|key| message.field(key)) {
            Some(FromHost::Auth(credentials, options)) => {
                self.navigation.host.set_value(options);
                self.is_signing_in.set_value(true);
                self.signing_in.run(self.connect(credentials));
            }
            Some(FromHost::AuthFailed) => {
                self.signing_in.stop();
                self.finish(Some("The host page could not get a token.".into()));
            }
            Some(FromHost::Navigate { route, returning }) => {
                self.navigation.follow_host(&format!("#{route}"), returning)
            }
            Some(FromHost::Theme(theme)) => self.settings.host_theme.set(Some(theme)),
            None => {}
        }
    }

    async fn connect(self, credentials: Result<Credentials, &'static str>) {
        let error = match credentials {
            Ok(credentials) => self.sessions.connect(credentials, StoredWork::Keep).await.err(),
            Err(why) => return self.finish(Some(format!("The host's retake:auth cannot be used. {why}"))),
        };
        let refused = error.as_ref().is_some_and(|error| error.status() == Some(401));
        self.refused_in_a_row.update_value(|count| *count = if refused { *count + 1 } else { 0 });
        if refused && self.refused_in_a_row.get_value() <= MOST_REFUSED_IN_A_ROW {
            self.ask(&ToHost::AuthExpired);
        } else {
            self.finish(error.map(|error| error.cause()));
        }
    }
}
