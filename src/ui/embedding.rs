//! Retake in a frame: it hears its parent only, from an allowed origin only, and shows nothing until it has a token.

use js_sys::{Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;

use super::{
    app::current_hash,
    browser::page::on_window,
    reactive::{Latest, effect},
    session::Sessions,
};
use crate::model::{
    credentials::Credentials,
    embed::{FromHost, ToHost},
};

/// Stops a host that only has bad tokens from being asked for ever.
const MOST_REFUSED_IN_A_ROW: u32 = 2;

pub fn is_framed() -> bool {
    window().parent().ok().flatten().is_none_or(|parent| parent != window())
}

#[derive(Clone, Copy)]
pub struct Host {
    sessions: Sessions,
    /// Known once the host has spoken, or where the browser tells.
    origin: RwSignal<Option<String>>,
    /// Why the host's token cannot be used.
    pub problem: RwSignal<Option<String>>,
    refused_in_a_row: StoredValue<u32>,
    connecting: Latest,
}

impl Host {
    pub fn attach(sessions: Sessions) -> Self {
        let host = Self {
            sessions,
            origin: RwSignal::new(parent_origin()),
            problem: RwSignal::new(None),
            refused_in_a_row: StoredValue::new(0),
            connecting: Latest::default(),
        };
        on_window("message", move |event| host.hear(event.unchecked_ref()));
        if host.targets().is_empty() {
            host.problem
                .set(Some("This page may not embed Retake. Add its origin to embedOrigins in config.json.".into()));
        }
        host.tell(&ToHost::Ready);
        let route = Memo::new(move |_| {
            sessions.app.route.track();
            sessions
                .current
                .get()
                .map(|_| current_hash().trim_start_matches('#').to_owned())
                .filter(|route| !route.is_empty())
        });
        effect(move || route.get().map(|route| host.tell(&ToHost::Route(route))));
        effect(move || {
            if sessions.current.get().is_some_and(|session| session.token_refused.get()) {
                host.tell(&ToHost::AuthExpired);
            }
        });
        host
    }

    pub fn ask_again(self) {
        self.refused_in_a_row.set_value(0);
        self.tell(&ToHost::AuthExpired);
    }

    fn targets(self) -> Vec<String> {
        let (known, mut allowed) = (self.origin.get_untracked(), self.sessions.app.config.clone().embed_origins);
        allowed.retain(|origin| known.as_ref().is_none_or(|known| known == origin));
        allowed
    }

    fn tell(self, message: &ToHost) {
        let object = Object::new();
        for (key, value) in message.fields() {
            let _ = Reflect::set(&object, &key.into(), &value.into());
        }
        for origin in self.targets() {
            window().parent().ok().flatten().map(|parent| parent.post_message(&object, &origin));
        }
    }

    fn hear(self, event: &MessageEvent) {
        let (app, origin, data) = (self.sessions.app, event.origin(), event.data());
        let parent = window().parent().ok().flatten();
        let from_parent = event.source().zip(parent).is_some_and(|(source, parent)| Object::is(&source, &parent));
        if !from_parent || !app.config.embed_origins.contains(&origin) {
            return;
        }
        self.origin.set(Some(origin));
        match FromHost::parse(&|key| Reflect::get(&data, &key.into()).ok()?.as_string()) {
            Some(FromHost::Auth(Ok(credentials))) => self.connecting.run(self.connect(credentials)),
            Some(FromHost::Auth(Err(why))) => {
                self.problem.set(Some(format!("The host's retake:auth cannot be used. {why}")))
            }
            Some(FromHost::Navigate(route)) => app.replace(&format!("#{route}")),
            Some(FromHost::Theme(theme)) => app.host_theme.set(Some(theme)),
            None => {}
        }
    }

    async fn connect(self, credentials: Credentials) {
        let error = self.sessions.connect(credentials).await.err();
        let refused = error.as_ref().is_some_and(|error| error.status() == Some(401));
        self.refused_in_a_row.update_value(|count| *count = if refused { *count + 1 } else { 0 });
        if refused && self.refused_in_a_row.get_value() <= MOST_REFUSED_IN_A_ROW {
            self.tell(&ToHost::AuthExpired);
        } else {
            self.problem.set(error.map(|error| error.cause()));
        }
    }
}

/// Posting to an origin that is not the parent's logs an error, so this narrows the targets where it can.
fn parent_origin() -> Option<String> {
    let ancestors = Reflect::get(&location(), &"ancestorOrigins".into()).ok()?;
    Reflect::get(&ancestors, &JsValue::from(0)).ok()?.as_string().filter(|origin| origin != "null")
}
