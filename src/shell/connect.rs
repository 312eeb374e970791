//! Asking for a workspace and a token. The route is left alone, so a deep link survives this screen.

use leptos::prelude::*;
use model::credentials::Credentials;
use platform::{page::set_title, task::Latest};
use state::{
    config::use_config,
    navigation::use_navigation,
    session::use_session,
    sessions::{Sessions, use_sessions},
};
use web_sys::SubmitEvent;
use widgets::{
    button::Button,
    fields::{Field, unique_id},
    status::Alert,
};

use crate::{splash::Waiting, top_bar::Brand};

/// What was typed, and how the check of it is going.
#[derive(Clone, Copy)]
struct SignIn {
    sessions: Sessions,
    workspace: RwSignal<String>,
    token: RwSignal<String>,
    checking: RwSignal<bool>,
    problem: RwSignal<Option<String>>,
    check: Latest,
}

impl SignIn {
    fn new(workspace: String, token: String) -> Self {
        Self {
            sessions: use_sessions(),
            workspace: RwSignal::new(workspace),
            token: RwSignal::new(token),
            checking: RwSignal::new(false),
            problem: RwSignal::new(None),
            check: Latest::default(),
        }
    }

    fn connect(self, credentials: Credentials) {
        self.problem.set(None);
        self.checking.set(true);
        self.check.run(async move {
            let error = self.sessions.connect(credentials).await.err();
            self.problem.set(error.map(|error| error.to_string()));
            self.checking.set(false);
        });
    }

    fn submit(self, event: &SubmitEvent) {
        event.prevent_default();
        match Credentials::parse(&self.workspace.read_untracked(), &self.token.read_untracked()) {
            Ok(credentials) => self.connect(credentials),
            Err(why) => self.problem.set(Some(why.into())),
        }
    }
}

#[component]
pub fn ConnectScreen() -> impl IntoView {
    set_title(|| "Connect".into());
    let stored = use_sessions().stored_credentials();
    let sign_in = match &stored {
        Some(stored) => SignIn::new(stored.workspace.to_string(), stored.token.clone()),
        None => {
            SignIn::new(use_navigation().route.get_untracked().workspace.unwrap_or_default().to_string(), String::new())
        }
    };
    let is_resuming = stored.map(|credentials| sign_in.connect(credentials)).is_some();
    // A reload shows no form unless the stored token fails.
    let asks = Memo::new(move |asked: Option<&bool>| !is_resuming || asked == Some(&true) || !sign_in.checking.get());
    view! {
        <Show when=move || asks.get() fallback=|| view! { <Waiting text="Connecting…" /> }>
            <ConnectCard sign_in />
        </Show>
    }
}

#[component]
fn ConnectCard(sign_in: SignIn) -> impl IntoView {
    let config = use_config();
    let api = if config.api_base.contains("://") { config.api_base.as_str() } else { "this site's own API address" };
    let promise = format!("The token stays in this tab, and is sent only to {api}.");
    let has_demo = config.demo;
    view! {
        <main class="connect">
            <div class="panel">
                <h1 class="brand"><Brand /></h1>
                <p class="lead">"From an error spike to a tested fix, for your agents on Fruxon."</p>
                <Show when=move || has_demo>
                    <div class="demo-entry">
                        <Button class="primary" unavailable=sign_in.checking on_click=move || sign_in.connect(Credentials::demo())>
                            "Try the demo"
                        </Button>
                        <p class="note">"The demo is scripted: its shop and its customers are made up, and no model runs."</p>
                    </div>
                </Show>
                <TokenForm sign_in class="stack">
                    <PlainInput label="Workspace" kind="text" value=sign_in.workspace />
                </TokenForm>
                <p class="note">{promise}</p>
            </div>
        </main>
    }
}

/// Takes another token without leaving the page, so that the forks and the typed text stay.
#[component]
pub fn TokenRenewal() -> impl IntoView {
    let sign_in = SignIn::new(use_session().workspace().to_string(), String::new());
    view! {
        <TokenForm sign_in class="notice warn renewal">
            <div class="notice-text">"The token was refused. Enter another to go on; nothing here is lost."</div>
        </TokenForm>
    }
}

/// The children stand above the token's field.
#[component]
fn TokenForm(sign_in: SignIn, class: &'static str, children: Children) -> impl IntoView {
    view! {
        <form class=class on:submit=move |event| sign_in.submit(&event) aria-busy=move || sign_in.checking.get().to_string()>
            {children()}
            <PlainInput label="Token" kind="password" value=sign_in.token />
            <button class="button primary" type="submit">"Connect"</button>
            <Show when=move || sign_in.checking.get()>
                <p class="note">"Checking the token…"</p>
            </Show>
            {move || sign_in.problem.get().map(|cause| view! { <Alert title="Could not connect" cause /> })}
        </form>
    }
}

/// A field that the browser neither completes nor corrects.
#[component]
fn PlainInput(label: &'static str, kind: &'static str, value: RwSignal<String>) -> impl IntoView {
    let id = unique_id();
    view! {
        <Field label control=id.clone()>
            <input
                id=id
                type=kind
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                prop:value=move || value.get()
                on:input=move |event| value.set(event_target_value(&event))
            />
        </Field>
    }
}
