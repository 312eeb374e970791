//! Fields in which the reader types.

use api::wire::Millis;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use model::calendar::{Utc, WallTime, Zone, parse_field};
use platform::{
    clock::LocalZone,
    keys::{Press, on_press},
    task::Latest,
    text::direction,
};
use web_sys::{Event, HtmlInputElement, KeyboardEvent};

use crate::{
    fields::{Field, unique_id},
    length_limit::{LengthLimit, LengthRefusal},
};

const TYPING_PAUSE_MS: u32 = 250;

/// Reports its text once the typing pauses.
#[component]
pub fn SearchBox(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    let pause = Latest::default();
    let typed = RwSignal::new(value.get_untracked());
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
    let on_key = on_press(move |press| {
        if press.command() == Some("Enter") && !press.is_repeat() {
            press.take();
            on_submit.run(());
        }
    });
    let limit = LengthLimit::default();
    view! {
        <Field label control=id.clone()>
            <textarea
                id=id
                dir=move || direction(&value.read())
                rows="2"
                prop:value=move || value.get()
                on:input=move |event| on_edit.run(event_target_value(&event))
                on:beforeinput=move |event| limit.check(&event)
                on:keydown=on_key
            ></textarea>
            <LengthRefusal limit />
        </Field>
    }
}

/// A date and time. It applies on Enter, on leaving the field, or on a pick. What cannot be applied stays, and says
/// why.
#[component]
pub fn InstantField(
    label: &'static str,
    #[prop(into)] value: Signal<Option<Millis>>,
    /// Whether it is shown and read in the reader's time zone, and not in UTC.
    #[prop(into)]
    local: Signal<bool>,
    #[prop(into)] on_change: Callback<Option<Millis>>,
) -> impl IntoView {
    let id = unique_id();
    let typing = RwSignal::new(false);
    let zone = move || -> &'static dyn Zone { if local.get() { &LocalZone } else { &Utc } };
    // A window that ends now moves each minute, which must not undo half-typed digits.
    let shown = Memo::new(move |last: Option<&String>| {
        let current = value.get().map(|at| WallTime::at(at, zone()).iso_minute()).unwrap_or_default();
        if typing.get() { last.cloned().unwrap_or(current) } else { current }
    });
    let problem = RwSignal::new(None::<&str>);
    let only_deleted = StoredValue::new(false);
    Effect::watch(move || shown.get(), move |_, _, _| problem.set(None), false);
    let apply = move |event: &Event| {
        let input = event_target::<HtmlInputElement>(event);
        // A field that is being removed still reports that it lost the focus.
        let Some(before) = shown.try_get_untracked() else { return };
        // The browser hands out nothing of a date that is not whole.
        let typed = input.value();
        let is_partial = typed.is_empty() && input.matches(":invalid") == Ok(true);
        let at = parse_field(&typed, untrack(zone));
        if is_partial && !only_deleted.get_value() {
            return problem.set(Some("it needs a whole date and a time, such as 12:00."));
        }
        if !typed.is_empty() && at.is_none() {
            return problem.set(Some("its year must be from 1900 to 8999."));
        }
        problem.set(None);
        // A cleared date must not stay, looking as if it applied, where the view cannot do without one.
        input.set_value(&at.map_or(before.clone(), |at| WallTime::at(at, untrack(zone)).iso_minute()));
        typing.set(false);
        if !is_partial && typed != before {
            on_change.run(at);
        }
    };
    let on_key = move |event: KeyboardEvent| match Press::of(&event).as_ref().map_or("", Press::name) {
        "Enter" => apply(&event),
        "Tab" | "Shift" => {}
        key => {
            typing.set(true);
            only_deleted.set_value(matches!(key, "Backspace" | "Delete"));
        }
    };
    let problem_id = StoredValue::new(unique_id());
    let explanation = move || {
        let text = format!("“{label}” was not changed: {}", problem.get()?);
        Some(view! {
            <p class="bad-text field-problem" role="alert" id=problem_id.get_value()>
                {text}
            </p>
        })
    };
    view! {
        <Field label control=id.clone()>
            <input
                id=id
                type="datetime-local"
                // Without a limit, the year would take six digits.
                max="8999-12-31T23:59"
                prop:value=move || shown.get()
                aria-invalid=move || problem.get().map(|_| "true")
                aria-describedby=move || problem.get().map(|_| problem_id.get_value())
                on:keydown=on_key
                on:pointerdown=move |_| typing.set(false)
                on:change=move |event| {
                    if !typing.get_untracked() {
                        apply(&event);
                    }
                }
                on:blur=move |event| {
                    apply(&event);
                    typing.try_set(false);
                }
            />
        </Field>
        {explanation}
    }
}
