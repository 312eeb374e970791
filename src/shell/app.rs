//! The root of the view: it reads the configuration, provides the shared state, and shows a session or the way to one.

use std::sync::Arc;

use leptos::{context::Provider, prelude::*};
use model::config::Config;
use parts::on_demand::OnDemand;
use platform::{frame::is_framed, keys::guard_compositions, page::set_title, task::Latest};
use state::{
    announcer::Announcer,
    config::read_config,
    host::{Host, use_host},
    navigation::Navigation,
    session::{Session, use_session},
    sessions::Sessions,
    settings::Settings,
};
use widgets::{
    dialog::{DialogOutlet, Dialogs},
    status::Alert,
};

use crate::{
    connect::ConnectScreen,
    kept_cases::KeptCases,
    pages::Pages,
    prefetch,
    screens::{Screens, use_screens},
    splash::{Splash, Waiting},
    storage_notices::StorageNotices,
    token_form::TokenRenewal,
    top_bar::TopBar,
};

#[component]
pub fn Root(screens: Screens) -> impl IntoView {
    let navigation = Navigation::start();
    provide_context(navigation);
    provide_context(screens);
    guard_compositions();
    prefetch::first_screen(screens, &navigation.route.read_untracked().page);

    let config = RwSignal::new(None);
    let reading = Latest::default();
    let read = move || reading.run(async move { config.set(Some(read_config().await)) });
    read();
    move || match config.get() {
        None => view! { <Waiting text="Loading…" /> }.into_any(),
        Some(Ok(config)) => view! { <App config /> }.into_any(),
        Some(Err(cause)) => view! {
            <Splash>
                <Alert title="Retake cannot start" cause on_retry=read />
            </Splash>
        }
        .into_any(),
    }
}

#[component]
fn App(config: Config) -> impl IntoView {
    let announcer = Announcer::default();
    provide_context(Arc::new(config));
    provide_context(announcer);
    provide_context(Settings::load());
    provide_context(Dialogs::default());
    let sessions = Sessions::start();
    let screens = use_screens();
    provide_context(sessions);
    if is_framed() {
        provide_context(Host::attach());
    }

    view! {
        <div class="app">
            <Show when=move || {
                sessions.current().is_none()
            }>
                {match use_host() {
                    Some(host) => view! { <WaitingForHost host /> }.into_any(),
                    None => view! { <ConnectScreen /> }.into_any(),
                }}
            </Show>
            <For each=move || Vec::from_iter(sessions.current()) key=Session::clone let:session>
                <Provider value=session>
                    <Connected />
                </Provider>
            </For>
            <aside class="banners" aria-label="Notices">
                <StorageNotices />
                <KeptCases />
                <For each=move || sessions.all() key=Session::clone let:session>
                    <Provider value=session>
                        <Show when=move || session.has_forks.get()>
                            <OnDemand
                                module=screens.discarded_forks
                                props=()
                                what="the notices of discarded forks"
                                skeleton=false
                            />
                        </Show>
                    </Provider>
                </For>
            </aside>
            <div class="visually-hidden" role="status" aria-live="polite">
                {move || announcer.latest()}
            </div>
            <DialogOutlet />
        </div>
    }
}

#[component]
fn Connected() -> impl IntoView {
    let session = use_session();
    let host = use_host();
    let screens = use_screens();
    view! {
        {host.is_none().then(|| view! { <TopBar /> })}
        <main tabindex="-1">
            <div class="banners">
                {host.map(|host| view! { <HostProblem host /> })}
                <Show when=move || host.is_none() && session.token_refused.get()>
                    <TokenRenewal />
                </Show>
                <Show when=move || session.has_forks.get()>
                    <OnDemand module=screens.fork_banner props=() what="your open fork" skeleton=false />
                </Show>
            </div>
            <Pages />
        </main>
    }
}

#[component]
fn WaitingForHost(host: Host) -> impl IntoView {
    set_title(|| "Waiting for the host".into());
    view! {
        <Show
            when=move || host.problem.read().is_some()
            fallback=|| view! { <Waiting text="Waiting for the host page to sign in…" /> }
        >
            <Splash>
                <HostProblem host />
            </Splash>
        </Show>
    }
}

#[component]
fn HostProblem(host: Host) -> impl IntoView {
    move || {
        let cause = host.problem.get()?;
        Some(view! { <Alert title="Retake cannot sign in" cause on_retry=move || host.ask_again() /> })
    }
}
