//! The bar above every page, which a frame does without.

use leptos::prelude::*;

use crate::{
    model::preferences::Theme,
    ui::{
        reactive::text,
        session::{Session, Sessions},
        widgets::{
            controls::{Button, choices, select},
            icon::{Icon, icon},
            status::{Tone, badge, group, span},
        },
    },
};

pub fn brand() -> AnyView {
    vec![group("logo", vec![icon(Icon::Fork)]), "Retake".into_any()].into_any()
}

pub fn view(sessions: Sessions, session: Session) -> AnyView {
    let app = session.app;
    let theme = select(
        "Theme",
        choices(Theme::ALL.map(Theme::name).into_iter().zip(["System", "Light", "Dark"])).into(),
        text(move || app.preferences.get().theme.name().into()),
        Callback::new(move |name: String| {
            app.prefer(|preferences| preferences.theme = Theme::parse(&name).unwrap_or_default())
        }),
    );
    let disconnect = move || {
        if !session.forks.machine.read_untracked().has_work() {
            return sessions.disconnect();
        }
        let text = "This discards the open fork and its results, and rejects its held writes.";
        app.dialogs.confirm("Disconnect and discard the fork?", text.into(), "Discard and disconnect", move || {
            sessions.disconnect()
        });
    };
    view! {
        <header class="top-bar">
            <a class="brand" href=session.home()>{brand()}</a>
            {span("workspace", session.workspace().to_string())}
            {session.is_demo().then(|| badge("Scripted demo", Tone::Warn))}
            {group("actions", vec![theme, Button::new("Disconnect", "quiet").once().on(disconnect)])}
        </header>
    }
    .into_any()
}
