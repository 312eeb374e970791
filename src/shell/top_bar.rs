//! The bar above every page, which a frame does without.

use leptos::prelude::*;
use model::preferences::Theme;
use parts::on_demand::OnDemand;
use state::{config::use_config, session::use_session, settings::use_settings};
use widgets::{
    fields::{Select, choices},
    icon::{Icon, Shape},
    status::{Badge, Tone},
};

use crate::{disconnect::DisconnectButton, screens::use_screens};

#[component]
pub fn Brand() -> impl IntoView {
    view! {
        <div class="logo">
            <Icon shape=Shape::Fork />
        </div>
        <span class="brand-name">"Retake"</span>
    }
}

#[component]
pub fn TopBar() -> impl IntoView {
    let session = use_session();
    let settings = use_settings();
    let screens = use_screens();
    let themes = choices(Theme::ALL.map(Theme::name).into_iter().zip(["System", "Light", "Dark"]));
    let set_theme =
        move |name: String| settings.prefer(|preferences| preferences.theme = Theme::parse(&name).unwrap_or_default());
    view! {
        <header class="top-bar">
            <a class="brand" href=session.home()>
                <Brand />
            </a>
            <span class="workspace" dir="auto">
                {session.workspace().to_string()}
            </span>
            {use_config().demo.then(|| view! { <Badge label="Scripted demo" tone=Tone::Warn /> })}
            <div class="actions">
                <Show when=move || session.has_forks.get()>
                    <OnDemand module=screens.open_forks props=() what="your open forks" skeleton=false />
                </Show>
                <Select
                    label="Theme"
                    choices=themes
                    value=move || settings.preferences().theme.name()
                    on_change=set_theme
                />
                <DisconnectButton label="Disconnect" class="quiet" />
            </div>
        </header>
    }
}
