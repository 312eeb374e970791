//! Asking for a workspace and a token. The route is left alone, so a deep link survives this screen.

use leptos::prelude::*;
use model::credentials::Credentials;
use platform::page::set_title;
use state::{
    config::use_config,
    navigation::use_navigation,
    sessions::{StoredWork, use_sessions},
};
use widgets::{
    button::Button,
    dialog::{Dialog, Question, use_dialogs},
};

use crate::{
    splash::Waiting,
    token_form::{PlainInput, SignIn, TokenForm},
    top_bar::Brand,
};

const WRITES_STAY: &str = "Held writes stay in the approval queue for now. Retake rejects them when you next connect \
                           to this workspace in this browser.";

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
    let sessions = use_sessions();
    let api = if config.api_base.contains("://") { config.api_base.as_str() } else { "this site's own API address" };
    let promise = format!("The token stays in this tab, and is sent only to {api}.");
    // Whoever signs in with another token may be another person.
    let newcomer = RwSignal::new(None);
    let connect = Callback::new(move |credentials: Credentials| {
        if sessions.has_stored_work() && sessions.stored_credentials().as_ref() != Some(&credentials) {
            newcomer.set(Some(credentials));
        } else {
            sign_in.connect(credentials);
        }
    });
    let demo_entry = config.demo.then(|| {
        view! {
            <div class="demo-entry">
                <Button class="primary" unavailable=sign_in.checking on_click=move || connect.run(Credentials::demo())>
                    "Try the demo"
                </Button>
                <p class="note">"The demo is scripted: its shop and its customers are made up, and no model runs."</p>
            </div>
        }
    });
    view! {
        <main class="connect">
            <div class="panel">
                <h1 class="brand">
                    <Brand />
                </h1>
                <p class="lead">"From an error spike to a tested fix, for your agents on Fruxon."</p>
                {demo_entry}
                <TokenForm sign_in class="stack" on_submit=connect>
                    <PlainInput label="Workspace" kind="text" value=sign_in.workspace />
                </TokenForm>
                <p class="note">{promise}</p>
                <LastSession sign_in />
            </div>
            <Show when=move || newcomer.read().is_some()>
                <HandOver sign_in newcomer />
            </Show>
        </main>
    }
}

/// A session whose token has expired can still be ended.
#[component]
fn LastSession(sign_in: SignIn) -> impl IntoView {
    let sessions = use_sessions();
    let dialogs = use_dialogs();
    let is_stored = RwSignal::new(sessions.stored_credentials().is_some() || sessions.has_stored_work());
    let forget = move || {
        sessions.forget_stored();
        sign_in.token.set(String::new());
        sign_in.problem.set(None);
        is_stored.set(false);
    };
    let ask = move || {
        if !sessions.has_stored_work() {
            return forget();
        }
        let text = format!("This tab's open forks and unsaved prompts are deleted. {WRITES_STAY}");
        dialogs.confirm(
            Question { title: "Disconnect and discard your open work?", text, action: "Discard and disconnect" },
            forget,
        );
    };
    view! {
        <Show when=move || is_stored.get()>
            <div class="last-session">
                <p class="note">"This tab still holds the last session."</p>
                <Button once=true on_click=ask>
                    "Disconnect"
                </Button>
            </div>
        </Show>
    }
}

#[component]
fn HandOver(sign_in: SignIn, newcomer: RwSignal<Option<Credentials>>) -> impl IntoView {
    let connect = move |stored_work: StoredWork| {
        if let Some(credentials) = newcomer.write().take() {
            sign_in.hand_over(credentials, stored_work);
        }
    };
    let cancel = Callback::new(move |()| newcomer.set(None));
    view! {
        <Dialog title="Keep the last session's forks?" on_close=cancel>
            <p>
                "This tab holds open forks or unsaved prompts from another token. They can contain customers' \
                 messages and held writes. Keep them only if they are yours."
            </p>
            <p class="note">
                "If you discard them, Retake rejects their held writes once it is connected to their workspace."
            </p>
            <div class="actions">
                <Button on_click=cancel>"Cancel"</Button>
                <Button once=true on_click=move || connect(StoredWork::Discard)>
                    "Discard and connect"
                </Button>
                <Button class="primary" once=true on_click=move || connect(StoredWork::Keep)>
                    "Keep and connect"
                </Button>
            </div>
        </Dialog>
    }
}
