//! The form that takes a token, on the connect screen and after an expiry.

use leptos::prelude::*;
use model::credentials::{Credentials, refusal};
use platform::task::Latest;
use state::{
    config::use_config,
    session::use_session,
    sessions::{Sessions, StoredWork, use_sessions},
};
use web_sys::SubmitEvent;
use widgets::{
    fields::{Field, unique_id},
    status::{Alert, Notice, Tone},
};

const UNENCRYPTED: &str =
    "The API is reached over plain http, so the token travels unencrypted, and others on the network can read it.";

/// What was typed, and how the check of it is going.
#[derive(Clone, Copy)]
pub struct SignIn {
    sessions: Sessions,
    pub workspace: RwSignal<String>,
    pub token: RwSignal<String>,
    pub checking: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
    check: Latest,
}

impl SignIn {
    pub fn new(workspace: String, token: String) -> Self {
        Self {
            sessions: use_sessions(),
            workspace: RwSignal::new(workspace),
            token: RwSignal::new(token),
            checking: RwSignal::new(false),
            problem: RwSignal::new(None),
            check: Latest::default(),
        }
    }

    pub fn connect(self, credentials: Credentials) {
        self.hand_over(credentials, StoredWork::Keep);
    }

    pub fn hand_over(self, credentials: Credentials, stored_work: StoredWork) {
        self.problem.set(None);
        self.checking.set(true);
        self.check.run(async move {
            let workspace = credentials.workspace.clone();
            let error = self.sessions.connect(credentials, stored_work).await.err();
            self.problem.set(error.map(|error| refusal(&workspace, &error)));
            self.checking.set(false);
        });
    }

    fn submit(self, event: &SubmitEvent, on_submit: Callback<Credentials>) {
        event.prevent_default();
        match Credentials::parse(&self.workspace.read_untracked(), &self.token.read_untracked()) {
            Ok(credentials) => on_submit.run(credentials),
            Err(why) => self.problem.set(Some(why.into())),
        }
    }
}

/// Takes another token without leaving the page, so that the forks and the typed text stay.
#[component]
pub fn TokenRenewal() -> impl IntoView {
    let sign_in = SignIn::new(use_session().workspace().to_string(), String::new());
    view! {
        <TokenForm
            sign_in
            class="notice warn renewal"
            on_submit=move |credentials: Credentials| sign_in.connect(credentials)
        >
            <div class="notice-text">"The token was refused. Enter another to go on; nothing here is lost."</div>
        </TokenForm>
    }
}

/// The children stand above the token's field.
#[component]
pub fn TokenForm(
    sign_in: SignIn,
    class: &'static str,
    #[prop(into)] on_submit: Callback<Credentials>,
    children: Children,
) -> impl IntoView {
    let is_unencrypted = use_config().sends_token_unencrypted(&location().origin().unwrap_or_default());
    view! {
        <form
            class=class
            on:submit=move |event| sign_in.submit(&event, on_submit)
            aria-busy=move || sign_in.checking.get().to_string()
        >
            {children()}
            <PlainInput label="Token" kind="password" value=sign_in.token />
            {is_unencrypted.then(|| view! { <Notice tone=Tone::Warn text=UNENCRYPTED /> })}
            <button class="button primary" type="submit">
                "Connect"
            </button>
            <Show when=move || sign_in.checking.get()>
                <p class="note">"Checking the token…"</p>
            </Show>
            {move || sign_in.problem.get().map(|cause| view! { <Alert title="Could not connect" cause /> })}
        </form>
    }
}

/// A field that the browser neither completes nor corrects.
#[component]
pub fn PlainInput(label: &'static str, kind: &'static str, value: RwSignal<String>) -> impl IntoView {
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
