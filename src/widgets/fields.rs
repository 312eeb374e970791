//! Fields in which the reader picks something. Each shows the value that it is given, and only reports a change.

use std::sync::atomic::{AtomicU32, Ordering};

use leptos::{context::Provider, prelude::*};

pub fn unique_id() -> String {
    static LAST: AtomicU32 = AtomicU32::new(0);
    format!("field-{}", LAST.fetch_add(1, Ordering::Relaxed))
}

/// A label above the control whose id is `control`.
#[component]
pub fn Field(label: &'static str, control: String, children: Children) -> impl IntoView {
    view! {
        <div class="field">
            <label for=control>{label}</label>
            {children()}
        </div>
    }
}

/// For a whole number from 1 to `most`. It reports the text as it is typed.
#[component]
pub fn CountField(
    label: &'static str,
    most: usize,
    start: String,
    #[prop(into)] is_invalid: Signal<bool>,
    #[prop(into)] on_input: Callback<String>,
) -> impl IntoView {
    let id = unique_id();
    view! {
        <Field label control=id.clone()>
            <input
                id=id
                type="number"
                min="1"
                max=most
                value=start
                aria-invalid=move || is_invalid.get().then_some("true")
                on:input=move |event| on_input.run(event_target_value(&event))
            />
        </Field>
    }
}

/// Pairs of a value and its label.
pub type Choices = Vec<(String, String)>;

pub fn choices(pairs: impl IntoIterator<Item = (&'static str, &'static str)>) -> Choices {
    pairs.into_iter().map(|(value, label)| (value.into(), label.into())).collect()
}

/// A value that is not among the choices, as from a link, is shown as itself.
#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] choices: Signal<Choices>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<String>,
) -> impl IntoView {
    let id = unique_id();
    let listed = Memo::new(move |_| {
        let mut choices = choices.get();
        let value = value.get();
        if !choices.iter().any(|(known, _)| known.eq_ignore_ascii_case(&value)) {
            choices.push((value.clone(), value));
        }
        choices
    });
    let option = move |(own, label): (String, String)| {
        let key = own.clone();
        view! {
            <option value=own prop:selected=move || key.eq_ignore_ascii_case(&value.read())>
                {label}
            </option>
        }
    };
    view! {
        <Field label control=id.clone()>
            <select id=id on:change=move |event| on_change.run(event_target_value(&event))>
                {move || listed.get().into_iter().map(option).collect_view()}
            </select>
        </Field>
    }
}

/// It shows `checked` alone, so a change that needs confirming leaves the box as it was.
#[component]
pub fn Checkbox(
    #[prop(into)] label: Signal<String>,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_change: Callback<bool>,
    /// A locked box is not greyed out, since a pale tick reads as off.
    #[prop(optional, into)]
    locked: Signal<bool>,
) -> impl IntoView {
    let report = move |event| {
        if !locked.get_untracked() {
            on_change.run(event_target_checked(&event));
        }
        event_target::<web_sys::HtmlInputElement>(&event).set_checked(checked.get_untracked());
    };
    view! {
        <label class="check">
            <input
                type="checkbox"
                prop:checked=move || checked.get()
                aria-disabled=move || locked.get().then_some("true")
                on:change=report
            />
            {label}
        </label>
    }
}

#[derive(Clone)]
struct GroupName(String);

/// Holds [`Radio`] buttons, drawn as segments.
#[component]
pub fn RadioGroup(legend: &'static str, children: Children) -> impl IntoView {
    view! {
        <fieldset class="field">
            <legend>{legend}</legend>
            <div class="segments">
                <Provider value=GroupName(unique_id())>{children()}</Provider>
            </div>
        </fieldset>
    }
}

#[component]
pub fn Radio(
    label: &'static str,
    #[prop(into)] checked: Signal<bool>,
    #[prop(into)] on_choose: Callback<()>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    view! {
        <label>
            <input
                type="radio"
                name=use_context().map(|GroupName(name)| name)
                prop:checked=move || checked.get()
                disabled=move || disabled.get()
                on:change=move |_| on_choose.run(())
            />
            {label}
        </label>
    }
}
