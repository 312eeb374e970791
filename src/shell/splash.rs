//! What fills the page before there is a session.

use leptos::prelude::*;

#[component]
pub fn Splash(children: Children) -> impl IntoView {
    view! {
        <main class="boot">
            <h1>"Retake"</h1>
            {children()}
        </main>
    }
}

#[component]
pub fn Waiting(text: &'static str) -> impl IntoView {
    view! {
        <Splash>
            <p role="status">{text}</p>
        </Splash>
    }
}
