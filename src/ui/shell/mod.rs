//! The frame around every screen: start-up, the top bar, and which page a route leads to.

mod connect;
mod pages;
mod top_bar;

use leptos::prelude::*;

use super::{
    app::{App, AppState},
    browser::page::set_title,
    embedding::{Host, is_framed},
    fork::notices,
    reactive::{Latest, live, remount, when},
    session::{Session, Sessions},
    widgets::{
        controls::button,
        status::{Tone, alert, failure, group, notice},
    },
};
use crate::{api::client::static_text, model::config::Config};

pub fn root() -> AnyView {
    let (config, task) = (RwSignal::new(None), Latest::default());
    let load = move || task.run(async move { config.set(Some(read_config().await)) });
    load();
    remount(
        move || config.get(),
        move |config| match config {
            None => waiting("Loading…"),
            Some(Ok(config)) => shell(AppState::new(config, is_framed())),
            Some(Err(cause)) => alone(failure("Retake cannot start", cause, Some(Callback::new(move |()| load())))),
        },
    )
}

async fn read_config() -> Result<Config, String> {
    match static_text("config.json").await {
        Ok(Some(text)) => Config::parse(&text),
        Ok(None) => Ok(Config::default()),
        Err(error) => Err(format!("config.json could not be read. {}", error.cause())),
    }
}

fn alone(content: AnyView) -> AnyView {
    view! { <main class="boot"><h1>"Retake"</h1>{content}</main> }.into_any()
}

fn waiting(text: &'static str) -> AnyView {
    alone(view! { <p role="status">{text}</p> }.into_any())
}

fn shell(app: App) -> AnyView {
    let sessions = Sessions::new(app);
    let host = app.embedded.then(|| Host::attach(sessions));
    let dismissed = RwSignal::new(false);
    let storage = when(
        move || app.storage_failed.get() && !dismissed.get(),
        move || {
            let text = "Browser storage is full or blocked. Retake works on, but a reload will lose the open fork.";
            notice(Tone::Warn, text, button("Dismiss", "small", move || dismissed.set(true)))
        },
    );
    let screen = remount(
        move || sessions.current.get(),
        move |session| match (session, host) {
            (Some(session), _) => connected(sessions, session, host),
            (None, None) => connect::screen(sessions),
            (None, Some(host)) => {
                set_title(|| "Waiting for the host".into());
                live(move || {
                    if host.problem.read().is_some() {
                        alone(host_problem(host))
                    } else {
                        waiting("Waiting for the host page to sign in…")
                    }
                })
            }
        },
    );
    view! {
        <div class="app">
            {screen}
            <aside class="banners" aria-label="Notices">{storage}{notices::discarded(sessions)}</aside>
            <div class="visually-hidden" role="status" aria-live="polite">{app.announcement}</div>
            {app.dialogs.view()}
        </div>
    }
    .into_any()
}

fn host_problem(host: Host) -> AnyView {
    live(move || {
        let ask = button("Try again", "", move || host.ask_again());
        host.problem.get().map(|cause| alert("Retake cannot sign in", cause, ask)).into_any()
    })
}

fn connected(sessions: Sessions, session: Session, host: Option<Host>) -> AnyView {
    notices::announce(session);
    let token = match host {
        Some(host) => host_problem(host),
        None => when(move || session.token_refused.get(), move || connect::renewal(sessions, session)),
    };
    let top_bar = host.is_none().then(|| top_bar::view(sessions, session));
    view! { {top_bar} <main tabindex="-1">{group("banners", vec![token, notices::open_fork(session)])}{pages::view(sessions, session)}</main> }
        .into_any()
}
