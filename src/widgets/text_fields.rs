//! Fields in which the reader types.

use api::wire::Millis;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use model::calendar::{Utc, WallTime, Zone, parse_instant};
use platform::{clock::LocalZone, task::Latest};
use web_sys::{Event, HtmlInputElement, KeyboardEvent};

use crate::fields::{Field, unique_id};

const TYPING_PAUSE_MS: u32 = 250;

/// Reports its text once the typing pauses.
#[component]
pub fn SearchBox(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    let (pause, typed) = (Latest::default(), RwSignal::new(value.get_untracked()));
    Effect::new(move || {
        if value.read().trim() != typed.read_untracked().trim() {
            typed.set(value.get_untracked());
        }
    });
    let on_input = move |event| {
        typed.set(event_target_value(&event));
        pause.run(async move {
            TimeoutFuture::new(TYPING_PAUSE_MS).await;
            on_change.run(typed.get_untracked());
        });
    };
    view! {
        <input
            type="search"
            class="search"
            dir="auto"
            aria-label=label
            placeholder=label
            prop:value=move || typed.get()
            on:input=on_input
        />
    }
}

/// Enter makes a new line, also where it confirms an input method's choice. Ctrl or Cmd with Enter submits.
#[component]
pub fn TextBox(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_edit: Callback<String>,
    #[prop(into)] on_submit: Callback<()>,
) -> impl IntoView {
    let id = unique_id();
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() && !event.repeat()
        {
            event.prevent_default();
            on_submit.run(());
        }
    };
    view! {
        <Field label control=id.clone()>
            <textarea
                id=id
                dir="auto"
                rows="2"
                prop:value=move || value.get()
                on:input=move |event| on_edit.run(event_target_value(&event))
                on:keydown=on_key
            ></textarea>
        </Field>
    }
}

/// A date and time. It applies on Enter, on leaving the field, or on a pick.
#[component]
pub fn InstantField(
    label: &'static str,
    #[prop(into)] value: Signal<Option<Millis>>,
    /// Whether it is shown and read in the reader's time zone, and not in UTC.
    #[prop(into)]
    local: Signal<bool>,
    #[prop(into)] on_change: Callback<Option<Millis>>,
) -> impl IntoView {
    let (id, typing) = (unique_id(), RwSignal::new(false));
    let zone = move || -> &'static dyn Zone { if local.get() { &LocalZone } else { &Utc } };
    // A window that ends now moves each minute, which must not undo half-typed digits.
    let shown = Memo::new(move |last: Option<&String>| {
        let current = value.get().map(|at| WallTime::at(at, zone()).iso_minute()).unwrap_or_default();
        if typing.get() { last.cloned().unwrap_or(current) } else { current }
    });
    let apply = move |event: &Event| {
        let typed = event_target_value(event);
        // A field that is being removed still reports that it lost the focus.
        if shown.try_get_untracked().is_some_and(|shown| shown != typed) {
            on_change.run(parse_instant(&typed, untrack(zone)));
        }
        // A half-cleared date reads as empty. It must not stay, looking as if it applied.
        if let Some(shown) = shown.try_get_untracked().filter(|_| typed.is_empty()) {
            event_target::<HtmlInputElement>(event).set_value(&shown);
        }
        typing.try_set(false);
    };
    view! {
        <Field label control=id.clone()>
            <input
                id=id
                type="datetime-local"
                prop:value=move || shown.get()
                on:keydown=move |event| {
                    if event.key() == "Enter" { apply(&event) } else { typing.set(event.key() != "Tab") }
                }
                on:pointerdown=move |_| typing.set(false)
                on:change=move |event| {
                    if !typing.get_untracked() {
                        apply(&event);
                    }
                }
                on:blur=move |event| apply(&event)
            />
        </Field>
    }
}
