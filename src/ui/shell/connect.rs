//! Asking for a workspace and a token. The route is left alone, so a deep link survives this screen.

use leptos::prelude::*;

use super::top_bar::brand;
use crate::{
    model::credentials::Credentials,
    ui::{
        browser::{page::set_title, storage::Store},
        reactive::{Latest, flag, live, when},
        session::{Session, Sessions},
        widgets::{
            controls::{Button, field, unique_id},
            status::{failure, group, note},
        },
    },
};

#[derive(Clone, Copy)]
struct Form {
    sessions: Sessions,
    workspace: RwSignal<String>,
    token: RwSignal<String>,
    checking: RwSignal<bool>,
    problem: RwSignal<Option<String>>,
    task: Latest,
}

impl Form {
    fn new(sessions: Sessions, workspace: String, token: String) -> Self {
        Self {
            sessions,
            workspace: RwSignal::new(workspace),
            token: RwSignal::new(token),
            checking: RwSignal::new(false),
            problem: RwSignal::new(None),
            task: Latest::default(),
        }
    }

    fn connect(self, credentials: Credentials) {
        self.problem.set(None);
        self.checking.set(true);
        self.task.run(async move {
            let error = self.sessions.connect(credentials).await.err();
            self.problem.set(error.map(|error| error.to_string()));
            self.checking.set(false);
        });
    }

    fn view(self, class: &'static str, lead: AnyView) -> AnyView {
        let submit = move |event: web_sys::SubmitEvent| {
            event.prevent_default();
            match Credentials::parse(&self.workspace.get_untracked(), &self.token.get_untracked()) {
                Ok(credentials) => self.connect(credentials),
                Err(why) => self.problem.set(Some(why.into())),
            }
        };
        view! {
            <form class=class on:submit=submit aria-busy=move || self.checking.get().to_string()>
                {lead}
                {input("Token", "password", self.token)}
                <button class="button primary" type="submit">"Connect"</button>
                {when(move || self.checking.get(), || note("Checking the token…"))}
                {live(move || self.problem.get().map(|cause| failure("Could not connect", cause, None)).into_any())}
            </form>
        }
        .into_any()
    }
}

fn input(label: &'static str, kind: &'static str, value: RwSignal<String>) -> AnyView {
    let id = unique_id();
    let control = view! {
        <input
            id=id.clone()
            type=kind
            autocomplete="off"
            autocapitalize="none"
            spellcheck="false"
            prop:value=value
            on:input=move |event| value.set(event_target_value(&event))
        />
    };
    field(label, id, control.into_any())
}

pub fn screen(sessions: Sessions) -> AnyView {
    set_title(|| "Connect".into());
    let app = sessions.app;
    let stored = Store::Tab.read::<Credentials>();
    let workspace = stored.as_ref().map(|stored| stored.workspace.clone()).or(app.route.get_untracked().workspace);
    let token = stored.as_ref().map(|stored| stored.token.clone());
    let form = Form::new(sessions, workspace.unwrap_or_default().to_string(), token.unwrap_or_default());
    let resuming = stored.map(|credentials| form.connect(credentials)).is_some();
    // A reload shows no form unless the stored token fails.
    let asks = Memo::new(move |asked: Option<&bool>| !resuming || asked == Some(&true) || !form.checking.get());
    vec![when(move || !asks.get(), || super::waiting("Connecting…")), when(move || asks.get(), move || card(form))]
        .into_any()
}

fn card(form: Form) -> AnyView {
    let config = form.sessions.app.config.clone();
    let demo = config.demo.then(|| {
        let enter = Button::new("Try the demo", "primary").unavailable(flag(move || form.checking.get()));
        let about = "The demo is scripted: its shop and its customers are made up, and no model runs.";
        group("demo-entry", vec![enter.on(move || form.connect(Credentials::demo())), note(about)])
    });
    let api = if config.api_base.contains("://") { config.api_base } else { "this site's own API address".into() };
    view! {
        <main class="connect">
            <div class="panel">
                <h1 class="brand">{brand()}</h1>
                <p class="lead">"From an error spike to a tested fix, for your agents on Fruxon."</p>
                {demo}
                {form.view("stack", input("Workspace", "text", form.workspace))}
                {note(format!("The token stays in this tab, and is sent only to {api}."))}
            </div>
        </main>
    }
    .into_any()
}

/// Takes another token without leaving the page, so that the fork and the typed text stay.
pub fn renewal(sessions: Sessions, session: Session) -> AnyView {
    let lead =
        group("notice-text", vec!["The token was refused. Enter another to go on; nothing here is lost.".into_any()]);
    Form::new(sessions, session.workspace().to_string(), String::new()).view("notice warn renewal", lead)
}
